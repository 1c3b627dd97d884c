// Package derive works out a resource's ID and references from azurerm itself:
// its schemas, validators, importers and docs. It runs only in the generator,
// and makes no request. Where the evidence allows two answers it gives none.
package derive

import (
	"io/fs"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/providerazure/provider-azure/internal/driver/sdk"
	"github.com/providerazure/provider-azure/internal/model/kind"
	model "github.com/providerazure/provider-azure/internal/model/schema"
)

// Azurerm is the evidence. It is not safe for concurrent use.
type Azurerm struct {
	resources map[string]*resource
	// names are those of all resources, sorted.
	names []string
	// byShape lists the resources that are named by the last segment of an ID of that shape.
	byShape map[string][]string
}

type resource struct {
	*schema.Resource
	fields kind.Fields
	page   page
	// sample is an ID that the importer accepts. Without one, unsampled says why.
	sample    string
	unsampled error
}

// Read gathers the evidence on every resource. The docs are azurerm's website/docs/r.
func Read(resources map[string]*schema.Resource, docs fs.FS) (*Azurerm, error) {
	a := &Azurerm{resources: map[string]*resource{}, names: slices.Sorted(maps.Keys(resources)), byShape: map[string][]string{}}
	pages, err := readPages(docs, a.names)
	if err != nil {
		return nil, err
	}
	for _, name := range a.names {
		p := pages[name]
		r := &resource{Resource: resources[name], fields: kind.FieldsOf(sdk.SchemaOf(resources[name]).Members), page: p}
		r.sample, r.unsampled = sampleID(r.Resource, p.imports)
		a.resources[name] = r
		if id, ok := parseID(r.sample); ok && r.argument("name") != nil {
			a.byShape[id.shape()] = append(a.byShape[id.shape()], name)
		}
	}
	return a, nil
}

// Provider returns the ARM resource provider of a resource's IDs, or "".
func (a *Azurerm) Provider(name string) string {
	if r := a.resources[name]; r != nil {
		return providerOf(r.sample)
	}
	return ""
}

// argument returns the top-level string argument of that name, or nil.
func (r *resource) argument(name string) *kind.Field {
	if f := r.fields.Find(name); f != nil && f.Argument && f.Schema.Type == model.TypeString {
		return f
	}
	return nil
}
