package providers

import (
	"net/http"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// gatewayConnection shows its shared key at an address of its own.
func gatewayConnection() arm.Type {
	const key = "properties.sharedKey"
	t := networkType("connections", `{}`, nil)
	sharedKey := func(q *arm.Request, r *arm.Resource) *arm.Reply {
		if q.Method == http.MethodPut {
			r.Body.Set(key, q.Input.Text("value"))
		}
		return q.Done(arm.Object{"value": r.Body.Text(key)})
	}
	t.Actions = map[string]arm.Action{"GET sharedkey": sharedKey, "PUT sharedkey": sharedKey}
	return t
}

// expressRouteConnection uses its hub's default route table unless it names another.
func expressRouteConnection() arm.Type {
	return networkType("expressRouteGateways/expressRouteConnections", `{}`, func(w *arm.Write) *arm.Error {
		const routing = "properties.routingConfiguration."
		table := arm.Object{"id": parentOf(w.Request).Body.Text("properties.virtualHub.id") + "/hubRouteTables/defaultRouteTable"}
		w.Body.Default(routing+"associatedRouteTable", table)
		w.Body.Default(routing+"propagatedRouteTables", arm.Object{"labels": []string{"default"}, "ids": []arm.Object{table}})
		return nil
	})
}
