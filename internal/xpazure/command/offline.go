package command

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/internal/model/version"
	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/check"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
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
	files, output := filesFlag(cmd), outputFlag(cmd, "text", "yaml", "json")
	from := cmd.Flags().String("registry", registry, "The host and organisation of the packages, for -o yaml.")
	tag := cmd.Flags().String("version", version.Version, "The version of the packages, for -o yaml.")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(files(args)) == 0 {
			return errNoFiles
		}
		objects, err := manifest.Read(cmd.InOrStdin(), files(args)...)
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

func (f Family) check() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check -f PATH",
		Short: "Find mistakes in manifests, offline",
		Long: `Find mistakes in manifests, offline, by the CRDs' schemas and the rules of azurerm and
azuread: allowed values, names, conflicts and required fields. Objects of other APIs are skipped.
azuread's rules need its plugin, beside xpazure or in $PLUGIN_DIR.

Exit status: 0 if there is no error, else 1.`,
		Example: `  xpazure check -f manifests/
  kustomize build prod | xpazure check --strict -f - -o json`,
	}
	files, output := filesFlag(cmd), outputFlag(cmd, "text", "json")
	strict := cmd.Flags().Bool("strict", false, "Exit with 1 on a warning too.")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(files(args)) == 0 {
			return errNoFiles
		}
		objects, readErr := manifest.Read(cmd.InOrStdin(), files(args)...)
		progress := console.StartProgress(cmd.ErrOrStderr(), "Checking")
		report, err := check.Of(cmd.Context(), admission.New(f.Kinds), objects, readErr, progress)
		if progress.Stop(); err != nil {
			return err
		}
		return cmp.Or(output.write(cmd, report), failIf(report.Errors > 0 || (*strict && report.Warnings > 0)))
	}
	return cmd
}

func failIf(failed bool) error {
	if failed {
		return errFailed
	}
	return nil
}
