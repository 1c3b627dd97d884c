package generator

import (
	"encoding/json"
	"fmt"
	"path"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

var scopes = []bool{false, true}

// configurationCRDs come from the ProviderConfig types, by way of controller-tools.
var configurationCRDs = slices.Concat(configurationCRDsOf(family.Domain), configurationCRDsOf(family.EntraDomain))

func configurationCRDsOf(domain string) (files []string) {
	for _, of := range configuration.Kinds(domain) {
		for _, gvk := range []schema.GroupVersionKind{of.GVK(), of.UsageKind()} {
			files = append(files, crd.FileName(gvk.Group, strings.ToLower(gvk.Kind)+"s"))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(files)))
}

const (
	catalogDir = "config/catalog"
	// SchemasFile holds those of a member's plugin, in its folder of the catalog.
	SchemasFile = "zz_schemas.json"
)

// writeCatalog gives each member a package that imports only the folders of config/
// that declare its kinds. That is its own, unless the configurator has moved one. Of
// other members it names only the targets of its references, so their new kinds don't change it.
func (r *run) writeCatalog() error {
	for _, m := range r.members {
		data := struct {
			Name    string
			Plugged bool
			Folders []string
			Derived map[string]declare.Derived
			Index   map[string]kind.Entry
		}{Name: m.Name, Plugged: m.Plugged, Derived: map[string]declare.Derived{}, Index: map[string]kind.Entry{}}
		for _, k := range m.Kinds {
			data.Folders, data.Derived[k.Resource] = append(data.Folders, path.Dir(k.Declared.Source)), r.derived[k.Resource]
			data.Index[k.Resource] = k.Entry
			for f := range k.Fields.All() {
				if f.Ref != nil && f.Ref.Resource != "" {
					data.Index[f.Ref.Resource] = r.entries[f.Ref.Resource]
				}
			}
		}
		if m.Plugged {
			r.files[path.Join(catalogDir, m.Name, SchemasFile)] = r.Entra.Schemas
		}
		data.Folders = slices.Compact(slices.Sorted(slices.Values(data.Folders)))
		if err := r.renderGo(path.Join(catalogDir, m.Name, "zz_member.go"), "member.go.tmpl", data); err != nil {
			return err
		}
	}
	return r.renderGo(path.Join(catalogDir, "zz_members.go"), "catalog.go.tmpl", r.members)
}

func (r *run) writeCRDs() error {
	// They take most of the generator's time.
	var writers errgroup.Group
	var writing sync.Mutex
	writers.SetLimit(goruntime.GOMAXPROCS(0))
	for _, m := range r.members {
		for _, k := range m.Kinds {
			for _, namespaced := range scopes {
				writers.Go(func() error {
					definition := crd.For(k, namespaced)
					text, err := crdText(definition)
					writing.Lock()
					defer writing.Unlock()
					r.files[path.Join(family.CRDDir, crd.FileName(definition.Spec.Group, k.Plural))] = append([]byte("# "+notice+"\n"), text...)
					return err
				})
			}
		}
	}
	return writers.Wait()
}

// crdText returns a CRD as YAML, without its empty status.
func crdText(definition *extv1.CustomResourceDefinition) ([]byte, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(definition)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", definition.Name, err)
	}
	delete(fields, "status")
	return yaml.Marshal(fields)
}

func (r *run) writeMains() error {
	var ofAzurerm []member
	for _, m := range r.members {
		if m.Plugged {
			if err := r.renderGo(path.Join("cmd/provider", m.Name, "zz_main.go"), "plugged.go.tmpl", m); err != nil {
				return err
			}
			continue
		}
		ofAzurerm = append(ofAzurerm, m)
		data := struct {
			Name                string
			Resources, Services []string
		}{Name: m.Name}
		for _, k := range m.Kinds {
			for _, resource := range k.Declared.Uses() {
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
	return r.renderGo("internal/azurerm/members/zz_all.go", "all.go.tmpl", ofAzurerm)
}

func (r *run) writeMemberList() error {
	var list []family.Member
	for _, m := range r.members {
		entry := family.Member{Name: m.Name, Package: family.Package(m.Name), Main: "./cmd/provider/" + m.Name}
		if m.Name == family.Root || m.Plugged {
			entry.CRDs = configurationCRDsOf(family.Group(m.Name, false))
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
