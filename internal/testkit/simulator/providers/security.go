package providers

import (
	"net/http"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func security() arm.Provider {
	const pricings, settings = "Microsoft.Security/pricings", "Microsoft.Security/settings"
	return arm.Provider{Types: []arm.Type{
		{Name: pricings, Implicit: true, Stateless: true, Create: ok, Defaults: arm.JSON(`{"properties": {"pricingTier": "Free"}}`)},
		{Name: settings, Implicit: true, Stateless: true, Create: ok, Prepare: prepareSecuritySetting},
		{Name: "Microsoft.Security/assessmentMetadata", Stateless: true, Create: ok},
		{Name: "Microsoft.Security/advancedThreatProtectionSettings", Stateless: true, Create: ok},
		{Name: "Microsoft.Security/serverVulnerabilityAssessments", Create: arm.Answer{Status: http.StatusAccepted, Body: true}},
		{Name: "Microsoft.Security/automations", Stateless: true, Delete: noContent},
	}, Routes: map[string]arm.Handler{"GET " + pricings + "/*": existsUnwritten, "GET " + settings + "/*": existsUnwritten}}
}

// existsUnwritten is the GET route of a setting that every subscription has, with its defaults.
func existsUnwritten(q *arm.Request) *arm.Reply {
	if q.Store.Get(q.ID) == nil {
		q.Put(q.ID, arm.Object{})
	}
	return nil
}

func prepareSecuritySetting(w *arm.Write) *arm.Error {
	kind := "DataExportSettings"
	if w.ID.Name == "Sentinel" {
		kind = "AlertSyncSettings"
	}
	w.Body.Fill(arm.Object{"kind": kind, "properties": map[string]any{"enabled": false}})
	return nil
}
