package xpazure

import (
	"context"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/internal/model/values"
)

func container(name, metadata, spec string) string {
	return "apiVersion: storage.azure.m.upbound.io/v1beta1\nkind: Container\nmetadata: {name: " + name + ", " + metadata + "}\n" +
		"spec: {$CONFIG, forProvider: {storageAccountIdRef: {name: $NAME}}, " + spec + "}\n"
}

// byName returns each object's action, with a "!" if it destroys data.
func (r planReport) byName() map[string]string {
	actions := map[string]string{}
	for _, item := range r.Items {
		if item.Action != "none" || item.Message != "" || item.Destroys {
			actions[item.Object.Kind+" "+item.Object.Name] = item.Action + map[bool]string{true: "!"}[item.Destroys]
		}
	}
	return actions
}

func (s *site) remove(text string) {
	s.t.Helper()
	for _, o := range s.parse(text) {
		must(s.t, box.Client.Delete(s.t.Context(), o))
	}
}

func TestAPlanShowsWhatAPruneDeletes(t *testing.T) {
	s := newSite(t)
	const label = "labels: {app: $NAME}"
	kept := documents(group, storage("location: westeurope"))
	data := container("data", label, "")
	others := documents(
		container("orphan", label, "managementPolicies: [Observe, Create, Update]"),
		container("guarded", label+", annotations: {azure.upbound.io/deletion-protection: 'true'}", ""),
		container("unpruned", label+", annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}", ""),
	)
	all := documents(kept, data, others)
	s.apply(all)
	s.settle(all)
	base := s.write("base.yaml", s.expand(documents(all, container("never-applied", "", ""))))

	want := map[string]string{"Container data": "delete!", "Container orphan": "none", "Container guarded": "block"}
	plan := s.plan(2, kept, "--base", base)
	equal(t, "against the base", plan.byName(), want)
	equal(t, "against a selector", s.plan(3, kept, "-l", "app=$NAME", "--fail-on-destroy").byName(), want)
	s.plan(0, all, "--base", base, "-l", "app=$NAME", "--fail-on-destroy")
	s.xpazure(2, kept, "plan", "-n", s.name, "-f", "-", "--base", base).
		has("- Container "+s.name+"/data will be deleted", "DESTROYS DATA", "is marked kustomize.toolkit.fluxcd.io/prune: disabled", "1 to delete, 1 blocked")
	s.xpazure(2, kept, "plan", "-n", s.name, "-f", "-", "--base", base, "-o", "markdown").has("> [!CAUTION]", "```diff\n- Container "+s.name+"/data will be deleted")
	s.xpazure(0, kept, "plan", "-n", s.name, "-f", "-", "-l", "app=typo").has("matches no managed resource")

	// A rename hands the resource over, and a protected child holds its parent.
	renamed := documents(kept, container("renamed", "annotations: {crossplane.io/external-name: data}", ""), others)
	equal(t, "a rename", s.plan(0, renamed, "--base", base, "--fail-on-destroy").byName(), map[string]string{})
	equal(t, "the parent", s.plan(2, group, "--base", base).byName()["Account "+s.name], "block")

	// The namespace takes all with it, and an empty pipe shows that but fails.
	namespace := s.write("namespace.yaml", s.expand("{apiVersion: v1, kind: Namespace, metadata: {name: $NAME}}"))
	equal(t, "the namespace", s.plan(2, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}", "--base", namespace).byName()["Container unpruned"], "delete!")
	s.xpazure(1, "", "plan", "-n", s.name, "-f", "-", "--base", base).has("will be deleted", "the manifests hold no object")

	s.fulfils(plan, func() {
		s.remove(documents(data, container("orphan", "", ""), container("guarded", "", "")))
		s.await(container("guarded", "", ""), "DeletionProtected")
		s.awaitGone(documents(data, container("orphan", "", "")))
	})
}

func TestWithoutAClusterTheBaseIsWhatWasApplied(t *testing.T) {
	s := newSite(t)
	before := documents(group, storage("location: westeurope, tags: {a: '1', b: '2'}"), container("data", "", ""))
	s.apply(before)
	s.settle(before)
	s.env = box.Azure.Env()
	args := []string{"--credentials", "azure.json", "--metadata-host", box.Azure.Host(), "--base", s.write("base.yaml", s.expand(documents(before, container("never-applied", "", ""))))}

	s.plan(0, before, args...)
	plan := s.plan(2, documents(group, storage("location: westeurope, accessTier: Cool, tags: {a: '1'}")), args...)
	equal(t, "the plan", plan.byName(), map[string]string{"Account " + s.name: "update", "Container data": "delete!"})
	equal(t, "the changes", plan.changes(), []string{`Account accessTier: "Hot" -> "Cool"`, `Account tags.b: "2" -> null`})
	others := s.write("others.yaml", documents(
		"{apiVersion: example.org/v1, kind: Bucket, metadata: {name: shop}}\n",
		"{apiVersion: apiextensions.crossplane.io/v2, kind: CompositeResourceDefinition, metadata: {name: buckets}}\n",
		"{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}\n",
	))
	equal(t, "what may hold resources", s.plan(2, before, append(args, "--base", others)...).byName(),
		map[string]string{"Bucket shop": "unknown", "CompositeResourceDefinition buckets": "unknown!"})
	s.xpazure(1, before, "plan", "-f", "-", "--credentials", "azure.json", "-l", "a=b").has("a selector needs a cluster")
}

func TestAPlanOfNothingFails(t *testing.T) {
	s := newSite(t)
	s.xpazure(1, "", "plan", "-f", "-").has("the manifests hold no object").lacks("No changes")
	s.xpazure(1, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}", "plan", "-f", "-").has("nothing was planned").lacks("No changes")
	s.xpazure(1, "", "plan", "-n", s.name).has("nothing was planned")
	s.xpazure(1, group, "plan", "-f", "-", "--base", s.write("empty.yaml", "# Nothing.\n")).has("the base holds no object")
	s.xpazure(1, group, "plan", "-f", "-", "-l", " ").has("would match every object")
	s.xpazure(1, "", "plan", "-l", "a=b").has("needs manifests")
}

const buckets = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: buckets.$NAME.example.org}
spec:
  group: $NAME.example.org
  scope: Namespaced
  names: {kind: Bucket, plural: buckets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
`

// composed writes a composed object as crossplane render does.
func composed(composite, apiVersion, kind, resource, forProvider string) string {
	return "apiVersion: " + apiVersion + "/v1beta1\nkind: " + kind + "\nmetadata:\n  generateName: " + composite + "-\n" +
		"  annotations: {crossplane.io/composition-resource-name: " + resource + "}\n  labels: {crossplane.io/composite: " + composite + "}\n" +
		"  ownerReferences: [{apiVersion: $NAME.example.org/v1, kind: Bucket, name: " + composite + ", uid: '', controller: true}]\n" +
		"spec: {$CONFIG, forProvider: {" + forProvider + "}}\n"
}

func TestAPlanTakesARender(t *testing.T) {
	s := newSite(t)
	composite := func(name, spec string) string {
		return "{apiVersion: $NAME.example.org/v1, kind: Bucket, metadata: {name: " + name + ", labels: {app: $NAME}}, spec: {" + spec + "}}\n"
	}
	groupOf := func(name string) string {
		return composed(name, "azure.m.upbound.io", "ResourceGroup", "group", "location: westeurope")
	}
	accountOf := func(name, more string) string {
		return composed(name, "storage.azure.m.upbound.io", "Account", "account",
			"location: westeurope, accountTier: Standard, accountReplicationType: LRS, resourceGroupNameSelector: {matchControllerRef: true}, "+more)
	}
	render := func(name string) string { return documents(composite(name, ""), groupOf(name), accountOf(name, "")) }

	s.xpazure(2, documents(render("shop"), render("mall")), "plan", "-n", s.name, "-f", "-").has("Plan: 4 to create, 0 to update.",
		"resourceGroupName = (unknown until Crossplane names shop-[group])", "resourceGroupName = (unknown until Crossplane names mall-[group])")

	// Only the cluster knows the names.
	offline := []string{"--no-cluster", "--credentials", "azure.json", "--base", s.write("render.yaml", s.expand(render("shop")))}
	equal(t, "with no cluster", s.plan(2, documents(composite("shop", ""), groupOf("shop")), offline...).byName(),
		map[string]string{"ResourceGroup shop-[group]": "unknown", "Account shop-[account]": "unknown!"})

	// Crossplane composes it, under names of its own.
	s.apply(buckets)
	s.awaitKind(composite("shop", ""))
	s.apply(composite("shop", `crossplane: {resourceRefs: [{apiVersion: azure.m.upbound.io/v1beta1, kind: ResourceGroup, name: g$NAME},
	  {apiVersion: storage.azure.m.upbound.io/v1beta1, kind: Account, name: $NAME}]}`))
	xr := s.parse(composite("shop", ""))[0]
	s.get(xr)
	named := func(text, name string) string {
		return strings.NewReplacer("generateName: shop-", "name: "+name, "uid: ''", "uid: "+string(xr.GetUID())).Replace(text)
	}
	live := documents(named(groupOf("shop"), "g$NAME"), named(accountOf("shop", ""), "$NAME"))
	s.apply(live)
	s.settle(live)

	s.plan(0, render("shop"))
	equal(t, "an edit", s.plan(2, documents(groupOf("shop"), accountOf("shop", "accessTier: Cool"))).changes(), []string{`Account accessTier: "Hot" -> "Cool"`})
	another := strings.Replace(accountOf("shop", ""), "name: account", "name: second", 1)
	plan := s.plan(2, documents(composite("shop", ""), groupOf("shop"), another))
	equal(t, "a renamed resource", plan.byName(), map[string]string{"Account shop-[second]": "create", "Account " + s.name: "delete!"})
	if want := s.expand(`Account resourceGroupName: null -> "g$NAME"`); !strings.Contains(values.Format(plan.changes()), strings.Trim(values.Format(want), `"`)) {
		t.Errorf("the plan lacks %s: %q", want, plan.changes())
	}

	gone := map[string]string{"ResourceGroup g" + s.name: "delete!", "Account " + s.name: "delete!"}
	equal(t, "without the composite", s.plan(2, composite("mall", ""), "--base", s.write("base.yaml", s.expand(composite("shop", "")))).byName(), gone)
	equal(t, "by its labels", s.plan(2, composite("mall", ""), "-l", "app=$NAME").byName(), gone)
	s.xpazure(1, composite("shop", ""), "plan", "-n", s.name, "-f", "-", "-l", "app=$NAME").has("crossplane render").lacks("deleted")
}

func (s *site) get(o *unstructured.Unstructured) {
	s.t.Helper()
	must(s.t, box.Client.Get(s.t.Context(), client.ObjectKeyFromObject(o), o))
}

func (s *site) awaitGone(text string) {
	s.t.Helper()
	for _, o := range s.parse(text) {
		must(s.t, wait.PollUntilContextTimeout(s.t.Context(), 200*time.Millisecond, patience, true, func(ctx context.Context) (bool, error) {
			err := box.Client.Get(ctx, client.ObjectKeyFromObject(o), o)
			return err != nil, client.IgnoreNotFound(err)
		}))
	}
}

// awaitKind waits until the API server serves a manifest's kind.
func (s *site) awaitKind(text string) {
	s.t.Helper()
	var o unstructured.Unstructured
	must(s.t, yaml.Unmarshal([]byte(s.expand(text)), &o))
	must(s.t, wait.PollUntilContextTimeout(s.t.Context(), 200*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		_, err := box.Client.IsObjectNamespaced(&o)
		return err == nil, nil
	}))
}

func TestARotationIsARebuild(t *testing.T) {
	s := newSite(t)
	first := documents(group, aks("vmSize: Standard_D2s_v5", ""))
	s.apply(first)
	s.settle(first)
	resized := aks("vmSize: Standard_D4s_v5, temporaryNameForRotation: spare", "")
	equal(t, "the plan", s.plan(3, resized, "--fail-on-destroy").byName(), map[string]string{"KubernetesCluster k": "rebuild!"})
	s.xpazure(2, resized, "plan", "-n", s.name, "-f", "-").has("will have its nodes rebuilt", "1 to rebuild").lacks("in place")
	equal(t, "a tag", s.plan(2, aks("vmSize: Standard_D2s_v5", "tags: {a: b}"), "--fail-on-destroy").byName(), map[string]string{"KubernetesCluster k": "update"})
}

func aks(pool, more string) string {
	return object("containerservice", "KubernetesCluster", "k", `{$CONFIG, writeConnectionSecretToRef: {name: kubeconfig}, forProvider: {location: westeurope, resourceGroupNameRef: {name: $NAME},
	  dnsPrefix: k, identity: {type: SystemAssigned}, defaultNodePool: {name: system, nodeCount: 1, `+pool+"}, "+more+"}}")
}
