package e2e

import (
	"path/filepath"
	"testing"

	"k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// tryPatch returns what the API server has against a patch in one version, or "". It stores nothing.
func (o *object) tryPatch(version, text string) string {
	o.env.t.Helper()
	u := o.empty()
	u.SetGroupVersionKind(o.gvk.GroupKind().WithVersion(version))
	err := o.env.Client.Patch(o.env.t.Context(), u, mergePatch(o.env.parse(text)), client.DryRunAll)
	if errors.IsInvalid(err) {
		return err.Error()
	}
	must(o.env.t, err)
	return ""
}

func TestAdmissionPolicies(t *testing.T) {
	const (
		moved   = `spec: {forProvider: {location: northeurope}}`
		refusal = `spec.forProvider.location cannot change from "westeurope"`
	)
	e := private(t, sandbox.Options{Members: []string{"storage"}})
	policies, err := manifest.Read(nil, filepath.Join(e.Repository, family.PolicyFile("storage")))
	must(t, err)
	must(t, e.Apply(t.Context(), manifest.Unstructured(policies)...))

	e.inEachScope(func(e *env, in scope) {
		account := e.create(anAccount.in(in)).waitReady()
		e.eventually("the policy is in force", func() bool { return account.tryPatch(account.gvk.Version, moved) != "" })
		e.contains("a move", account.tryPatch(account.gvk.Version, moved), refusal, managed.AllowReplacement)
		block := `{defaultAction: Maybe}`
		if in == clusterScoped {
			block = "[" + block + "]"
		}
		e.contains("an edit in the first version", account.tryPatch(kind.V1Beta1, `spec: {forProvider: {networkRules: `+block+`}}`),
			"spec.forProvider.networkRules.defaultAction must be one of: Allow, Deny")

		fresh := account.empty()
		fresh.SetName("gold")
		fresh.Object["spec"] = e.parse(`forProvider: {resourceGroupName: $NAME, location: westeurope, accountTier: gold, accountReplicationType: LRS}`)
		if err := e.Client.Create(e.t.Context(), fresh); !errors.IsInvalid(err) {
			e.t.Errorf("a new object with an unknown value: got %v", err)
		} else {
			e.contains("a new object", err.Error(), "spec.forProvider.accountTier must be one of: Premium, Standard")
		}

		// What the policy admits, the controller takes.
		account.edit(`{location: West Europe, accountTier: standard, accessTier: Cool}`).waitField("status.atProvider.accessTier", "Cool").waitReady()
		config := e.ownConfig(in).patch(`spec: {ignoreChanges: [location]}`)
		account.waitCondition(managed.TypeChangesIgnored, "ByConfiguration", "location")
		account.waitReady().patch(moved).waitReady()
		e.noDeletes()

		// A stored value stands in the way of no other write, and the way back is open.
		config.patch(`spec: {ignoreChanges: null}`)
		account.waitFailure(failure.ReplacementRefused)
		account.edit(`tags: {a: b}`).edit(`{location: westeurope, accountTier: Standard}`).waitReady()

		account.patch(`{metadata: {annotations: {%s: "true"}}, %s}`, managed.AllowReplacement, moved)
		account.waitField("status.atProvider.location", "northeurope").waitReady().delete().waitGone()
	})
}
