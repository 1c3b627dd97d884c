package providers

import "github.com/providerazure/provider-azure/internal/simulator/arm"

func alertsManagement() arm.Provider {
	return arm.Provider{Types: []arm.Type{{Name: "microsoft.alertsmanagement/smartDetectorAlertRules", Stateless: true}}}
}
