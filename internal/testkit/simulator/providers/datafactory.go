package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func dataFactory() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.DataFactory/factories/linkedservices", Stateless: true, Create: ok,
		Prepare: func(w *arm.Write) *arm.Error {
			// Azure takes secure strings out, and shows that it holds them.
			settings := w.Body.Object("properties.typeProperties")
			for name := range settings {
				if settings.Text(name+".type") == "SecureString" {
					delete(settings, name)
					settings["encryptedCredential"] = randomKey(48)
				}
			}
			return nil
		},
	}, {
		Name: "Microsoft.DataFactory/factories/datasets", Stateless: true, Create: ok,
	}, {
		Name: "Microsoft.DataFactory/factories/integrationRuntimes", Stateless: true, Create: ok,
		Actions: map[string]arm.Action{
			"POST getStatus": func(_ *arm.Request, r *arm.Resource) *arm.Reply {
				return arm.OK(arm.Object{"name": r.ID.Name, "properties": arm.Object{
					"type": r.Body.Text("properties.type"), "dataFactoryName": r.ID.Top().Name, "state": "Online", "typeProperties": arm.Object{},
				}})
			},
			"POST listAuthKeys": keys(`{"authKey1": "IR@{primary}", "authKey2": "IR@{secondary}"}`),
		},
	}, {
		Name: "Microsoft.DataFactory/factories/triggers", Stateless: true, Create: ok,
		Prepare: func(w *arm.Write) *arm.Error {
			if w.Old.Text(triggerStatePath) == "Started" {
				return badRequest("TriggerEnabledCannotUpdate", "Cannot update enabled Trigger; the trigger needs to be disabled first.")
			}
			w.Body.Set(triggerStatePath, "Stopped")
			return nil
		},
		Actions: map[string]arm.Action{"POST start": setTriggerState("Started"), "POST stop": setTriggerState("Stopped")},
	}}}
}

const triggerStatePath = "properties.runtimeState"

func setTriggerState(state string) arm.Action {
	return func(q *arm.Request, trigger *arm.Resource) *arm.Reply {
		trigger.Body.Set(triggerStatePath, state)
		return q.Done(arm.Object{})
	}
}
