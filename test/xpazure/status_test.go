package xpazure

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

type problem struct {
	Object  struct{ Kind string }
	Reason  string
	Waiting []problem
}

func TestStatusPutsRootCausesFirst(t *testing.T) {
	s := newSite(t)
	s.apply(group)
	s.settle(group)
	s.xpazure(0, "", "status", "-n", s.name).has("Healthy: 1 object.")

	account := storage("location: westeurope, accessTier: Tepid")
	waiting := documents(
		object("storage", "Container", "logs", "{$CONFIG, forProvider: {storageAccountIdSelector: {}}}"),
		object("storage", "ContainerImmutabilityPolicy", "logs", "{$CONFIG, forProvider: {immutabilityPeriodInDays: 1, storageContainerResourceManagerIdRef: {name: logs}}}"),
		object("containerservice", "KubernetesClusterNodePool", "orphan", "{$CONFIG, forProvider: {vmSize: a, kubernetesClusterIdRef: {name: absent}}}"),
	)
	unconfigured := object("", "ResourceGroup", "unconfigured", "{providerConfigRef: {kind: ProviderConfig, name: absent}, forProvider: {location: westeurope}}")
	denied := object("", "ResourceGroup", "denied", "{$CONFIG, forProvider: {location: westeurope}}")
	box.Azure.Inject(simulator.Fault{Principal: s.credentials.ClientID, Path: "/denied", Status: http.StatusForbidden})
	s.apply(documents(account, waiting, unconfigured, denied))
	s.await(account, "InvalidSpec")
	s.await(waiting, "ReferenceUnresolved")
	s.await(unconfigured, "CredentialsUnavailable")
	s.await(denied, "AzureRefused")

	report := decode[struct{ Causes []problem }](s.xpazure(1, "", "status", "-n", s.name, "-o", "json"))
	var causes []string
	for _, p := range report.Causes {
		causes = append(causes, fmt.Sprint(p))
	}
	equal(t, "the causes", causes, []string{
		"{{Account} InvalidSpec [{{Container} ReferenceUnresolved [{{ContainerImmutabilityPolicy} ReferenceUnresolved []}]}]}",
		"{{KubernetesCluster} Missing [{{KubernetesClusterNodePool} ReferenceUnresolved []}]}",
		"{{ProviderConfig} Missing [{{ResourceGroup} CredentialsUnavailable []}]}",
		"{{ResourceGroup} AzureRefused []}",
	})
	s.xpazure(1, "", "status", "-n", s.name).has("Tepid", "403", s.expand("\n    Container $NAME/logs waits for it\n        ContainerImmutabilityPolicy $NAME/logs waits for it\n"),
		"Not healthy: 6 of 7 objects, from 4 root causes.")
	s.xpazure(1, "", "status").has(s.expand("Account $NAME/$NAME: InvalidSpec"))
}
