package compat

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/crossplane/upjet/v2/pkg/types/name"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

type props = extv1.JSONSchemaProps

func TestKindsHaveTheReferencesNames(t *testing.T) {
	t.Parallel()
	eachGroup(t, compareNames)
}

func compareNames(t *testing.T, _ string, kinds []referenceKind) {
	t.Helper()
	for _, want := range kinds {
		e, ok := entryOf(want.resource)
		if !ok {
			t.Errorf("%s does not ship", want.resource)
			continue
		}
		var versions []string
		for _, v := range readCRD(t, e, false).Spec.Versions {
			versions = append(versions, v.Name)
		}
		got := referenceKind{e.Resource, groupOf(e), e.Name, e.Plural, strings.Join(versions, ","), want.externalName}
		identity := declaration(e.Resource).Identity
		if byID := identity.Naming == declare.ByID && identity.Short == nil; byID != (want.externalName == "full ID") {
			got.externalName = fmt.Sprintf("full ID: %t", byID)
		}
		if got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestFieldsHaveTheReferencesShapes(t *testing.T) {
	t.Parallel()
	eachGroup(t, compareFields)
}

func compareFields(t *testing.T, group string, kinds []referenceKind) {
	t.Helper()
	rows := apiTable(t, group)
	for _, k := range kinds {
		e, ok := entryOf(k.resource)
		if !ok {
			continue
		}
		for _, namespaced := range []bool{true, false} {
			versions := readCRD(t, e, namespaced).Spec.Versions
			api := newAPI(versions[len(versions)-1].Schema.OpenAPIV3Schema, e.Resource)
			var faults []string
			for _, row := range rows {
				if row[0] == k.name {
					faults = append(faults, api.compare(row[1], row[2], row[3], strings.Split(row[4], ","))...)
				}
			}
			for _, path := range slices.Sorted(maps.Keys(api.demanded)) {
				faults = append(faults, path+": is required, but the reference does not have it")
			}
			if len(faults) > 0 {
				t.Errorf("%s (%s):\n%s", e.GVK(namespaced).GroupKind(), e.Resource, strings.Join(faults, "\n"))
				break
			}
		}
	}
}

// An api is one of our schemas in the terms of the reference's tables.
type api struct {
	fields  map[string]props
	targets map[string]string
	// demanded holds the required fields that no row has accounted for yet.
	demanded map[string]bool
}

func newAPI(root *props, resource string) *api {
	a := &api{fields: map[string]props{}, targets: map[string]string{}, demanded: map[string]bool{}}
	a.add("", root.Properties["spec"])
	a.add("", root.Properties["status"])
	for _, rule := range root.Properties["spec"].XValidations {
		a.demanded[strings.TrimPrefix(strings.Fields(rule.Message)[0], "spec.")] = true
	}
	for path, f := range declaration(resource).Fields {
		if f.Ref == nil {
			continue
		}
		target, ships := entryOf(f.Ref.Resource)
		if !ships {
			target = kind.Entry{Member: f.Ref.Member, Name: f.Ref.Kind}
		}
		at := "forProvider"
		for segment := range strings.SplitSeq(path, ".") {
			at += "." + name.NewFromSnake(segment).LowerCamelComputed
		}
		a.targets[at] = fmt.Sprintf("%s/%s:%s", strings.TrimPrefix(groupOf(target), entra), target.Name, f.Ref.Reads)
	}
	return a
}

var declarations = sync.OnceValue(catalog.Declarations)

func declaration(resource string) declare.Declaration {
	all := declarations()
	return all[slices.IndexFunc(all, func(d declare.Declaration) bool { return d.Resource == resource })]
}

func (a *api) add(prefix string, p props) {
	for field, child := range p.Properties {
		a.fields[prefix+field] = child
		if child.Items != nil {
			a.add(prefix+field+"[].", *child.Items.Schema)
		}
		a.add(prefix+field+".", child)
	}
}

func (a *api) compare(path, typ, target string, notes []string) (faults []string) {
	expect := func(what string, got, want any) {
		if got != want {
			faults = append(faults, fmt.Sprintf("%s: %s is %v, want %v", path, what, got, want))
		}
	}
	p, ok := a.fields[path]
	if !ok {
		// A status that the reference gave a Secret reference never held a value.
		if typ == "secretRef" && strings.HasPrefix(path, "atProvider.") {
			return nil
		}
		return []string{fmt.Sprintf("%s: is missing (%s %s)", path, typ, strings.Join(notes, ","))}
	}
	expect("type", typeOf(path, p), typ)
	inner, isArgument := strings.CutPrefix(path, "forProvider.")
	if !isArgument {
		return faults
	}
	expect("set", p.XListType != nil && *p.XListType == "set", slices.Contains(notes, "set"))
	expect("keyed", slices.Equal(p.XListMapKeys, []string{"index"}), slices.Contains(notes, "keyed:index"))
	_, inInit := a.fields["initProvider."+inner]
	expect("in initProvider", inInit, !slices.Contains(notes, "no-init"))
	// The configuration gives a tenant that the reference demands.
	defaulted := inner == "tenantId" && strings.Contains(p.Description, "the configuration's tenant")
	expect("required", a.demanded[path], !defaulted && (slices.Contains(notes, "required-to-write") || slices.Contains(notes, "required")))
	delete(a.demanded, path)
	if target != "" {
		// The reference builds a container's URL itself, which azurerm now reports.
		expect("target", a.targets[strings.ReplaceAll(path, "[]", "")], strings.Replace(target, "Container:container-endpoint", "Container:url", 1))
	}
	return faults
}

func typeOf(path string, p props) string {
	item := p
	if p.Items != nil {
		item = *p.Items.Schema
	}
	switch {
	case strings.HasSuffix(path, "SecretRef"):
		return "secretRef"
	case item.Properties["matchLabels"].Type != "" && item.Properties["policy"].Type != "":
		return "selector"
	case item.Properties["fieldPath"].Type != "" && item.Properties["policy"].Type != "":
		return "ref"
	case p.Items != nil:
		return "[]" + typeOf("", item)
	case p.AdditionalProperties != nil:
		return "map"
	}
	return p.Type
}
