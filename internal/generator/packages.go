package generator

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

var scopes = []bool{false, true}

// configurationCRDs come from the ProviderConfig types, by way of controller-tools.
var configurationCRDs = []string{
	crd.FileName(family.Group(family.Root, false), "providerconfigs"),
	crd.FileName(family.Group(family.Root, false), "providerconfigusages"),
	crd.FileName(family.Group(family.Root, true), "clusterproviderconfigs"),
	crd.FileName(family.Group(family.Root, true), "providerconfigs"),
	crd.FileName(family.Group(family.Root, true), "providerconfigusages"),
}

func (r *run) writeCatalog() error {
	return r.renderGo("internal/catalog/zz_entries.go", "catalog.go.tmpl", struct {
		Members []member
		Derived map[string]declare.Derived
	}{r.members, r.derived})
}

func (r *run) writeCRDs() error {
	for _, m := range r.members {
		for _, k := range m.Kinds {
			for _, namespaced := range scopes {
				definition := crd.For(k, namespaced)
				fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(definition)
				if err != nil {
					return fmt.Errorf("%s: %w", definition.Name, err)
				}
				delete(fields, "status")
				text, err := yaml.Marshal(fields)
				if err != nil {
					return fmt.Errorf("%s: %w", definition.Name, err)
				}
				r.files[path.Join(family.CRDDir, crd.FileName(definition.Spec.Group, k.Plural))] = append([]byte("# "+notice+"\n"), text...)
			}
		}
	}
	return nil
}

func (r *run) writeMains() error {
	for _, m := range r.members {
		data := struct {
			Name                string
			Resources, Services []string
		}{Name: m.Name}
		for _, k := range m.Kinds {
			for _, resource := range kind.Uses(k.Declared) {
				data.Resources = append(data.Resources, resource)
				data.Services = append(data.Services, r.Services[resource])
			}
		}
		slices.Sort(data.Services)
		data.Services = slices.Compact(data.Services)
		if err := r.renderGo(path.Join("internal/azurerm/members", m.Name, "zz_resources.go"), "resources.go.tmpl", data); err != nil {
			return err
		}
		if err := r.renderGo(path.Join("cmd/provider", m.Name, "zz_main.go"), "main.go.tmpl", data); err != nil {
			return err
		}
	}
	return r.renderGo("internal/azurerm/members/zz_all.go", "all.go.tmpl", r.members)
}

func (r *run) writeMemberList() error {
	var list []family.Member
	for _, m := range r.members {
		entry := family.Member{Name: m.Name, Package: family.Package(m.Name), Main: "./cmd/provider/" + m.Name}
		if m.Name == family.Root {
			entry.CRDs = slices.Clone(configurationCRDs)
		}
		for _, k := range m.Kinds {
			entry.Kinds = append(entry.Kinds, k.Name)
			for _, namespaced := range scopes {
				entry.CRDs = append(entry.CRDs, crd.FileName(k.GVK(namespaced).Group, k.Plural))
			}
		}
		slices.Sort(entry.CRDs)
		list = append(list, entry)
	}
	text, err := json.MarshalIndent(list, "", "  ")
	if err != nil {
		return fmt.Errorf("%s: %w", family.ListFile, err)
	}
	r.files[family.ListFile] = append(text, '\n')
	return nil
}
