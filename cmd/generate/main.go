// Command generate rewrites the generated files of the repository in the
// current directory.
package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"strings"

	"github.com/hashicorp/terraform-provider-azurerm/crossplane/everything"
	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/config"
	"github.com/providerazure/provider-azure/internal/driver/bridge"
	"github.com/providerazure/provider-azure/internal/driver/sdk"
	"github.com/providerazure/provider-azure/internal/generator"
)

func main() {
	log.SetOutput(io.Discard) // azurerm's validators and importers are talkative.
	root := command("generate", "Generate the family from config/ and the schemas of azurerm and azuread", generate)
	root.AddCommand(command("coverage", "Write "+generator.CoveragePage, coverage), explainCommand())
	if root.Execute() != nil {
		os.Exit(1)
	}
}

func command(use, short string, run func(generator.Input) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs, SilenceUsage: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			in, err := input(cmd.Context())
			if err != nil {
				return err
			}
			return run(in)
		},
	}
}

// pinned finds the azurerm that go.mod names.
func pinned(ctx context.Context) (generator.Module, error) {
	out, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Version}} {{.Dir}}", generator.AzurermModule).Output()
	if err != nil {
		return generator.Module{}, fmt.Errorf("cannot find azurerm's module: %w", err)
	}
	version, dir, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	return generator.Module{Files: os.DirFS(dir), Version: version}, nil
}

func input(ctx context.Context) (generator.Input, error) {
	azurerm, err := pinned(ctx)
	if err != nil {
		return generator.Input{}, err
	}
	in := generator.Input{Family: config.Get(), Offline: everything.Offline}
	if in.Docs, err = fs.Sub(azurerm.Files, "website/docs/r"); err != nil {
		return in, err
	}
	if in.IDFormats, err = generator.ParserFormats(azurerm.Files); err != nil {
		return in, err
	}
	if in.Entra, err = entra(); err != nil {
		return in, err
	}
	in.IDFormats = append(in.IDFormats, everything.IDFormats()...)
	in.Resources, in.Services, err = everything.Resources()
	in.Driver = bridge.Driver(func() (sdk.Resources, error) { return in.Resources, nil })
	return in, err
}

func generate(in generator.Input) error {
	files, err := generator.Generate(in)
	if err != nil {
		return err
	}
	if err := files.Write("."); err != nil {
		return err
	}
	return generator.RunControllerTools()
}

func coverage(in generator.Input) error {
	page, err := generator.Coverage(in, os.DirFS("."))
	if err != nil {
		return err
	}
	return os.WriteFile(generator.CoveragePage, page, 0o644)
}
