// Package generator turns config/ and azurerm's schemas into the API types, the
// CRDs, the mains, the reference pages and the member list.
package generator

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/providerazure/provider-azure/internal/declare"
	"github.com/providerazure/provider-azure/internal/kind"
)

const module = "github.com/providerazure/provider-azure"

// Input is all that the output depends on.
type Input struct {
	Family declare.Family
	// Resources are all of azurerm's, by name.
	Resources map[string]*schema.Resource
	// Services gives the folder of each resource's service.
	Services map[string]string
}

// Files are contents by path in the repository.
type Files map[string][]byte

// A run is the state that the stages build up.
type run struct {
	Input
	entries map[string]kind.Entry
	// members are in the order of the member list.
	members []member
	files   Files
}

// A member is a package and its kinds, sorted by name.
type member struct {
	Name  string
	Kinds []*kind.Kind
}

var stages = []struct {
	name string
	run  func(*run) error
}{
	{"decide who owns each resource", (*run).assignOwners},
	{"build the kinds", (*run).buildKinds},
	{"write the catalog", (*run).writeCatalog},
	{"write the API types", (*run).writeTypes},
	{"write the CRDs", (*run).writeCRDs},
	{"write the mains", (*run).writeMains},
	{"write the member list", (*run).writeMemberList},
	{"write the reference pages", (*run).writePages},
}

// Generate returns the generated files. A mistake in the configuration is an
// error that names the resource, the cause and the fix.
func Generate(in Input) (Files, error) {
	r := &run{Input: in, files: Files{}}
	for _, stage := range stages {
		if err := stage.run(r); err != nil {
			return nil, fmt.Errorf("cannot %s:\n%w", stage.name, err)
		}
	}
	return r.files, nil
}
