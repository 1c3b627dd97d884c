package crd_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
)

// at returns the schema at a dotted path, which is empty if there is none.
func at(version extv1.CustomResourceDefinitionVersion, path string) extv1.JSONSchemaProps {
	p := *version.Schema.OpenAPIV3Schema
	for step := range strings.SplitSeq(path, ".") {
		p = p.Properties[step]
	}
	return p
}

func sample(schemas kindtest.Schema) *kind.Kind {
	k := schemas.Sample(declare.OutsideRef("note", "storage", "Account"), declare.Renamed("old_ratio", "ratio"), declare.KeyedByIndex("rule"), declare.Sensitive("dns_name"))
	k.TwoVersions = true
	return k
}

func TestEveryVersionIsStructural(t *testing.T) {
	kindtest.WithAndWithoutFacts(t, func(t *testing.T, schemas kindtest.Schema) {
		for namespaced, want := range map[bool]string{true: "things.things.azure.m.upbound.io Namespaced 1", false: "things.things.azure.upbound.io Cluster 2"} {
			definition := crd.For(sample(schemas), namespaced)
			if got := fmt.Sprint(definition.Name, " ", definition.Spec.Scope, " ", len(definition.Spec.Versions)); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			for _, version := range definition.Spec.Versions {
				var props apiextensions.JSONSchemaProps
				if err := extv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &props, nil); err != nil {
					t.Fatal(err)
				}
				s, err := structural.NewStructural(&props)
				if err != nil {
					t.Fatal(err)
				}
				if faults := structural.ValidateStructural(nil, s); len(faults) > 0 {
					t.Errorf("%s in %s: %v", definition.Name, version.Name, faults)
				}
			}
		}
	})
}

func TestFieldsGetTheirShapes(t *testing.T) {
	kindtest.WithAndWithoutFacts(t, func(t *testing.T, schemas kindtest.Schema) {
		k := sample(schemas)
		cluster := crd.For(k, false).Spec.Versions
		versions := map[string]extv1.CustomResourceDefinitionVersion{"namespaced": crd.For(k, true).Spec.Versions[0], "lists": cluster[0], "cluster": cluster[1]}
		for reason, tc := range map[string]struct{ version, path, want string }{
			"a whole number is a number":               {"namespaced", "spec.forProvider.nodeCount", "number"},
			"a set merges by value":                    {"namespaced", "spec.forProvider.zones", "array set"},
			"but not in the status":                    {"namespaced", "status.atProvider.zones", "array"},
			"a keyed list merges by its index":         {"namespaced", "spec.forProvider.rule", "array map"},
			"a single block is an object":              {"cluster", "spec.forProvider.network", "object"},
			"but a list in the earlier version":        {"lists", "spec.forProvider.network", "array"},
			"the name is the external name":            {"namespaced", "spec.forProvider.name", ""},
			"an attribute is no argument":              {"namespaced", "spec.forProvider.endpoint", ""},
			"what is in the ID is not in initProvider": {"namespaced", "spec.initProvider.resourceGroupName", ""},
			"a secret is no text in the spec":          {"namespaced", "spec.forProvider.password", ""},
			"it comes from a Secret":                   {"namespaced", "spec.forProvider.passwordSecretRef.key", "string"},
			"of the object's own namespace":            {"namespaced", "spec.forProvider.passwordSecretRef.namespace", ""},
			"or of any in the cluster scope":           {"cluster", "spec.forProvider.passwordSecretRef.namespace", "string"},
			"and stays out of the status":              {"namespaced", "status.atProvider.primaryKey", ""},
			"a declared credential gets a twin":        {"namespaced", "spec.forProvider.dnsNameSecretRef", "object"},
			"a reference":                              {"namespaced", "spec.forProvider.noteRef.name", "string"},
			"and its selector":                         {"namespaced", "spec.initProvider.noteSelector.matchLabels", "object"},
			"a former field has its successor's type":  {"namespaced", "spec.forProvider.oldRatio", "number"},
			"the cluster scope has a deletion policy":  {"cluster", "spec.deletionPolicy", "string"},
			"the namespaced one does not":              {"namespaced", "spec.deletionPolicy", ""},
		} {
			p := at(versions[tc.version], tc.path)
			if p.XListType != nil {
				p.Type += " " + *p.XListType
			}
			if p.Type != tc.want {
				t.Errorf("%s: %s is %q, want %q", reason, tc.path, p.Type, tc.want)
			}
		}
	})
}

func TestOnlyAnObjectThatWritesNeedsRequiredFields(t *testing.T) {
	spec := at(crd.For(kindtest.Sample(), true).Spec.Versions[0], "spec")
	rules := fmt.Sprint(spec.XValidations)
	if len(spec.Properties["forProvider"].Required) > 0 || !strings.Contains(rules, "forProvider.location") || !strings.Contains(rules, "managementPolicies") || strings.Contains(rules, "tier") {
		t.Errorf("got the required fields %q and the rules %s", spec.Properties["forProvider"].Required, rules)
	}
}

func TestDescriptionsTellOnlyWhatIsKnown(t *testing.T) {
	for path, want := range map[string][2]string{
		"tier":       {`Optional. One of "Cool", "Hot". A new resource defaults to "Hot".`, "Optional."},
		"location":   {"Required. Can't change once the resource exists.", "Required."},
		"dns_prefix": {"Optional. Conflicts with dnsName.", "Optional."},
		"node_count": {"Optional. Azure owns it while autoScaling is true.", "Optional. Azure owns it while autoScaling is true."},
	} {
		for i, k := range []*kind.Kind{kindtest.Sample(), kindtest.Schema{NoFacts: true}.Sample()} {
			if got := crd.Describe(k, k.Fields.Find(path)); got != want[i] {
				t.Errorf("%s: got %q, want %q", path, got, want[i])
			}
		}
	}
}
