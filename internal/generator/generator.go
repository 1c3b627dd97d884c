// Package generator turns config/ and the schemas of azurerm and azuread into the API types, the
// CRDs, the admission policies, the Kustomize Components, the mains, the examples, the reference pages and the member list.
package generator

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/driver/sdk"
	"github.com/providerazure/provider-azure/internal/generator/derive"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

const module = "github.com/providerazure/provider-azure"

// Input is all that the output depends on.
type Input struct {
	Family declare.Family
	// Resources are all of azurerm's, by name.
	Resources sdk.Resources
	// Driver runs them.
	Driver driver.Driver
	// Services gives the folder of each resource's service.
	Services map[string]string
	// Docs are the pages of azurerm's resources.
	Docs fs.FS
	// IDFormats are the forms of the IDs that azurerm parses.
	IDFormats []string
	// Offline lets creates be rehearsed.
	Offline derive.Offline
	// Entra is azuread's plugin.
	Entra Plugin
}

// Files are contents by path in the repository.
type Files map[string][]byte

// A run is the state that the stages build up.
type run struct {
	Input
	azurerm *derive.Azurerm
	// entries, derived and kinds are those of the shipped resources, by resource.
	entries map[string]kind.Entry
	derived map[string]declare.Derived
	kinds   map[string]*kind.Kind
	// members are in the order of the member list.
	members []member
	files   Files
}

// A member is a package and its kinds, sorted by name.
type member struct {
	Name  string
	Kinds []*kind.Kind
	// Plugged says that it runs a plugin, and not azurerm.
	Plugged bool
}

type stage struct {
	name string
	run  func(*run) error
}

// modelling builds the kinds, and writing makes files of them.
var (
	modelling = []stage{
		{"read azurerm", (*run).readAzurerm},
		{"decide who owns each resource", (*run).assignOwners},
		{"derive IDs and references", (*run).derive},
		{"build the kinds", (*run).buildKinds},
		{"pair parents with their children", (*run).pairKinds},
		{"build the kinds of azuread's plugin", (*run).addEntra},
		{"offer references for the other IDs", (*run).offerReferences},
	}
	writing = []stage{
		{"write the examples", (*run).writeExamples},
		{"write the catalog", (*run).writeCatalog},
		{"write the spellings of types", (*run).writeSpellings},
		{"write the API types", (*run).writeTypes},
		{"write the CRDs", (*run).writeCRDs},
		{"write the admission policies", (*run).writePolicies},
		{"write the Kustomize Components", (*run).writeComponents},
		{"write the mains", (*run).writeMains},
		{"write the member list", (*run).writeMemberList},
		{"write the contract", (*run).writeContract},
		{"write the reference pages", (*run).writePages},
	}
)

// Generate returns the generated files. A mistake in the configuration is an
// error that names the resource, the cause and the fix.
func Generate(in Input) (Files, error) { return through(in, writing...) }

func through(in Input, stages ...stage) (Files, error) {
	r := &run{Input: in, files: Files{}}
	for _, stage := range slices.Concat(modelling, stages) {
		if err := stage.run(r); err != nil {
			return nil, fmt.Errorf("cannot %s:\n%w", stage.name, err)
		}
	}
	return r.files, nil
}
