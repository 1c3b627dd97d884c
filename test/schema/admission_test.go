package schema

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/conversion"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/spec"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

func (r *rig) kindOf(resource string) *kind.Kind {
	if i := slices.IndexFunc(r.kinds, func(k *kind.Kind) bool { return k.Resource == resource }); i >= 0 {
		return r.kinds[i]
	}
	return nil
}

// patched returns a copy of an object after a merge patch in YAML.
func patched(t *testing.T, o managed.Object, members string) managed.Object {
	t.Helper()
	text, err := yaml.YAMLToJSON([]byte("{" + members + "}"))
	must(t, err)
	var patch map[string]any
	must(t, json.Unmarshal(text, &patch))
	var merge func(into, from map[string]any)
	merge = func(into, from map[string]any) {
		for name, v := range from {
			inner, isBlock := v.(map[string]any)
			had, hadBlock := into[name].(map[string]any)
			switch {
			case v == nil:
				delete(into, name)
			case isBlock && hadBlock:
				merge(had, inner)
			default:
				into[name] = v
			}
		}
	}
	next := o.Copy()
	merge(next.Object, patch)
	return next
}

func TestWhatAPolicySays(t *testing.T) {
	t.Parallel()
	const (
		vault, account, pool = "azurerm_key_vault", "azurerm_storage_account", "azurerm_kubernetes_cluster_node_pool"
		gold, moved          = "spec: {forProvider: {skuName: gold}}", "spec: {forProvider: {location: northeurope}}"
		unknown              = "spec.forProvider.skuName must be one of: premium, standard. Correct it. " +
			"If the resource exists and has this value, name skuName in the annotation azure.upbound.io/as-found."
		changed = `spec.forProvider.location cannot change from "westeurope": Azure would have to replace the resource. ` +
			`Restore the value, or have it deleted and created anew: set the annotation azure.upbound.io/allow-replacement to "true".`
	)
	annotated := func(members string) string { return ", metadata: {annotations: {" + members + "}}" }
	r := theRig(t)
	for reason, c := range map[string]struct {
		resource string
		// exists makes the write an update of an object that is in order. Has is a patch of it before that, and stored one after.
		exists            bool
		has, stored, sent string
		// want is a part of the one refusal, or "" for none.
		want string
	}{
		"a new object's unknown value":     {resource: vault, sent: gold, want: unknown},
		"another letter case":              {resource: vault, sent: "spec: {forProvider: {skuName: Premium}}"},
		"an empty text":                    {resource: account, sent: `spec: {forProvider: {accessTier: ""}}`},
		"a former value":                   {resource: account, sent: "spec: {forProvider: {minTlsVersion: TLS1_0}}"},
		"which no message offers":          {resource: account, sent: "spec: {forProvider: {minTlsVersion: TLS9}}", want: "one of: TLS1_2"},
		"in a list in a list's item":       {resource: account, sent: "spec: {forProvider: {blobProperties: {corsRule: [{}, {allowedMethods: [GET, FETCH]}]}}}", want: "corsRule.allowedMethods must"},
		"two at once":                      {resource: account, sent: "spec: {forProvider: {accessTier: a, accountKind: b}}", want: "Also refused: accountKind."},
		"a number":                         {resource: "azurerm_application_insights", sent: "spec: {forProvider: {retentionInDays: 91}}", want: "one of: 30, 60, 90"},
		"in initProvider":                  {resource: vault, sent: "spec: {forProvider: {skuName: null}, initProvider: {skuName: gold}}", want: "spec.initProvider.skuName must"},
		"which forProvider overrides":      {resource: vault, sent: "spec: {initProvider: {skuName: gold}}"},
		"a resource that may exist":        {resource: vault, sent: gold + annotated("crossplane.io/external-name: old")},
		"one that is to be adopted":        {resource: vault, sent: gold + annotated("azure.upbound.io/adopt: Always")},
		"a value that an import has found": {resource: vault, sent: gold + annotated(`azure.upbound.io/as-found: "location, skuName"`)},
		"an observer":                      {resource: vault, sent: "spec: {managementPolicies: [Observe], forProvider: {skuName: gold}}"},
		"a paused object":                  {resource: vault, sent: gold + annotated(`crossplane.io/paused: "true"`)},
		"another edit of a stored mistake": {resource: vault, stored: gold, sent: "spec: {forProvider: {tags: {a: b}}}"},
		"a move before the create":         {resource: vault, stored: "spec: {}", sent: moved},

		"an edit to an unknown value": {resource: vault, exists: true, sent: gold, want: unknown},
		"one that Azure has":          {resource: vault, exists: true, stored: "status: {atProvider: {skuName: gold}}", sent: gold},
		"a move":                      {resource: vault, exists: true, sent: moved, want: changed},
		"another spelling":            {resource: vault, exists: true, sent: "spec: {forProvider: {location: West Europe}}"},
		"a removal":                   {resource: vault, exists: true, sent: "spec: {forProvider: {location: null}}"},
		"a move to where Azure is":    {resource: vault, exists: true, stored: "status: {atProvider: {location: northeurope}}", sent: moved},
		"a field that was unset":      {resource: vault, exists: true, stored: "spec: {forProvider: {location: null}}", sent: moved, want: changed},
		"with replacement":            {resource: vault, exists: true, sent: moved + annotated(`azure.upbound.io/allow-replacement: "True"`)},
		"without":                     {resource: vault, exists: true, sent: moved + annotated(`azure.upbound.io/allow-replacement: "false"`), want: changed},
		"a field that is ignored":     {resource: vault, exists: true, sent: moved + annotated(`azure.upbound.io/ignore-changes: "tags.a,location"`)},
		"another that is":             {resource: vault, exists: true, sent: moved + annotated(`azure.upbound.io/ignore-changes: skuName`), want: changed},
		"another resource":            {resource: vault, exists: true, sent: moved + annotated("crossplane.io/external-name: other")},
		"another configuration":       {resource: vault, exists: true, sent: "spec: {providerConfigRef: {name: other}, forProvider: {location: northeurope}}"},
		"a deleted object":            {resource: vault, exists: true, sent: moved + `, metadata: {deletionTimestamp: "2030-01-01T00:00:00Z"}`},
		"an edit that was not seen":   {resource: vault, exists: true, stored: "metadata: {generation: 2}", sent: moved},
		"another provider's object":   {resource: vault, exists: true, stored: "metadata: {annotations: {azure.upbound.io/record: null}}", sent: moved},
		"another group":               {resource: vault, exists: true, sent: "spec: {forProvider: {resourceGroupName: other}}", want: `resourceGroupName cannot change from "example"`},
		"which a reference gives":     {resource: vault, exists: true, sent: "spec: {forProvider: {resourceGroupName: other, resourceGroupNameRef: {name: other}}}"},
		"or a selector":               {resource: vault, exists: true, sent: "spec: {forProvider: {resourceGroupName: other, resourceGroupNameSelector: {}}}"},
		"a value that may be secret":  {resource: vault, exists: true, stored: `status: {atProvider: {location: "https://a?sig=b"}}`, sent: moved, want: "from what status.atProvider shows:"},
		"what replaces only at times": {resource: account, exists: true, sent: "spec: {forProvider: {accountReplicationType: ZRS}}"},
		"a pool's zones":              {resource: pool, exists: true, has: `spec: {forProvider: {zones: ["1", "2"]}}`, sent: `spec: {forProvider: {zones: ["1"]}}`, want: `from "1", "2": Azure would have to replace the resource. Restore the value, or set spec.forProvider.temporaryNameForRotation`},
		"in another order":            {resource: pool, exists: true, has: `spec: {forProvider: {zones: ["1", "2"]}}`, sent: `spec: {forProvider: {zones: ["2", "1"]}}`},
		"with a rotation":             {resource: pool, exists: true, has: `spec: {forProvider: {zones: ["1", "2"]}}`, sent: `spec: {forProvider: {zones: ["1"], temporaryNameForRotation: spare}}`},
	} {
		k := r.kindOf(c.resource)
		for _, v := range variantsOf(k) {
			o := patched(t, v.object(k.ToSpec(exampleOf(t, k))), c.has)
			if c.exists && !r.store(t, k, o, world{resource: createdFrom(k, spec.Part(k, o.ForProvider()))}) {
				t.Fatalf("%s: the object is not in order", reason)
			}
			var stored *managed.Object
			if o = patched(t, o, c.stored); c.exists || c.stored != "" {
				stored = &o
			}
			got := r.refusals(t, v, patched(t, o, c.sent), stored)
			if len(got) != min(len(c.want), 1) || !strings.Contains(strings.Join(got, ""), c.want) {
				t.Errorf("%s, in %s: got %q, want %q", reason, v.GVK(v.namespaced).Group+"/"+v.version, got, c.want)
			}
		}
	}
}

func TestAPolicyHasTheBudgetForAThousandItems(t *testing.T) {
	t.Parallel()
	r := theRig(t)
	for resource, c := range map[string]struct {
		list        string
		item, wrong values.Block
		exists      bool
	}{
		"azurerm_network_security_group": {"securityRule", values.Block{"access": "Allow", "direction": "Inbound", "protocol": "Tcp"}, values.Block{"access": "Maybe"}, false},
		"azurerm_route_table":            {"route", values.Block{"nextHopType": "Internet"}, values.Block{"nextHopType": "Moon"}, true},
	} {
		k, items := r.kindOf(resource), slices.Repeat([]any{c.item}, 1000)
		v := variantsOf(k)[0]
		o := v.object(k.ToSpec(exampleOf(t, k)))
		var stored *managed.Object
		if c.exists {
			r.store(t, k, o, world{resource: createdFrom(k, exampleOf(t, k))})
			o.ForProvider()[c.list], o.AtProvider()[c.list] = items, items
			stored = new(o.Copy())
		}
		o.ForProvider()[c.list] = append(items, c.wrong)
		if got := r.refusals(t, v, o, stored); len(got) != 1 {
			t.Errorf("%s: got %q, want one refusal", resource, got)
		}
	}
}

func TestPoliciesAdmitEveryExample(t *testing.T) {
	t.Parallel()
	r, checked := theRig(t), 0
	for _, u := range allExamples(t) {
		entry, namespaced, ours := catalog.Find(u.GroupVersionKind().GroupKind())
		k := r.kindOf(entry.Resource)
		if !ours || k == nil {
			continue
		}
		v, o := variant{k, namespaced, u.GroupVersionKind().Version}, managed.Object{Unstructured: u}
		conversion.To(k, u, k.GVK(namespaced).Version)
		// Without a name, and with every policy, the most rules apply.
		meta.RemoveAnnotations(o, meta.AnnotationKeyExternalName)
		values.Set(o.Object, "spec.managementPolicies", []any{"*"})
		if checked++; len(r.refusals(t, v, o, nil)) > 0 {
			t.Errorf("%s: %q", o.Title(), r.refusals(t, v, o, nil))
		}
	}
	if checked < len(r.kinds) {
		t.Errorf("only %d objects were checked", checked)
	}
}

func allExamples(t *testing.T) (all []*unstructured.Unstructured) {
	t.Helper()
	must(t, filepath.WalkDir(filepath.Join(repository, "examples"), func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".yaml" {
			return err
		}
		objects, err := manifest.Read(nil, name)
		all = append(all, manifest.Unstructured(objects)...)
		return err
	}))
	return all
}

// A server compiles a policy's expressions before it stores it. test/e2e has one at work.
func TestAServerTakesEveryPolicy(t *testing.T) {
	t.Parallel()
	objects, err := manifest.Read(nil, filepath.Join(repository, family.PolicyDir))
	must(t, err)
	cluster, err := sandbox.StartCluster(t.Context(), nil)
	must(t, err)
	defer func() { must(t, cluster.Close()) }()
	for _, o := range objects {
		must(t, cluster.Client.Create(t.Context(), o.Unstructured, client.DryRunAll, client.FieldValidation("Strict")))
	}
	if len(objects) < 200 {
		t.Errorf("only %d policies and bindings were checked", len(objects))
	}
}
