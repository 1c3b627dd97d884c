// Command generate rewrites the generated files of the repository in the
// current directory.
package main

import (
	"io"
	"log"
	"os"

	"github.com/hashicorp/terraform-provider-azurerm/crossplane/everything"
	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/config"
	"github.com/providerazure/provider-azure/internal/generator"
)

func main() {
	log.SetOutput(io.Discard) // azurerm's validators and importers are talkative.
	cmd := &cobra.Command{
		Use:          "generate",
		Short:        "Generate the family from config/ and azurerm's schemas",
		Args:         cobra.NoArgs,
		SilenceUsage: true,
		RunE:         func(*cobra.Command, []string) error { return generate() },
	}
	if cmd.Execute() != nil {
		os.Exit(1)
	}
}

func generate() error {
	resources, services, err := everything.Resources()
	if err != nil {
		return err
	}
	files, err := generator.Generate(generator.Input{Family: config.Get(), Resources: resources, Services: services})
	if err != nil {
		return err
	}
	if err := files.Write("."); err != nil {
		return err
	}
	return generator.RunControllerTools()
}
