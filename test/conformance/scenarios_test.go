package conformance

import (
	"fmt"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// A scenario supplies what a recording leaves out. Resource groups exist without being asked for.
type scenario struct {
	// before runs ahead of the exchange with that index.
	before steps
	// differences maps the body paths at which the simulator knowingly differs to
	// the reason. "path=value" excuses only that recorded value.
	differences map[string]string
}

type steps map[int]func(r *replay, next exchange)

const (
	standardAccount = `{"location": "westus2", "kind": "StorageV2", "sku": {"name": "Standard_LRS"}}`
	premiumAccount  = `{"location": "westus2", "kind": "FileStorage", "sku": {"name": "Premium_LRS"}}`
	cluster         = `{"location": "westus3", "sku": {"tier": "Standard"}, "identity": {"type": "SystemAssigned"}, "properties": {
		"dnsPrefix": "aso", "addonProfiles": {"azurepolicy": {"enabled": true}},
		"agentPoolProfiles": [{"name": "ap1", "mode": "System", "count": 1, "vmSize": "Standard_DS2_v2"}]}}`
	located = `{"location": "westus2"}`
)

const (
	internals       = "it tells of Azure's internals"
	unsimulatedHost = "it names a service that is not simulated"
)

// top creates the outermost resource of the next request.
func top(body string) func(*replay, exchange) {
	return func(r *replay, next exchange) { r.given(next.id().Top(), body) }
}

var scenarios = map[string]scenario{
	"agent-pool":                   {before: steps{0: top(cluster)}, differences: map[string]string{"subcode": internals, "details": internals}},
	"blob-container":               {before: steps{0: top(standardAccount)}},
	"error-404-container":          {before: steps{0: top(standardAccount)}},
	"error-404-resource-and-group": {before: steps{1: func(r *replay, next exchange) { r.sim.Delete(next.id().GroupID().String()) }}},
	"error-409-another-operation":  {before: steps{0: func(r *replay, next exchange) { r.creating(next.id(), located, "https://earlier") }}},
	"error-429-network-retryable": {before: steps{0: func(r *replay, next exchange) {
		r.given(next.id().Top(), located)
		r.creating(next.id().Top().Child("routes/sibling"), `{}`, "https://earlier")
	}}},
	"error-lro-failed": {before: steps{0: top(located)}},
	"error-lro-failed-backup-instance": {before: steps{0: func(r *replay, next exchange) {
		r.given(next.id().Top(), located)
		r.creating(next.id().Top().Child("backupInstances/failing"), `{}`, next.URL)
	}}, differences: map[string]string{"error.additionalInfo": "an injected failure has only a code and a message"}},
	"key-vault-delete-purge": {before: steps{0: top(fmt.Sprintf(`{"location": "westus2", "properties": {
		"tenantId": %[1]q, "sku": {"family": "A", "name": "standard"}, "accessPolicies": [{"tenantId": %[1]q, "objectId": %[1]q, "applicationId": %[1]q,
		"permissions": {"keys": ["get", "list"], "secrets": ["get"], "certificates": ["get"], "storage": ["get"]}}]}}`, zeroID))}},
	"managed-cluster-maintenance-configuration": {before: steps{0: top(cluster)}},
	"managed-cluster-update-credentials-delete": {before: steps{0: top(cluster)}, differences: map[string]string{
		"error": "AKS attached a passing error to a delete that succeeded",
	}},
	"ml-workspace": {differences: map[string]string{
		"percentComplete":                       "operations report no progress",
		"properties.discoveryUrl":               unsimulatedHost,
		"properties.mlFlowTrackingUri":          unsimulatedHost,
		"properties.notebookInfo":               unsimulatedHost,
		"properties.sdkTelemetryAppInsightsKey": internals,
	}},
	"role-definitions-builtin": {differences: map[string]string{
		"value.*.properties.description": "built-in roles have only their IDs and names",
		"value.*.properties.permissions": "roles are not enforced",
	}},
	"role-assignment": {before: steps{0: func(r *replay, next exchange) {
		// A new principal had not replicated yet. The simulator has no such delay but as a fault.
		r.sim.Inject(simulator.Fault{Times: 1, Status: next.Status, Code: next.ResponseBody.Text("error.code"), Message: next.ResponseBody.Text("error.message")})
	}}},
	"role-assignment-on-storage-account": {before: steps{0: func(r *replay, next exchange) { r.given(next.id().Parent(), standardAccount) }}},
	"storage-account-list-keys":          {before: steps{0: top(standardAccount)}},
	"storage-account-while-creating": {before: steps{1: func(r *replay, next exchange) { r.creating(next.id(), standardAccount, "https://earlier") }},
		differences: map[string]string{"properties.provisioningState=ResolvingDns": "an account is Creating until it has Succeeded"}},
	"storage-file-services-standard-vs-premium": {before: steps{0: top(standardAccount), 2: top(premiumAccount)}},
	"storage-share-queue-table":                 {before: steps{0: top(standardAccount)}},
	"trusted-access-role-binding":               {before: steps{0: top(cluster)}},
}
