package providers

import (
	"time"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const sentinelNamespace = "Microsoft.SecurityInsights/"

// sentinelContent is what a workspace gets when it is onboarded. Of Azure's
// catalogues it has one rule each, whose anomaly is that of the API's specification.
var sentinelContent = map[string]string{
	"threatIntelligence/main": `{}`,
	"alertRules/BuiltInFusion": `{"kind": "Fusion", "properties": {"displayName": "Advanced Multistage Attack Detection", "severity": "High",
		"enabled": true, "alertRuleTemplateName": "f71aba3d-28fb-450b-b192-4e76a83015c8"}}`,
	"alertRuleTemplates/0dd422ee-e6af-4204-b219-f59ac172e4c6": `{"kind": "ThreatIntelligence", "properties": {"severity": "Medium",
		"displayName": "(Preview) Microsoft Defender Threat Intelligence Analytics", "tactics": ["Persistence", "LateralMovement"]}}`,
	"securityMLAnalyticsSettings/f209187f-1d17-4431-94af-c141bf5f23db": `{"kind": "Anomaly", "properties": {"displayName": "Login from unusual region",
		"enabled": true, "settingsStatus": "Production", "isDefaultSettings": true, "frequency": "PT1H", "anomalyVersion": "1.0.5",
		"anomalySettingsVersion": 0, "settingsDefinitionId": "f209187f-1d17-4431-94af-c141bf5f23db"}}`,
}

func sentinel() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: sentinelNamespace + "onboardingStates", Stateless: true,
		Stored: func(w *arm.Write) {
			for path, body := range sentinelContent {
				if id := w.ID.Parent().Child("providers/" + sentinelNamespace + path); w.Store.Get(id) == nil {
					w.Put(id, arm.JSON(body))
				}
			}
		},
	}, {
		Name: sentinelNamespace + "alertRuleTemplates", Implicit: true, Stateless: true,
	}, {
		Name: sentinelNamespace + "threatIntelligence", Implicit: true, Stateless: true,
		Actions: map[string]arm.Action{"POST createIndicator": func(q *arm.Request, r *arm.Resource) *arm.Reply {
			id := r.ID.Child("indicators/" + uuid.NewString())
			q.Put(id, q.Input)
			return arm.OK(q.Store.Get(id).Body)
		}},
	}, {
		Name: sentinelNamespace + "threatIntelligence/indicators", Stateless: true,
		Prepare: func(w *arm.Write) *arm.Error {
			for _, path := range []string{"properties.validFrom", "properties.validUntil"} {
				if t, err := time.Parse(time.RFC1123Z, w.Body.Text(path)); err == nil {
					w.Body.Set(path, t.UTC().Format(time.RFC3339))
				}
			}
			w.Keep("properties.created", arm.Now())
			w.Body.Set("etag", newETag())
			return nil
		},
	}}}
}
