package command

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/internal/model/version"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/packages"
)

func (f Family) packages() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "packages -f PATH",
		Short: "Name the packages that manifests need",
		Long: `Name the packages that manifests need, for their own kinds, the kinds that they
refer to, and the kinds in Compositions. -o yaml prints the Provider objects, and an
activation policy for just those kinds.

Exit status: 0, or 1 on an error.`,
		Example: `  xpazure packages -f manifests/ -f compositions/
  xpazure packages -f manifests/ -o yaml | kubectl apply -f -`,
	}
	input, output := inputFlags(cmd), outputFlag(cmd, "text", "yaml", "json")
	from := cmd.Flags().String("registry", registry, "The host and organisation of the packages, for -o yaml.")
	tag := cmd.Flags().String("version", version.Version, "The version of the packages, for -o yaml.")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !input.given(args) {
			return errNoFiles
		}
		objects, err := input.read(cmd, args)
		if err != nil {
			return err
		}
		needs, err := packages.Of(f.Kinds, objects)
		if err != nil {
			return err
		}
		for _, outside := range needs.Outside {
			fmt.Fprintf(cmd.ErrOrStderr(), "A reference names %s, which this family does not ship.\n", console.Printable(outside))
		}
		if output.value != "yaml" {
			return output.write(cmd, needs)
		}
		install, err := needs.Install(*from, *tag)
		if err != nil {
			return err
		}
		return console.YAML(cmd.OutOrStdout(), install)
	}
	return cmd
}
