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
azuread: allowed values, names, conflicts and required fields. Objects of other APIs are skipped.
azuread's rules need its plugin, beside xpazure or in $PLUGIN_DIR.

Exit status: 0 if there is no error, else 1.`,
		Example: `  xpazure check -f manifests/
  kustomize build prod | xpazure check --strict -f - -o json`,
	}
	input, output := inputFlags(cmd), outputFlag(cmd, "text", "json")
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
		return cmp.Or(output.write(cmd, report), failIf(report.Errors > 0 || (*strict && report.Warnings > 0)))
	}
	return cmd
}
