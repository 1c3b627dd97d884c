package references_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/controller/references"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
)

func TestResolveWithoutAUsualKindOrValue(t *testing.T) {
	k := referrer()
	k.Fields.Find("note").Ref = &declare.Reference{Reads: declare.ReadID}
	k.Fields.Find("dns_name").Ref.Reads = declare.ReadPath
	for spec, want := range map[string]string{
		`noteRef: {name: b}`:                "give kind too",
		`noteSelector: {}`:                  "give kind too",
		`noteRef: {name: b, kind: Account}`: "note:/b",
		`noteRef: {name: a, kind: Account}`: "give apiVersion too",
		`noteRef: {name: a, kind: Acount}`:  `no kind named "Acount"`,
		`dnsNameRef: {name: a}`:             "give fieldPath too",
		`dnsNameRef: {name: a, fieldPath: status.atProvider.identity.principalId}`:        "dnsName:p",
		`dnsNameRef: {name: a, namespace: other, fieldPath: status.atProvider.fieldPath}`: "another namespace",
	} {
		o := managed.Object{Unstructured: &unstructured.Unstructured{Object: parse(t, `{apiVersion: things.azure.m.upbound.io/v1beta1, kind: Thing, metadata: {namespace: team}}`)}}
		values.Set(o.Object, "spec.forProvider", parse(t, spec))
		_, err := references.Resolve(t.Context(), references.Request{Kind: k, Object: o, Reader: cluster(t)})
		if got := fmt.Sprint(o.ForProvider(), err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %q", spec, got, want)
		}
	}
}
