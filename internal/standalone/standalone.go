// Package standalone makes a Crossplane provider of any Terraform plugin, outside the family.
package standalone

import (
	"fmt"
	"os"
	"slices"

	"github.com/providerazure/provider-azure/internal/controller/provider"
	"github.com/providerazure/provider-azure/internal/driver/plugin"
	"github.com/providerazure/provider-azure/internal/generator/plugged"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// Main runs provider-<name>, whose API groups end in a domain of three labels, until it is signalled.
// With the one argument "crds" it prints its CRDs instead. It exits on a mistake in the declarations.
func Main(name, domain string, p plugin.Plugin, declared declare.Plugged) {
	if err := run(name, domain, p, declared); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run(name, domain string, p plugin.Plugin, declared declare.Plugged) error {
	d := plugin.New(p, provider.Log)
	defer d.Close()
	// A plugin that can't start is no mistake of each declaration.
	if _, err := d.Schemas(); err != nil {
		return err
	}
	member, kinds, err := build(name, domain, declared, d)
	if err != nil {
		return err
	}
	if slices.Equal(os.Args[1:], []string{"crds"}) {
		return writeCRDs(os.Stdout, member, kinds)
	}
	provider.Main(member, d)
	return nil
}

func build(name, domain string, declared declare.Plugged, schemas kind.SchemaSource) (kind.Member, []*kind.Kind, error) {
	if _, _, inFamily := family.ParseGroup(domain); inFamily {
		return kind.Member{}, nil, fmt.Errorf("the domain %s is the family's; give another", domain)
	}
	return plugged.Build(name, domain, declared, schemas)
}
