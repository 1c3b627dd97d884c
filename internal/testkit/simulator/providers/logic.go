package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func logic() arm.Provider {
	const workflowType = "Microsoft.Logic/workflows"
	return arm.Provider{Types: []arm.Type{{Name: workflowType}}, Routes: map[string]arm.Handler{
		// A trigger is a part of its workflow's definition.
		"POST " + workflowType + "/triggers/listCallbackUrl": func(q *arm.Request) *arm.Reply {
			workflow, trigger := q.Store.Get(q.ID.Top()), q.ID.Parent()
			if workflow.Body.Object("properties.definition.triggers")[trigger.Name] == nil {
				return missing("WorkflowTriggerNotFound", "The workflow trigger '{name}' could not be found.")(trigger).Reply()
			}
			workflow.Hidden.Default("signature", randomLabel(26))
			base := "https://logic.simulator.test/workflows/" + workflow.ID.Name + "/triggers/" + trigger.Name + "/paths/invoke"
			return arm.OK(arm.Object{"method": "POST", "basePath": base, "value": base + "?sig=" + workflow.Hidden.Text("signature")})
		},
	}}
}
