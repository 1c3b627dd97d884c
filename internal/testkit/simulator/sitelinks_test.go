package simulator_test

import (
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

func TestAnAppShowsItsLinks(t *testing.T) {
	c := start(t, simulator.Options{})
	plan := c.put(c.group+"/providers/Microsoft.Web/serverfarms/plan", `{"location":"westeurope","sku":{"name":"S1"}}`)
	app := c.put(c.group+"/providers/Microsoft.Web/sites/shop", `{"location":"westeurope","properties":{"serverFarmId":"`+plan+`"}}`)
	network := c.put(c.group+"/providers/Microsoft.Network/virtualNetworks/net", `{"location":"westeurope","properties":{"addressSpace":{"addressPrefixes":["10.0.0.0/16"]}}}`)
	subnet := c.put(network+"/subnets/apps", `{"properties":{"addressPrefix":"10.0.0.0/24"}}`)

	c.want(200, "", "PUT", app+"/networkConfig/virtualNetwork", `{"properties":{"subnetResourceId":"`+subnet+`"}}`)
	equal(t, "the app's subnet", c.get(app).Text("properties.virtualNetworkSubnetId"), subnet)
	c.want(200, "", "DELETE", app+"/networkConfig/virtualNetwork", "")
	equal(t, "the removed subnet", c.get(app+"/networkConfig/virtualNetwork").Text("properties.subnetResourceId"), "")

	c.want(200, "", "PATCH", app+"/sourceControls/web", `{"properties":{"repoUrl":"https://example.com/shop.git","isManualIntegration":true}}`)
	equal(t, "the sort of repository", c.get(app+"/config/web").Text("properties.scmType"), "ExternalGit")
	c.want(200, "", "DELETE", app+"/sourceControls/web", "")
	equal(t, "the sort without one", c.get(app+"/config/web").Text("properties.scmType"), "None")

	relay := c.put(app+"/hybridConnectionNamespaces/ns/relays/db", `{"properties":{}}`)
	c.Delete(app)
	_, left := c.Get(relay)
	equal(t, "a deleted app's hybrid connection is left", left, false)
}

func TestAnAppCertificateComesFromItsVault(t *testing.T) {
	c, vault := startVault(t)
	id, body := c.group+"/providers/Microsoft.Web/certificates/tls", `{"location":"westeurope","properties":{"keyVaultId":"`+c.group+vaultPath+`","keyVaultSecretName":"tls"}}`
	c.want(400, "BadRequest", "PUT", id, body)
	c.want(202, "", "POST", vault+"certificates/tls/create", certificatePolicy("Self", "application/x-pkcs12"))
	equal(t, "the subject", c.want(200, "", "PUT", id, body).body.Text("properties.subjectName"), "www.example.com")
}
