package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

const staticSiteType = "Microsoft.Web/staticSites"

func staticSites() arm.Provider {
	return arm.Provider{
		Types: []arm.Type{{
			Name: staticSiteType, Stateless: true, Create: ok, Secret: []string{"properties.repositoryToken"},
			Defaults: arm.JSON(`{"properties": {"stagingEnvironmentPolicy": "Enabled", "allowConfigFileUpdates": true, "enterpriseGradeCdnStatus": "Disabled"}}`),
			Prepare: func(w *arm.Write) *arm.Error {
				w.Keep("properties.defaultHostname", randomLabel(16)+".staticapps.simulator.test")
				return nil
			},
			Actions: map[string]arm.Action{
				"POST listSecrets": keys(`{"name": "secrets", "properties": {"apiKey": "{primary}"}}`),
				"POST listAppSettings": func(q *arm.Request, site *arm.Resource) *arm.Reply {
					if settings := q.Store.Get(site.ID.Child("config/appsettings")); settings != nil {
						return arm.OK(settings.Body)
					}
					return arm.OK(arm.JSON(`{"name": "appsettings", "properties": {}}`))
				},
			},
		}, {
			Name: staticSiteType + "/config", Implicit: true, Stateless: true, Create: ok, Secret: []string{"properties.password"},
		}, {
			Name: staticSiteType + "/customDomains", Stateless: true, Create: ok, Prepare: prepareStaticDomain,
		}, {
			Name: staticSiteType + "/userProvidedFunctionApps", Stateless: true, Create: ok,
		}},
		// The password is one setting under two paths.
		Routes: map[string]arm.Handler{"GET " + staticSiteType + "/basicAuth/*": toBasicAuth, "PUT " + staticSiteType + "/basicAuth/*": toBasicAuth},
	}
}

func toBasicAuth(q *arm.Request) *arm.Reply {
	q.ID = q.ID.Parent().Child("config/basicAuth")
	return nil
}

// prepareStaticDomain takes a CNAME record for granted, and waits for a TXT record for ever.
func prepareStaticDomain(w *arm.Write) *arm.Error {
	byToken := w.Body.Text("properties.validationMethod") == "dns-txt-token"
	w.Body.Set("properties", arm.Object{"domainName": w.ID.Name, "status": "Ready"})
	w.Keep("properties.createdOn", arm.Now())
	if byToken {
		w.Body.Set("properties.status", "Validating")
		w.Keep("properties.validationToken", randomLabel(26))
	}
	return nil
}
