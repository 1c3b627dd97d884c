package providers

import (
	"net/http"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// siteSettings are the children that every app and slot starts with, and their properties.
var siteSettings = map[string]string{
	"config/web": `{"numberOfWorkers": 1, "linuxFxVersion": "", "netFrameworkVersion": "v4.0", "alwaysOn": false, "http20Enabled": false, "scmType": "None",
		"use32BitWorkerProcess": true, "webSocketsEnabled": false, "managedPipelineMode": "Integrated", "loadBalancing": "LeastRequests",
		"ftpsState": "FtpsOnly", "minTlsVersion": "1.2", "scmMinTlsVersion": "1.2", "remoteDebuggingEnabled": false, "acrUseManagedIdentityCreds": false,
		"functionAppScaleLimit": 0, "minimumElasticInstanceCount": 0, "preWarmedInstanceCount": 0, "defaultDocuments": ["Default.htm", "index.html", "hostingstart.html"],
		"virtualApplications": [{"virtualPath": "/", "physicalPath": "site\\wwwroot", "preloadEnabled": false}]}`,
	"config/logs": `{"applicationLogs": {"fileSystem": {"level": "Off"}, "azureBlobStorage": {"level": "Off"}},
		"httpLogs": {"fileSystem": {"retentionInMb": 35, "enabled": false}, "azureBlobStorage": {"enabled": false}},
		"failedRequestsTracing": {"enabled": false}, "detailedErrorMessages": {"enabled": false}}`,
	"config/authsettings": `{"enabled": false, "configVersion": "v1"}`, "config/authsettingsV2": `{}`,
	"config/appsettings": `{}`, "config/connectionstrings": `{}`, "config/azurestorageaccounts": `{}`, "config/metadata": `{}`, "config/slotConfigNames": `{}`,
	"sourcecontrols/web":                     noSourceControl,
	"basicPublishingCredentialsPolicies/ftp": `{"allow": true}`, "basicPublishingCredentialsPolicies/scm": `{"allow": true}`,
}

// settingsOf returns the properties of one of an app's settings, which share their memory with the store.
func settingsOf(s *arm.Store, site arm.ID, name string) arm.Object {
	return s.Get(site.Child("config/" + name)).Body.Object("properties")
}

// addSiteSettings adds the rules for the settings of an app or a slot. Those with secrets are read by an action.
func addSiteSettings(p *arm.Provider, site string) {
	list := func(q *arm.Request, r *arm.Resource) *arm.Reply { return q.Done(r.Body) }
	p.Types = append(p.Types, arm.Type{Name: site + "/basicPublishingCredentialsPolicies", Implicit: true, Stateless: true}, arm.Type{
		Name: site + "/config", Implicit: true, Stateless: true, Create: ok,
		Prepare: func(w *arm.Write) *arm.Error {
			if w.ID.Name == "web" || w.ID.Name == "logs" {
				w.Body.Fill(w.Old)
			}
			if w.Body.Object("properties") == nil {
				w.Body.Set("properties", arm.Object{})
			}
			return nil
		},
		Stored: func(w *arm.Write) {
			switch w.ID.Name {
			case "web":
				moveAppSettings(w.Store, w.ID.Parent())
			case "authsettingsV2":
				settingsOf(w.Store, w.ID.Parent(), "authsettings")["configVersion"] = "v2"
			}
		},
		Actions: map[string]arm.Action{"POST list": list, "GET list": list},
	})
	p.Routes["GET "+site+"/config/*"] = func(q *arm.Request) *arm.Reply {
		if strings.EqualFold(q.ID.Name, "publishingcredentials") {
			return q.Store.Missing(q.ID).Reply()
		}
		return nil
	}
	p.Routes["DELETE "+site+"/config/*"] = func(q *arm.Request) *arm.Reply {
		if !strings.EqualFold(q.ID.Name, "backup") {
			return nil
		}
		q.Store.Remove(q.ID)
		return arm.Respond(http.StatusOK, nil)
	}
}

// storeSiteSettings gives a new app its settings, and any app those in the siteConfig of a write.
func storeSiteSettings(w *arm.Write) {
	if w.Old == nil {
		for child, properties := range siteSettings {
			w.Store.Save(w.ID.Child(child), arm.JSON(`{"properties": `+properties+`}`))
		}
		user := "$" + w.ID.Top().Name
		if w.ID.Is(slotType) {
			user += "__" + w.ID.Name
		}
		w.Store.Save(w.ID.Child("config/publishingcredentials"), arm.Object{"properties": map[string]any{"publishingUserName": user, "publishingPassword": randomLabel(26)}})
	}
	if config := w.Input.Object("properties.siteConfig"); config != nil {
		w.Put(w.ID.Child("config/web"), arm.Object{"properties": config})
	}
}

// moveAppSettings takes app settings that were written as part of the site's configuration to their own place.
func moveAppSettings(s *arm.Store, site arm.ID) {
	config := settingsOf(s, site, "web")
	if config["appSettings"] == nil {
		return
	}
	settings := settingsOf(s, site, "appsettings")
	clear(settings)
	for _, setting := range config.Objects("appSettings") {
		settings[setting.Text("name")] = setting.Text("value")
	}
	delete(config, "appSettings")
}
