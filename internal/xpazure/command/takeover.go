package command

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/internal/model/version"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/takeover"
	"github.com/providerazure/provider-azure/internal/xpazure/takeover/route"
)

func (f Family) takeover() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "takeover",
		Short: "Tell what a switch from provider-upjet-azure would block or change, and print its steps",
		Long: `Read a cluster that runs provider-upjet-azure. List what would block a switch to this family,
what would change, and every write that the first reconcile would make. Then print the steps.

Exit status: 0 if nothing blocks or changes, 2 if something changes or would be written,
1 if something blocks or could not be read.`,
		Example: `  xpazure takeover
  xpazure takeover --context prod --credentials azure.json -o json
  xpazure takeover --registry registry.example.com/acme --version v1.0.0`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	output, access := outputFlag(cmd, "text", "json"), accessFlags(cmd, "")
	cobra.CheckErr(errors.Join(cmd.Flags().MarkHidden("namespace"), cmd.Flags().MarkHidden("no-cluster")))
	var target route.Target
	cmd.Flags().StringVar(&target.Registry, "registry", registry, "The host and organisation of the packages to switch to.")
	cmd.Flags().StringVar(&target.Version, "version", version.Version, "The version of those packages.")
	cmd.Flags().StringVar(&target.From, "from", "", "The host and organisation of provider-upjet-azure, for a cluster whose Providers name our packages already.")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if access.noCluster || access.kube.Namespace != "" {
			return errors.New("a switch moves a whole cluster, so takeover takes neither --namespace nor --no-cluster")
		}
		// A bad target is refused before the cluster is read, which can take minutes.
		if _, err := route.For(route.Installation{}, target); err != nil {
			return err
		}
		c, err := access.kube.Open()
		if err != nil {
			return err
		}
		// The steps give the providers the flags that tenants need. But a tenant's host must not get the user's own credentials.
		access.azure.Tenants.AllowTenantFiles = true
		access.azure.Tenants.AllowTenantEndpoints = access.azure.Tenants.AllowTenantEndpoints || !access.azure.HasIdentity()
		cloud, err := access.azure.Open(c, f.Kinds)
		if err != nil {
			return err
		}
		progress := console.StartProgress(cmd.ErrOrStderr(), "Planning")
		report, err := takeover.Survey{Kinds: f.Kinds, Cluster: c, Azure: cloud, Progress: progress}.Report(cmd.Context(), target)
		if progress.Stop(); err != nil {
			return err
		}
		if err := output.write(cmd, report); err != nil || report.Verdict == takeover.Ready {
			return err
		}
		if report.Verdict == takeover.Attention {
			return errChanges
		}
		return errFailed
	}
	return cmd
}
