package xpazure

import (
	"fmt"
	"testing"
)

// rendered writes a composed object as `crossplane render` prints it.
func rendered(service, kind, resource, annotations, spec string) string {
	return fmt.Sprintf(`apiVersion: %s.azure.m.upbound.io/v1beta1
kind: %s
metadata:
  generateName: orders-
  namespace: team
  annotations: {crossplane.io/composition-resource-name: %s, %s}
  labels: {crossplane.io/composite: orders}
  ownerReferences: [{apiVersion: example.org/v1, kind: Store, name: orders, uid: "", controller: true, blockOwnerDeletion: true}]
spec: %s
`, service, kind, resource, annotations, spec)
}

func TestCheckTakesWhatRenderPrints(t *testing.T) {
	t.Parallel()
	store := func(resource, annotations, more string) string {
		return rendered("storage", "Account", resource, annotations, "{forProvider: {"+soundAccount+", resourceGroupName: g, "+more+"}}")
	}
	sh := newShell(t)
	sh.piping("---\n"+documents(
		"apiVersion: example.org/v1\nkind: Store\nmetadata: {name: orders, namespace: team}\nstatus: {conditions: [{type: Ready, status: \"False\"}]}\n",
		store("hot", "", ""), store("cold", "", ""),
		"apiVersion: render.crossplane.io/v1beta1\nkind: Result\nmessage: done\nseverity: SEVERITY_NORMAL\nstep: one\n",
		"apiVersion: render.crossplane.io/v1beta1\nkind: Context\nfields: {a: b}\n",
	)).run(0, "check", "--strict", "-f", "-").has("Checked 2 objects: no findings.")

	const named = "crossplane.io/external-name: orders"
	sh.piping(documents(store("hot", named, "accessTier: Tepid"), store("cold", named, ""))).run(1, "check", "-f", "-").
		has(":9: error: Account (hot): spec.forProvider.accessTier", "warning: Account (cold): metadata: Account (hot) at <stdin>:1 stands for the same resource")

	sh.piping(account("owned, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: c}]", "")).run(1, "check", "-f", "-").has("uid")
}
