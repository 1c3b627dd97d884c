package providers

import (
	"slices"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const springType = "Microsoft.AppPlatform/Spring"

var springTiers = map[string]string{"B0": "Basic", "S0": "Standard", "E0": "Enterprise"}

func springApps() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: springType, Defaults: arm.JSON(`{"sku": {"name": "S0"}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			w.Body.Default("sku.tier", springTiers[w.Body.Text("sku.name")])
			return nil
		},
		Actions: map[string]arm.Action{
			"POST enableApmGlobally": switchMonitor(true), "POST disableApmGlobally": switchMonitor(false), "POST listGloballyEnabledApms": listGlobalMonitors,
		},
	}, {
		Name: springType + "/apms", Create: async, Update: async, Delete: asyncDelete, Secret: []string{"properties.secrets"},
	}, {
		Name: springType + "/apps", Actions: map[string]arm.Action{"POST setActiveDeployments": activateDeployments},
	}, {
		Name: springType + "/apps/deployments",
		Prepare: func(w *arm.Write) *arm.Error {
			w.Keep("properties.active", w.Body.Bool("properties.active"))
			return nil
		},
	}, {
		Name: springType + "/apps/bindings", Stateless: true, Secret: []string{"properties.key"},
		Prepare: func(w *arm.Write) *arm.Error {
			bound := arm.ParseID(w.Body.Text("properties.resourceId"))
			w.Body.Set("properties.resourceType", bound.Namespace())
			w.Body.Set("properties.resourceName", bound.Name)
			return nil
		},
	}}}
}

func switchMonitor(global bool) arm.Action {
	return func(q *arm.Request, _ *arm.Resource) *arm.Reply {
		id := arm.ParseID(q.Input.Text("resourceId"))
		monitor := q.Store.Get(id)
		if monitor == nil {
			return q.Store.Missing(id).Reply()
		}
		monitor.Hidden["global"] = global
		return q.Accepted(accepted.Poll, nil)
	}
}

func listGlobalMonitors(q *arm.Request, service *arm.Resource) *arm.Reply {
	ids := []string{}
	for _, monitor := range q.Store.Children(service.ID, springType+"/apms") {
		if monitor.Hidden.Bool("global") {
			ids = append(ids, monitor.ID.String())
		}
	}
	return arm.OK(arm.Object{"value": ids})
}

func activateDeployments(q *arm.Request, app *arm.Resource) *arm.Reply {
	for _, deployment := range q.Store.Children(app.ID, springType+"/apps/deployments") {
		deployment.Body.Set("properties.active", slices.Contains(q.Input.Texts("activeDeploymentNames"), deployment.ID.Name))
	}
	return q.Done(app.Body)
}
