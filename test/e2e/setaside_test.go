package e2e

import (
	"net/http"
	"slices"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/lifecycle"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

func TestAnObjectThatCrashesItsProviderIsSetAside(t *testing.T) {
	e := private(t, sandbox.Options{Members: []string{"cosmosdb"}, WithoutCRDs: lifecycle.UnusedCRDs(func(kind schema.GroupKind) bool {
		return kind.Group == family.Group("cosmosdb", true) && slices.Contains([]string{"Account", "SQLDatabase"}, kind.Kind)
	})})
	const guiltyID, otherID = "$GROUP/providers/Microsoft.DocumentDB/databaseAccounts/$NAME", "$GROUP/providers/Microsoft.DocumentDB/databaseAccounts/other"
	provider := e.Provider("cosmosdb")
	e.put(otherID, `{location: westeurope, properties: {databaseAccountOfferType: Standard, locations: [{locationName: westeurope, failoverPriority: 0}]}}`)
	answer := e.inject(simulator.Fault{Method: http.MethodPut, Path: "/sqlDatabases/", Hold: true})
	innocent := e.create(newFixture("SQLDatabase", "orders", `resourceGroupName: $NAME, accountName: other`))
	e.waitHeld(1, http.MethodPut)

	// Half a minute after a create, a polling goroutine takes each region's state without looking.
	guilty := e.create(newFixture("Account", "$NAME", `resourceGroupName: $NAME, location: westeurope, offerType: Standard,
		consistencyPolicy: {consistencyLevel: Session}, geoLocation: [{location: westeurope, failoverPriority: 0}]`))
	e.waitAzure(guiltyID, "properties.provisioningState", "Succeeded")
	regions := e.azure(guiltyID, "properties.readLocations")
	e.drift(guiltyID, `properties: {readLocations: [{provisioningState: null}]}`)
	e.eventually("the provider to crash", func() bool { return !provider.Running() })
	e.contains("its log", provider.Log(), "nil pointer dereference", "created by github.com/hashicorp/terraform-plugin-sdk/v2/helper/retry.")
	reads := len(e.callsTo(http.MethodGet, guiltyID))

	must(t, provider.Start(t.Context()))
	guilty.waitFailure(failure.SetAside, `Account "$NAME"`, "create: runtime error", "cosmosdb_account_resource.go", "remove the annotation "+managed.SetAside)
	guilty.waitCondition("Stalled", xpv2.ConditionReason(failure.SetAside))
	guilty.waitEvent("Warning SetAside", managed.SetAside)

	// A kill sets no object aside and releases none, whatever is running.
	e.waitHeld(2, http.MethodPut)
	provider.Kill()
	answer()
	must(t, provider.Start(t.Context()))
	e.equal("the other object's annotation", innocent.waitReady().get().GetAnnotations()[managed.SetAside], "")
	guilty.reconcile(2).waitFailure(failure.SetAside)
	e.equal("the reads of the resource that is set aside", len(e.callsTo(http.MethodGet, guiltyID)), reads)
	guilty.checkHidden(e.credentials.ClientSecret)

	must(t, e.Azure.Mutate(e.expand(guiltyID), func(account map[string]any) { values.Set(account, "properties.readLocations", regions) }))
	guilty.patch(`metadata: {annotations: {%s: null}}`, managed.SetAside).waitReady()
}
