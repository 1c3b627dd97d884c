package command

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/check"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
)

func (f Family) check() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check -f PATH",
		Short: "Find mistakes in manifests, offline",
		Long: `Find mistakes in manifests, offline, by the CRDs' schemas and the rules of azurerm and
azuread: allowed values, names, conflicts and required fields. It also checks the bases, patches
and inline templates of Compositions, and what crossplane render prints. It leaves Flux's ${VAR}
alone, and skips objects of other APIs.
azuread's rules need its plugin, beside xpazure or in $PLUGIN_DIR.

Exit status: 0 if something was checked and there is no error, else 1.`,
		Example: `  xpazure check -f manifests/
  kustomize build prod | xpazure check --strict -f - -o json
  crossplane render xr.yaml composition.yaml functions.yaml | xpazure check -f -
  xpazure check -k prod -o github`,
	}
	input, output := inputFlags(cmd), outputFlag(cmd, "text", "json", "github")
	strict := cmd.Flags().Bool("strict", false, "Exit with 1 on a warning too.")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !input.given(args) {
			return errNoFiles
		}
		objects, readErr := input.read(cmd, args)
		progress := console.StartProgress(cmd.ErrOrStderr(), "Checking")
		report, err := check.Of(cmd.Context(), admission.New(f.Kinds), objects, readErr, progress)
		if progress.Stop(); err != nil {
			return err
		}
		failed := failIf(report.Errors > 0 || (*strict && report.Warnings > 0))
		if output.value == "github" {
			report.Annotate(console.NewPrinter(cmd.OutOrStdout()))
			return failed
		}
		return cmp.Or(output.write(cmd, report), failed)
	}
	return cmd
}
