package simulator_test

import (
	"net/http"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

func TestAStreamingJobAndItsParts(t *testing.T) {
	c := start(t, simulator.Options{})
	job := c.group + "/providers/Microsoft.StreamAnalytics/streamingjobs/j"
	c.put(job, `{"location":"westeurope","properties":{"transformation":{"name":"main","properties":{"query":"q"}}}}`)
	c.put(job+"/outputs/o", `{"properties":{"datasource":{"properties":{"storageAccounts":[{"accountName":"a","accountKey":"k"}]}}}}`)
	c.want(http.StatusOK, "", "PATCH", job, `{"tags":{"a":"b"}}`)
	equal(t, "the query, unasked", c.get(job).Get("properties.transformation"), nil)
	equal(t, "the query", c.get(job+"?api-version=1&$expand=transformation").Text("properties.transformation.properties.query"), "q")
	equal(t, "an output's key", c.get(job + "/outputs/o").Objects("properties.datasource.properties.storageAccounts")[0].Get("accountKey"), nil)

	c.put(job, located)
	c.want(http.StatusNotFound, "ResourceNotFound", "GET", job+"/outputs/o", "")
	c.finish(c.do("POST", job+"/start", `{"outputStartMode":"JobStartTime"}`))
	equal(t, "the state", c.get(job).Text("properties.jobState"), "Running")
}

func TestOnboardingGivesAWorkspaceSentinelsContent(t *testing.T) {
	c := start(t, simulator.Options{})
	workspace := c.group + "/providers/Microsoft.OperationalInsights/workspaces/w"
	sentinel := workspace + "/providers/Microsoft.SecurityInsights"
	c.put(workspace, located)
	c.want(http.StatusNotFound, "ResourceNotFound", "POST", sentinel+"/threatIntelligence/main/createIndicator", `{}`)
	c.put(sentinel+"/onboardingStates/default", `{}`)
	equal(t, "the built-in rule", c.get(sentinel+"/alertRules/BuiltInFusion").Text("kind"), "Fusion")
	c.want(http.StatusOK, "", "POST", sentinel+"/threatIntelligence/main/createIndicator", `{"properties":{"validFrom":"Tue, 01 Jan 2030 01:00:00 +0100"}}`)
	equal(t, "an indicator's start", c.get(sentinel + "/threatIntelligence/main/indicators").Objects("value")[0].Text("properties.validFrom"), "2030-01-01T00:00:00Z")
}

func TestADeploymentShowsItsParametersButTheSecureOnes(t *testing.T) {
	c := start(t, simulator.Options{})
	deployment := c.group + "/providers/Microsoft.Resources/deployments/d"
	const template = `"template":{"parameters":{"size":{"type":"Int","defaultValue":2},"key":{"type":"SecureString"}}}`
	c.want(http.StatusBadRequest, "InvalidTemplate", "PUT", deployment, `{"properties":{`+template+`}}`)
	c.want(http.StatusBadRequest, "NotSimulated", "PUT", deployment, `{"properties":{"template":{"resources":[{}]}}}`)
	c.put(deployment, `{"properties":{`+template+`,"parameters":{"key":{"value":"k"}}}}`)
	shown := c.get(deployment).Object("properties")
	equal(t, "a default", shown.Number("parameters.size.value"), 2)
	equal(t, "a secure value", shown.Get("parameters.key.value"), nil)
	equal(t, "the template", shown.Get("template"), nil)
	equal(t, "the group's resources", len(c.get(c.group+"/resources").Objects("value")), 0)
}
