package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func alertsManagement() arm.Provider {
	return arm.Provider{Types: []arm.Type{{Name: "microsoft.alertsmanagement/smartDetectorAlertRules", Stateless: true}}}
}
