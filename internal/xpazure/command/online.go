package command

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/xpazure/azure"
	"github.com/providerazure/provider-azure/internal/xpazure/cluster"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/importer"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
	"github.com/providerazure/provider-azure/internal/xpazure/plan"
	"github.com/providerazure/provider-azure/internal/xpazure/status"
)

// access is the flags that lead to Azure, through a cluster or without one.
type access struct {
	kube      cluster.Flags
	azure     azure.Flags
	noCluster bool
}

func accessFlags(cmd *cobra.Command, namespaceUsage string) *access {
	a := &access{}
	a.kube.AddTo(cmd, namespaceUsage)
	a.azure.AddTo(cmd.Flags())
	cmd.Flags().BoolVar(&a.noCluster, "no-cluster", false, "With --credentials: read no cluster, although there is a kubeconfig.")
	cmd.MarkFlagsMutuallyExclusive("no-cluster", "kubeconfig")
	cmd.MarkFlagsMutuallyExclusive("no-cluster", "context")
	return a
}

func (a *access) open(f Family) (*cluster.Cluster, *azure.Azure, error) {
	c, err := a.kube.None(), error(nil)
	if !a.noCluster {
		c, err = a.kube.Open()
	}
	switch absent := errors.Is(err, cluster.ErrNoKubeconfig); {
	case a.azure.Credentials == "" && a.noCluster:
		return nil, nil, errors.New("--no-cluster needs --credentials")
	case a.azure.Credentials == "" && absent:
		return nil, nil, fmt.Errorf("%w, or %s", err, azure.SupplyCredentials)
	case absent:
		c = a.kube.None()
	case err != nil && a.azure.Credentials != "":
		return nil, nil, fmt.Errorf("%w; to do without a cluster, pass --no-cluster", err)
	case err != nil:
		return nil, nil, err
	}
	cloud, err := a.azure.Open(c, f.Kinds)
	return c, cloud, err
}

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
	files, output := filesFlag(cmd), outputFlag(cmd, "text", "json")
	access := accessFlags(cmd, "The namespace of manifests that name none. With no -f, the only one to look at.")
	fieldManager := cmd.Flags().String("field-manager", "", "Merge as a server-side apply by this manager would, in place of the way that each object was last applied.")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		objects, err := manifest.Read(cmd.InOrStdin(), files(args)...)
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
		if len(files(args)) == 0 {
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

func (f Family) importing() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import ID...",
		Short: "Write manifests for resources that exist in Azure",
		Long: `Write manifests for resources that exist in Azure, or for a resource group and all that it
holds. They only observe, unless you ask for more. What has no kind is listed as skipped.
It takes Resource Manager's IDs, and none of Entra's.

Exit status: 0, or 1 if anything could not be read.`,
		Example: `  xpazure import /subscriptions/ID/resourceGroups/prod -n prod > prod.yaml
  xpazure import --credentials azure.json --manage --children \
    $(az storage account show -n logs --query id -o tsv)`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var o importer.Options
	output, access := outputFlag(cmd, "yaml", "json"), accessFlags(cmd, "The namespace to write into the manifests.")
	scope := choiceFlag(cmd, "scope", "", "The kinds to write", "namespaced", "cluster")
	configKind := choiceFlag(cmd, "provider-config-kind", "", "Its kind, in the namespaced scope", providerconfig.KindClusterProviderConfig, providerconfig.KindProviderConfig)
	cmd.Flags().StringVar(&o.Config.Name, "provider-config", "default", "The configuration to sign in with, and to name in the manifests.")
	cmd.Flags().BoolVar(&o.Contents, "contents", true, "Import what a resource group holds.")
	cmd.Flags().BoolVar(&o.Children, "children", false, "Import what lies below other resources too.")
	manage := cmd.Flags().Bool("manage", false, "Write manifests with full management, deletion included.")
	policies := cmd.Flags().StringSlice("policies", []string{"Observe"}, "The management policies, as in Observe,Create,Update.")
	cmd.MarkFlagsMutuallyExclusive("manage", "policies")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *manage {
			*policies = []string{string(xpv2.ManagementActionAll)}
		}
		ids, err := importer.ParseIDs(args)
		if err == nil {
			o.Policies, err = parsePolicies(*policies)
		}
		if err != nil {
			return err
		}
		c, cloud, err := access.open(f)
		if err != nil {
			return err
		}
		o.Namespace = access.kube.Namespace
		o.Config.Namespaced, o.Config.Kind = scope.value == "namespaced", configKind.value
		if o.Config.Namespaced && o.Config.Kind == providerconfig.KindProviderConfig {
			o.Namespace, o.Config.Namespace = c.Namespace, c.Namespace
		}
		progress := console.StartProgress(cmd.ErrOrStderr(), "Reading Azure")
		result, err := importer.Import(cmd.Context(), f.Kinds, cloud, ids, o, progress)
		switch progress.Stop(); {
		case err != nil:
		case output.value == "json":
			err = console.JSON(cmd.OutOrStdout(), result)
		default:
			err = result.Print(cmd.OutOrStdout(), console.NewPrinter(cmd.ErrOrStderr()))
		}
		return cmp.Or(err, failIf(len(result.Failed) > 0))
	}
	return cmd
}

func parsePolicies(names []string) (xpv2.ManagementPolicies, error) {
	var policies xpv2.ManagementPolicies
	for _, name := range names {
		policies = append(policies, xpv2.ManagementAction(strings.TrimSpace(name)))
	}
	o := managed.Object{Unstructured: &unstructured.Unstructured{Object: map[string]any{}}}
	o.SetManagementPolicies(policies)
	if err := o.Policy(true).Validate(); err != nil {
		return nil, fmt.Errorf("cannot use --policies: %w", err)
	}
	return policies, nil
}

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
