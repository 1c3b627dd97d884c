package e2e

import (
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/conversion"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

const (
	// versionedAccount takes a version and more of spec.forProvider.
	versionedAccount = `
		apiVersion: storage.azure.upbound.io/%s
		kind: Account
		metadata: {name: $NAME}
		spec:
		  providerConfigRef: {name: $NAME}
		  forProvider: {resourceGroupName: $NAME, location: westeurope, accountTier: Standard, accountReplicationType: LRS, %s}`
)

// in returns the handle of the same object in another version.
func (o *object) in(version string) *object {
	other := *o
	other.gvk.Version = version
	return &other
}

// applyAs applies a manifest as another manager would, without forcing conflicts.
func (e *env) applyAs(manager, text string, args ...any) error {
	e.t.Helper()
	u := &unstructured.Unstructured{Object: e.parse(text, args...)}
	return e.Client.Apply(e.t.Context(), client.ApplyConfigurationFromUnstructured(u), client.FieldOwner(manager))
}

func TestBothVersionsAreOneObject(t *testing.T) {
	e := shared(t)
	lists := e.apply(versionedAccount, kind.V1Beta1, `identity: [], blobProperties: [{deleteRetentionPolicy: [{days: 3}]}]`).waitReady()
	objects := lists.in(kind.V1Beta2)
	const days = "properties.deleteRetentionPolicy.days"
	e.equal("the retention", e.azure(ownAccount+"/blobServices/default", days), 3)

	objects.edit(`blobProperties: {deleteRetentionPolicy: {days: 9}}`).waitField("status.atProvider.blobProperties.deleteRetentionPolicy.days", 9)
	e.equal("the retention", e.azure(ownAccount+"/blobServices/default", days), 9)
	for _, section := range []string{"spec.forProvider", "status.atProvider"} {
		got, err := fieldpath.Pave(lists.get().Object).GetValue(section + ".blobProperties[0].deleteRetentionPolicy[0].days")
		must(t, err)
		e.equal(section+" in v1beta1", got, 9)
	}
	e.equal("the empty list in v1beta1", lists.field("spec.forProvider.identity"), []any{})
	e.equal("the empty list in v1beta2", objects.field("spec.forProvider.identity"), nil)
	e.equal("the annotation in v1beta1", lists.get().GetAnnotations()[conversion.Annotation], "")
	e.quiet(ownAccount)
}

func TestServerSideApplyWorksThroughEveryVersion(t *testing.T) {
	e := shared(t)
	const retention = `blobProperties: [{deleteRetentionPolicy: [{}]}]`
	account := e.apply(versionedAccount, kind.V1Beta1, `sasPolicy: [{expirationPeriod: "1.00:00:00"}], identity: [], `+retention).waitReady()
	objects := account.in(kind.V1Beta2)
	e.quiet(ownAccount)

	// A Composition applies again whenever the object changes. If that took
	// late-initialised members out of a list, the two would never stop.
	generation := account.get().GetGeneration()
	e.apply(versionedAccount, kind.V1Beta1, `sasPolicy: [{expirationPeriod: "1.00:00:00"}], identity: [], `+retention)
	e.equal("the generation after the same apply", account.get().GetGeneration(), generation)

	const other = `{apiVersion: storage.azure.upbound.io/v1beta2, kind: Account, metadata: {name: $NAME}, spec: {forProvider: {%s}}}`
	must(t, e.applyAs("security", other, `networkRules: {defaultAction: Deny}`))
	e.waitAzure(ownAccount, "properties.networkAcls.defaultAction", "Deny")
	// With managers in both versions, an apply takes many conversions, and starts again
	// whenever the provider writes meanwhile. On a busy machine that outlasts the API
	// server's time limit, so each waits until the provider is done with the last.
	objects.waitField("status.atProvider.networkRules.defaultAction", "Deny").waitReady()
	if err := e.applyAs("security", other, `sasPolicy: {expirationPeriod: "2.00:00:00"}`); !apierrors.IsConflict(err) {
		t.Errorf("taking a field that v1beta1 owns gave %v, want a conflict", err)
	}

	e.apply(versionedAccount, kind.V1Beta1, retention)
	e.equal("a block that its manager dropped", objects.field("spec.forProvider.sasPolicy"), nil)
	e.equal("an empty list that its manager dropped", account.field("spec.forProvider.identity"), nil)
	e.equal("another manager's field", objects.field("spec.forProvider.networkRules.defaultAction"), "Deny")
	objects.waitFailure(failure.UpdateIneffective, "spec.forProvider.sasPolicy") // azurerm's update can't take it away.

	e.apply(versionedAccount, kind.V1Beta2, `blobProperties: {deleteRetentionPolicy: {days: 5}}`)
	e.waitAzure(ownAccount+"/blobServices/default", "properties.deleteRetentionPolicy.days", 5)
	objects.waitSeen().waitFailure(failure.UpdateIneffective, "spec.forProvider.sasPolicy")
	e.equal("another manager's field", objects.field("spec.forProvider.networkRules.defaultAction"), "Deny")
}

func TestAListOfTwoIsRefusedAtAdmission(t *testing.T) {
	e := shared(t)
	const two = `networkRules: [{defaultAction: Allow}, {defaultAction: Deny}]`
	refused := func(how string, err error) {
		t.Helper()
		if !apierrors.IsInvalid(err) || !e.holds(err.Error(), []string{"spec.forProvider.networkRules", "at most 1"}) {
			t.Errorf("%s gave %v, want a refusal that names the list", how, err)
		}
	}
	refused("a create", e.Client.Create(t.Context(), &unstructured.Unstructured{Object: e.parse(versionedAccount, kind.V1Beta1, two)}))
	// With a manager in the other version, the API server converts before it validates.
	e.apply(versionedAccount, kind.V1Beta2, "").waitReady()
	refused("an apply", e.applyAs("security", versionedAccount, kind.V1Beta1, two))
}
