package providers

import (
	"fmt"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func insights() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: "microsoft.insights/components", Create: ok,
		Defaults: arm.JSON(`{"tags": {}, "properties": {"RetentionInDays": 90, "IngestionMode": "LogAnalytics", "Ver": "v2",
			"publicNetworkAccessForIngestion": "Enabled", "publicNetworkAccessForQuery": "Enabled"}}`),
		Prepare: prepareComponent,
		Stored:  addSmartDetection,
		Actions: map[string]arm.Action{"GET currentbillingfeatures": billingFeatures, "PUT currentbillingfeatures": billingFeatures, "POST apiKeys": createAPIKey},
	}, {
		Name: "microsoft.insights/components/apiKeys", Stateless: true, Delete: withBody,
		Render: func(_ *arm.Store, key *arm.Resource, body arm.Object) { body["name"] = key.Hidden["name"] },
	}, {
		Name: "microsoft.insights/components/ProactiveDetectionConfigs", Stateless: true, Create: ok,
		Defaults: arm.JSON(`{"ruleDefinitions": {"IsEnabledByDefault": true, "SupportsEmailNotifications": true}}`),
	}, {
		Name: "microsoft.insights/diagnosticSettings", Create: ok, Stateless: true,
	}}}
}

func prepareComponent(w *arm.Write) *arm.Error {
	properties := w.Body.Object("properties")
	w.Keep("properties.AppId", uuid.NewString())
	w.Keep("properties.InstrumentationKey", uuid.NewString())
	w.Keep("properties.CreationDate", arm.Now())
	w.Body["etag"] = `"` + uuid.NewString() + `"`
	properties["Name"], properties["ApplicationId"], properties["TenantId"] = w.ID.Name, w.ID.Name, w.ID.Subscription
	properties["ConnectionString"] = fmt.Sprintf("InstrumentationKey=%s;IngestionEndpoint=https://%s.insights.simulator.test/;ApplicationId=%s",
		properties["InstrumentationKey"], w.Body["location"], properties["AppId"])
	if w.Input.Get("properties.RetentionInDays") != nil {
		properties["Retention"] = fmt.Sprintf("P%.0fD", properties.Number("RetentionInDays"))
	}
	// Without a workspace of the user's, Azure names a managed one in a group of its own.
	properties.Default("WorkspaceResourceId", fmt.Sprintf("/subscriptions/%s/resourceGroups/ai_%s_%s_managed/providers/Microsoft.OperationalInsights/workspaces/managed-%[2]s-ws",
		w.ID.Subscription, w.ID.Name, properties["AppId"]))
	return nil
}

// addSmartDetection puts an alert rule and an action group beside a new component. They outlive it.
func addSmartDetection(w *arm.Write) {
	if w.Old != nil {
		return
	}
	actionGroup := w.ID.GroupID().Child("providers/microsoft.insights/actiongroups/Application Insights Smart Detection")
	w.Put(actionGroup, arm.JSON(`{"location": "global", "properties": {"groupShortName": "SmartDetect", "enabled": true}}`))
	w.Put(w.ID.GroupID().Child("providers/microsoft.alertsmanagement/smartDetectorAlertRules/Failure Anomalies - "+w.ID.Name), arm.Object{
		"location": "global",
		"properties": arm.Object{
			"state": "Enabled", "severity": "Sev3", "frequency": "PT1M", "scope": []string{w.ID.String()},
			"detector": arm.Object{"id": "FailureAnomaliesDetector"}, "actionGroups": arm.Object{"groupIds": []string{actionGroup.String()}},
		},
	})
}

// createAPIKey picks the key's ID, and tells its value in this reply alone.
func createAPIKey(q *arm.Request, component *arm.Resource) *arm.Reply {
	body := pick(q.Input, "linkedReadProperties", "linkedWriteProperties")
	body["createdDate"] = arm.Now()
	key := q.Store.Save(component.ID.Child("apiKeys/"+uuid.NewString()), body)
	key.Hidden["name"] = q.Input.Text("name")
	reply := q.Store.Read(key)
	reply["apiKey"] = randomLabel(20) + randomLabel(20)
	return arm.OK(reply)
}

func billingFeatures(q *arm.Request, component *arm.Resource) *arm.Reply {
	features := q.Input.Clone()
	features.Fill(component.Hidden.Object("billing"))
	features.Fill(arm.JSON(`{"CurrentBillingFeatures": ["Basic"], "DataVolumeCap": {"Cap": 100, "MaxHistoryCap": 1000, "ResetTime": 0,
		"WarningThreshold": 90, "StopSendNotificationWhenHitCap": false, "StopSendNotificationWhenHitThreshold": false}}`))
	component.Hidden.Set("billing", features)
	return arm.OK(features)
}
