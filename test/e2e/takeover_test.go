package e2e

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

// The field manager of provider-upjet-azure is its binary's name.
const legacyManager = client.FieldOwner("provider")

// An heir is a legacy whose resource exists, and then the object that is left of it.
type heir struct {
	legacy
	*object

	observed map[string]any
	secret   map[string]string
	// left is the object as it was stored.
	left managed.Object
}

// TestTakeover has our providers make the resources, and swaps their objects for
// those of provider-upjet-azure while no provider runs.
func TestTakeover(t *testing.T) {
	// One estate is all cluster-scoped and stored as v1beta1. The other is
	// stored as v1beta2 where there is one, and namespaced elsewhere.
	old := private(t, sandbox.Options{Members: services, Provider: sandbox.ProviderOptions{Flags: []string{"--poll=10m"}}})
	recent := old.fork(t)
	estates := map[*env][]*heir{}
	for _, generation := range legacies {
		for _, e := range []*env{old, recent} {
			e.put(legacyGroup, `properties: {}`)
			for _, l := range generation {
				estates[e] = append(estates[e], &heir{legacy: l, object: e.apply("%s", l.manifest(l.name, ""))})
			}
		}
		for _, h := range slices.Concat(estates[old], estates[recent]) {
			h.observed, h.secret = h.waitReady().get().AtProvider(), h.env.secret(h.secretName())
		}
	}
	heirs := slices.Concat(estates[old], estates[recent])
	providers := append([]string{family.Root}, services...)
	for _, member := range providers {
		must(t, old.Provider(member).Stop())
	}
	old.drift(ownAccount+"copy", `properties: {minimumTlsVersion: TLS1_0}`)
	for _, h := range heirs {
		h.patch(`metadata: {finalizers: null}`).delete()
	}

	// With one version written and stored, the API server needs no webhook.
	old.storeAs(kind.V1Beta1)
	for _, h := range estates[old] {
		h.leave(false, kind.V1Beta1)
	}
	old.storeAs(kind.V1Beta2)
	for _, h := range estates[recent] {
		if h.entry().TwoVersions {
			h.leave(false, kind.V1Beta2)
		} else {
			h.leave(true, kind.V1Beta1)
		}
	}

	old.Azure.ResetCalls()
	for _, member := range providers {
		must(t, old.Provider(member).Start(t.Context()))
	}
	for _, h := range heirs {
		h.waitAdopted()
	}
	for range 2 {
		reconcileAll(heirs)
	}
	for _, call := range old.Azure.Calls() {
		if call.IsWrite() {
			t.Errorf("the takeover wrote to Azure: %s %s", call, call.Body)
		}
	}
	for _, h := range heirs {
		h.checkUnchanged()
	}

	for e, estate := range estates {
		find := func(kind, name string) *heir {
			return estate[slices.IndexFunc(estate, func(h *heir) bool { return h.kind == kind && h.name == name })]
		}
		keys, err := e.Azure.Post(e.expand(ownAccount), "listKeys", nil)
		must(t, err)
		e.equal("the key in the Secret", find("Account", "$NAME").secret["attribute.primary_access_key"], values.Blocks(keys["keys"])[0]["value"])

		// What the other provider copied into the spec is not enforced, and what the user wrote is.
		account := find("Account", "$NAME")
		e.equal("the copied value", account.field("spec.forProvider.sharedAccessKeyEnabled"), true)
		replication := e.azure(ownAccount, "sku.name")
		e.drift(ownAccount, `{sku: {name: Standard_RAGRS}, properties: {allowSharedKeyAccess: false}}`)
		reconcileAll([]*heir{account})
		e.equal("the replication, and shared keys", []any{e.azure(ownAccount, "sku.name"), e.azure(ownAccount, "properties.allowSharedKeyAccess")}, []any{replication, false})
		e.drift(ownAccount, `properties: {allowSharedKeyAccess: true}`)

		// An update leaves alone what has another default today.
		for _, h := range []*heir{find("Account", "$NAME"), find("Account", "$NAMEcopy"), find("KubernetesCluster", "$NAME")} {
			e.waitAzure(h.edit(`tags: {owner: us}`).id(), "tags.owner", "us")
		}
		e.equal("public blobs", e.azure(ownAccount, "properties.allowBlobPublicAccess"), true)
		e.equal("the OIDC issuer", e.azure(ownCluster, "properties.oidcIssuerProfile.enabled"), false)
		find("Queue", "jobs").delete().waitGone()
		e.equal("whether Azure still has the queue", e.inAzure(ownAccount+"/queueServices/default/queues/jobs"), false)
	}
}

func (l legacy) secretName() string { return strings.ToLower(l.kind) + "-" + l.name }

func (l legacy) entry() kind.Entry {
	entries := catalog.Entries()
	isCore := func(member string) bool { return member == family.Root || slices.Contains(services, member) }
	return entries[slices.IndexFunc(entries, func(e kind.Entry) bool { return e.Name == l.kind && isCore(e.Member) })]
}

// manifest is the user's. The external name is left to the provider.
func (l legacy) manifest(name, secretNamespace string) string {
	return "{kind: " + l.kind + ", metadata: {name: " + name + "}, spec: {forProvider: {" + l.forProvider + "}, " +
		"writeConnectionSecretToRef: {name: " + l.secretName() + secretNamespace + "}}}"
}

// storeAs makes a version the stored one of every kind that has it.
func (e *env) storeAs(version string) {
	e.t.Helper()
	var crds extv1.CustomResourceDefinitionList
	must(e.t, e.Client.List(e.t.Context(), &crds))
	for _, crd := range crds.Items {
		if len(crd.Spec.Versions) < 2 {
			continue
		}
		patch := client.MergeFrom(crd.DeepCopy())
		for i, v := range crd.Spec.Versions {
			crd.Spec.Versions[i].Storage = v.Name == version
		}
		must(e.t, e.Client.Patch(e.t.Context(), &crd, patch))
	}
}

// leave stores the object, its usage record and its Secret as provider-upjet-azure does.
func (h *heir) leave(inNamespace bool, version string) {
	e := h.env
	e.t.Helper()
	ctx := e.t.Context()
	gvk := h.entry().GVK(inNamespace).GroupKind().WithVersion(version)
	shape := e.schemaOf(h.entry().Plural+"."+gvk.Group, version)

	name, secretNamespace := h.name, ""
	if !inNamespace {
		name, secretNamespace = "$NAME-"+h.name, ", namespace: $NAME"
	}
	manifest := e.parse("%s", h.manifest(name, secretNamespace))
	manifest["apiVersion"] = gvk.GroupVersion().String()
	manifest["spec"] = fit(manifest["spec"], shape.Properties["spec"])
	h.object = e.apply("%s", values.Format(manifest))

	h.observed["id"] = cmp.Or(e.expand(h.legacy.id), values.String(h.observed, "id"))
	externalName := e.expand(h.name)
	if h.byID {
		externalName = values.String(h.observed, "id")
	}
	o := h.get()
	meta.AddFinalizer(o, "finalizer.managedresource.crossplane.io")
	meta.AddAnnotations(o, map[string]string{
		"crossplane.io/external-name":             externalName,
		"crossplane.io/external-create-pending":   "2025-03-01T10:00:00Z",
		"crossplane.io/external-create-succeeded": "2025-03-01T10:00:01Z",
		"upjet.crossplane.io/provider-meta":       `{"schema_version":"1"}`,
	})
	late := values.Overlay(nonZero(h.observed), e.parse("{%s}", h.late))
	if strings.Contains(h.forProvider, "storageAccountName") {
		delete(late, "storageAccountId") // azurerm 4.x reported one or the other.
	}
	late = fit(late, shape.Properties["spec"].Properties["forProvider"]).(values.Block)
	values.Set(o.Object, kind.ForProvider, values.Overlay(late, o.ForProvider()))
	must(e.t, e.Client.Update(ctx, o.Unstructured, legacyManager))

	o.SetAtProvider(fit(h.observed, shape.Properties["status"].Properties["atProvider"]).(values.Block))
	o.SetConditions(xpv2.Available(), xpv2.ReconcileSuccess(),
		xpv2.Condition{Type: "LastAsyncOperation", Status: corev1.ConditionTrue, Reason: "Success"},
		xpv2.Condition{Type: "AsyncOperation", Status: corev1.ConditionTrue, Reason: "Finished"})
	must(e.t, e.Client.Status().Update(ctx, o.Unstructured, legacyManager))
	h.left = o

	owner := []metav1.OwnerReference{meta.AsController(meta.TypedReferenceTo(o, gvk))}
	usage := h.usage()
	usage.SetOwnerReferences(owner)
	usage.SetLabels(map[string]string{"crossplane.io/provider-config": e.name})
	usage.Object["providerConfigRef"] = values.Get(o.Object, "spec.providerConfigRef")
	usage.Object["resourceRef"] = map[string]any{"apiVersion": o.GetAPIVersion(), "kind": h.kind, "name": o.GetName()}
	must(e.t, e.Client.Create(ctx, usage, legacyManager))

	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: e.name, Name: e.expand(h.secretName())}}
	must(e.t, client.IgnoreNotFound(e.Client.Delete(ctx, secret)))
	secret.OwnerReferences, secret.Type, secret.StringData = owner, "connection.crossplane.io/v1alpha1", h.secret
	must(e.t, e.Client.Create(ctx, secret, legacyManager))
}

func (h *heir) usage() *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetAPIVersion(family.Group(family.Root, h.left.Namespaced()) + "/v1beta1")
	u.SetKind("ProviderConfigUsage")
	u.SetNamespace(h.left.GetNamespace())
	u.SetName(string(h.left.GetUID()))
	return u
}

func (e *env) schemaOf(crdName, version string) *extv1.JSONSchemaProps {
	e.t.Helper()
	var crd extv1.CustomResourceDefinition
	must(e.t, e.Client.Get(e.t.Context(), client.ObjectKey{Name: crdName}, &crd))
	i := slices.IndexFunc(crd.Spec.Versions, func(v extv1.CustomResourceDefinitionVersion) bool { return v.Name == version })
	return crd.Spec.Versions[i].Schema.OpenAPIV3Schema
}

// fit returns what a schema has of v, with objects in lists where it wants that.
func fit(v any, schema extv1.JSONSchemaProps) any {
	switch {
	case schema.Items != nil && schema.Items.Schema.Properties != nil:
		items := []any{}
		for _, item := range values.Blocks(v) {
			items = append(items, fit(item, *schema.Items.Schema))
		}
		return items
	case schema.Properties != nil:
		out := values.Block{}
		for name, member := range v.(values.Block) {
			if inner, known := schema.Properties[name]; known {
				out[name] = fit(member, inner)
			}
		}
		return out
	}
	return v
}

// nonZero returns what upjet would late-initialise of observed values.
func nonZero(observed values.Block) values.Block {
	out := values.CopyBlock(observed)
	var prune func(values.Block)
	prune = func(b values.Block) {
		maps.DeleteFunc(b, func(_ string, v any) bool { return values.IsZero(v) })
		for _, v := range b {
			for _, inner := range values.Blocks(v) {
				prune(inner)
			}
		}
	}
	prune(out)
	return out
}

func (h *heir) waitAdopted() {
	h.env.t.Helper()
	h.env.eventually(h.String()+" to be adopted", func() bool {
		// The API server needs a moment to find that the webhook is back.
		if h.env.Client.Get(h.env.t.Context(), h.key, h.empty()) != nil {
			return false
		}
		return h.get().GetCondition("LastAsyncOperation").Reason == "" && h.ready()
	})
}

// reconcileAll asks for one more reconcile of each object, and waits for them.
func reconcileAll(heirs []*heir) {
	token := uuid.NewString()
	for _, h := range heirs {
		h.patch(`metadata: {annotations: {crossplane.io/reconcile-requested-at: %q}}`, token)
	}
	for _, h := range heirs {
		h.waitField("status.lastHandledReconcileAt", token).waitReady()
	}
}

func (h *heir) checkUnchanged() {
	e, now := h.env, h.get()
	e.t.Helper()
	e.equal("the spec of "+h.String(), now.Object["spec"], h.left.Object["spec"])
	e.equal("the external name of "+h.String(), meta.GetExternalName(now), meta.GetExternalName(h.left))
	e.equal("the finalizers of "+h.String(), now.GetFinalizers(), h.left.GetFinalizers())
	e.equal("the ID of "+h.String(), now.AtProvider()["id"], h.left.AtProvider()["id"])
	e.equal("the tenure of "+h.String(), now.GetCondition(ownership.TypeOwnership).Reason, "Owned")
	usage := h.usage()
	must(e.t, e.Client.Get(e.t.Context(), client.ObjectKeyFromObject(usage), usage))
	e.equal("the generation of the usage of "+h.String(), usage.GetGeneration(), 1)
	secret := e.secret(h.secretName())
	if !maps.Equal(secret, h.secret) {
		e.t.Errorf("the Secret of %s changed: its keys were %q and are %q", h, slices.Sorted(maps.Keys(h.secret)), slices.Sorted(maps.Keys(secret)))
	}
	for _, key := range h.connection {
		if secret[key] == "" {
			e.t.Errorf("the Secret of %s has no %s", h, key)
		}
	}
}
