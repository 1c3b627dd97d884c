package providers

import (
	"net/http"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	hybridConnections = "/hybridConnectionNamespaces/relays"
	integratedSubnet  = "properties.virtualNetworkSubnetId"
	noSourceControl   = `{"isManualIntegration": false, "isGitHubAction": false, "deploymentRollbackEnabled": false, "isMercurial": false}`
)

// addSiteLinks adds the rules for what ties an app or a slot to host names, relays, a subnet and a repository.
// No DNS record is checked, and nothing is deployed.
func addSiteLinks(p *arm.Provider, site string) {
	p.Types = append(p.Types, arm.Type{
		Name: site + "/hostNameBindings", Stateless: true, Create: ok, Defaults: arm.JSON(`{"properties": {"hostNameType": "Verified"}}`),
	}, arm.Type{
		Name: site + "/publicCertificates", Stateless: true, Create: ok, Prepare: preparePublicCertificate,
	}, arm.Type{
		Name: site + hybridConnections, Stateless: true, Create: ok, Secret: []string{"properties.sendKeyValue"},
		Prepare: func(w *arm.Write) *arm.Error {
			w.Body.Set("properties.relayName", w.ID.Name)
			w.Body.Set("properties.serviceBusNamespace", w.ID.Parent().Name)
			w.Body.Set("properties.serviceBusSuffix", ".servicebus.simulator.test")
			return nil
		},
	}, arm.Type{
		Name: site + "/sourcecontrols", Implicit: true, Defaults: arm.JSON(`{"properties": ` + noSourceControl + `}`),
		Stored: func(w *arm.Write) {
			settingsOf(w.Store, w.ID.Parent(), "web")["scmType"] = scmType(w.Body.Object("properties"))
		},
	})
	p.Routes["DELETE "+site+"/sourcecontrols/*"] = func(q *arm.Request) *arm.Reply {
		q.Put(q.ID, arm.Object{})
		return arm.Respond(http.StatusOK, nil)
	}
	for _, method := range []string{http.MethodGet, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		p.Routes[method+" "+site+"/networkConfig/*"] = serveIntegration
	}
}

func scmType(source arm.Object) string {
	switch repository := source.Text("repoUrl"); {
	case repository == "":
		return "None"
	case source.Bool("isMercurial"):
		return "ExternalHg"
	case source.Bool("isManualIntegration") || !strings.Contains(repository, "github.com"):
		return "ExternalGit"
	case source.Bool("isGitHubAction"):
		return "GitHubAction"
	}
	return "GitHub"
}

// serveIntegration shows and sets the subnet that the app itself also has as a property.
func serveIntegration(q *arm.Request) *arm.Reply {
	app := parentOf(q)
	switch q.Method {
	case http.MethodDelete:
		app.Body.Delete(integratedSubnet)
		return arm.Respond(http.StatusOK, nil)
	case http.MethodPut, http.MethodPatch:
		subnet := arm.ParseID(q.Input.Text("properties.subnetResourceId"))
		if q.Store.Get(subnet) == nil {
			return q.Store.Missing(subnet).Reply()
		}
		app.Body.Set(integratedSubnet, subnet.String())
	}
	return arm.OK(arm.Object{
		"id": app.ID.Child("config/virtualNetwork").String(), "name": "virtualNetwork", "type": app.ID.Type + "/config",
		"properties": arm.Object{"subnetResourceId": app.Body.Get(integratedSubnet), "swiftSupported": true},
	})
}

// removeHybridConnections is needed because no resource stands between an app and its hybrid connections.
func removeHybridConnections(s *arm.Store, site *arm.Resource) {
	for _, connection := range s.OfType(site.ID.Type + hybridConnections) {
		if connection.ID.Within(site.ID) {
			s.Remove(connection.ID)
		}
	}
}

// addSourceControlTokens adds the tokens for each host of repositories, which start empty.
func addSourceControlTokens(p *arm.Provider) {
	const tokens = "Microsoft.Web/sourcecontrols"
	p.Types = append(p.Types, arm.Type{Name: tokens, Implicit: true, Stateless: true, Create: ok})
	p.Routes["GET "+tokens+"/*"] = func(q *arm.Request) *arm.Reply {
		if q.Store.Get(q.ID) == nil && slices.Contains([]string{"bitbucket", "dropbox", "github", "onedrive"}, strings.ToLower(q.ID.Name)) {
			q.Put(q.ID, arm.JSON(`{"properties": {}}`))
		}
		return nil
	}
}
