package command

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/plan"
)

func (f Family) plan() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan [-f PATH]",
		Short: "Show what applying manifests would do to Azure",
		Long: `Show what applying manifests would do to Azure. Each is merged with its live object as an
apply would merge it. With no -f, show the drift of the cluster's objects.

Exit status: 0 for no change, 2 for changes, 1 on an error.`,
		Example: `  xpazure plan -f manifests/
  xpazure plan -n team-a -o json
  xpazure plan -f manifests/ --credentials azure.json --no-cluster`,
	}
	input, output := inputFlags(cmd), outputFlag(cmd, "text", "json")
	access := accessFlags(cmd, "The namespace of manifests that name none. With no -f, the only one to look at.")
	fieldManager := cmd.Flags().String("field-manager", "", "Merge as a server-side apply by this manager would, in place of the way that each object was last applied.")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		objects, err := input.read(cmd, args)
		if err != nil {
			return err
		}
		c, cloud, err := access.open(f)
		if err != nil {
			return err
		}
		progress := console.StartProgress(cmd.ErrOrStderr(), "Planning")
		planner := plan.Planner{Kinds: f.Kinds, Cluster: c, Azure: cloud, Progress: progress}
		var report plan.Report
		if !input.given(args) {
			report, err = planner.Drift(cmd.Context(), access.kube.Namespace)
		} else {
			report, err = planner.Apply(cmd.Context(), objects, *fieldManager)
		}
		if progress.Stop(); err != nil {
			return err
		}
		if err := cmp.Or(output.write(cmd, report), failIf(report.Summary[plan.Fail] > 0)); err != nil || !report.HasChanges() {
			return err
		}
		return errChanges
	}
	return cmd
}
