package providers

import (
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const deploymentType = "Microsoft.Resources/deployments"

// deployments keeps the record of a template's deployment, at any scope. It evaluates
// no expression, and refuses a template that has resources.
func deployments() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: deploymentType, Create: async, Update: async, Delete: arm.Answer{Poll: arm.Location},
		Secret: []string{"properties.template"}, Unborn: []string{"validate"},
		Defaults: arm.JSON(`{"properties": {"providers": [], "dependencies": [], "outputResources": []}}`),
		Prepare:  func(w *arm.Write) *arm.Error { return bindParameters(w.Body) },
		Actions: map[string]arm.Action{"POST exportTemplate": func(_ *arm.Request, r *arm.Resource) *arm.Reply {
			return arm.OK(pick(r.Hidden.Object("properties"), "template"))
		}},
	}}, Routes: map[string]arm.Handler{
		"POST " + deploymentType + "/validate": func(q *arm.Request) *arm.Reply {
			deployment := q.Input.Clone()
			if err := bindParameters(deployment); err != nil {
				return err.Reply()
			}
			deployment.Set("properties.provisioningState", "Succeeded")
			return q.Done(pick(deployment, "properties.provisioningState", "properties.mode", "properties.parameters"))
		},
	}}
}

// bindParameters lists every parameter of a deployment's template with its type, and with its value unless that is secure.
func bindParameters(deployment arm.Object) *arm.Error {
	template, given := deployment.Object("properties.template"), deployment.Object("properties.parameters")
	if template == nil || len(template.Objects("resources")) > 0 {
		return badRequest("NotSimulated", "The simulator deploys only inline templates without resources.")
	}
	bound := arm.Object{}
	for name := range template.Object("parameters") {
		parameter := pick(template.Object("parameters."+name), "type", "defaultValue")
		move(parameter, "defaultValue", "value")
		if value := given.Get(name + ".value"); value != nil {
			parameter["value"] = value
		}
		if parameter["value"] == nil {
			return badRequest("InvalidTemplate", "Deployment template validation failed: the value for the template parameter '%s' is not provided.", name)
		}
		if strings.HasPrefix(strings.ToLower(parameter.Text("type")), "secure") {
			parameter.Delete("value")
		}
		bound.Set(name, parameter)
	}
	if len(bound) > 0 {
		deployment.Set("properties.parameters", bound)
	}
	return nil
}
