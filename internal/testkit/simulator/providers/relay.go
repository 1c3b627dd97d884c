package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func relay() arm.Provider {
	const namespace = "Microsoft.Relay/namespaces"
	connection := messagingEntity(namespace+"/hybridConnections", `{"properties": {"listenerCount": 0, "requiresClientAuthorization": true}}`, nil)
	return arm.Provider{Types: append(
		messagingNamespace(namespace, `{"sku": {"name": "Standard"}}`, func(*arm.Write) *arm.Error { return nil }),
		connection, accessRules(connection.Name),
	)}
}
