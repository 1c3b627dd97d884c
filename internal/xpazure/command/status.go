package command

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/internal/xpazure/cluster"
	"github.com/providerazure/provider-azure/internal/xpazure/status"
)

func (f Family) status() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "List what is not healthy, root causes first",
		Long: `List the cluster's objects that are not healthy, root causes first. An object that merely
waits for another stands under it.

Exit status: 0 if all is healthy, else 1.`,
		Example: `  xpazure status
  xpazure status --context prod -n team-a -o json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var kube cluster.Flags
	kube.AddTo(cmd, "The only namespace to look at. By default it is the whole cluster.")
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		c, err := kube.Open()
		if err != nil {
			return err
		}
		report, err := status.Of(cmd.Context(), f.Kinds, c, kube.Namespace)
		if err != nil {
			return err
		}
		return cmp.Or(output.write(cmd, report), failIf(report.Unhealthy > 0))
	}
	return cmd
}
