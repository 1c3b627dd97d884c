package command

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/internal/model/version"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
	"github.com/providerazure/provider-azure/internal/xpazure/packages"
)

func (f Family) packages() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "packages -f PATH",
		Short: "Name the packages that manifests need",
		Long: `Name the packages that manifests need, for their own kinds, the kinds that they refer to,
the kinds in Compositions and in the sources of functions (KCL, Go templates, Python, Go
and CUE), and the dependencies of Configurations. What cannot be told offline is noted.
-o yaml prints the Provider objects, and an activation policy for just those kinds.

Exit status: 0, or 1 on an error or if nothing of the family was found.`,
		Example: `  xpazure packages -f manifests/ -f compositions/
  xpazure packages --strict -f upbound.yaml -f apis/ -f functions/
  xpazure packages -f manifests/ -o yaml | kubectl apply -f -`,
	}
	input, output := inputFlags(cmd), outputFlag(cmd, "text", "yaml", "json")
	from := cmd.Flags().String("registry", registry, "The host and organisation of the packages, for -o yaml.")
	tag := cmd.Flags().String("version", version.Version, "The version of the packages, for -o yaml.")
	strict := cmd.Flags().Bool("strict", false, "Exit with 1 if a source, a dependency or a kind could not be resolved.")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !input.given(args) {
			return errNoFiles
		}
		var reader manifest.Reader
		objects, sources, err := packages.Read(&reader, cmd.InOrStdin(), slices.Concat(input.files, args))
		built, buildErr := input.build(&reader)
		if err := errors.Join(err, buildErr); err != nil {
			return err
		}
		objects = append(objects, built...)
		needs, err := packages.Of(f.Kinds, objects, sources...)
		if err != nil {
			return err
		}
		for _, outside := range needs.Outside {
			fmt.Fprintf(cmd.ErrOrStderr(), "A reference names %s, which this family does not ship.\n", console.Printable(outside))
		}
		for _, gap := range needs.Unresolved {
			fmt.Fprintln(cmd.ErrOrStderr(), console.Printable(gap.String()))
		}
		if len(needs.Packages) == 0 {
			return fmt.Errorf("nothing of this family was found in %s and %s", console.Count(len(objects), "object"), console.Count(len(sources), "source file"))
		}
		if *strict && len(needs.Unresolved) > 0 {
			return errors.New("the list may be incomplete, which --strict forbids")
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
