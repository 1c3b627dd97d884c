package command

import (
	"cmp"
	"fmt"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/importer"
)

func (f Family) importing() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import [ID...]",
		Short: "Write manifests for resources that exist in Azure",
		Long: `Write manifests for resources that exist in Azure, or for a resource group or a subscription
and all that it holds. --tag and --type choose among those; with no ID, in the configuration's
subscription. The manifests only observe, unless you ask for more, and pass "xpazure check".
What has no kind, and what Azure manages, is listed as skipped. It takes Resource Manager's
IDs, and none of Entra's.

Exit status: 0, or 1 if anything could not be read or written, or nothing was imported.`,
		Example: `  xpazure import /subscriptions/ID/resourceGroups/prod -n prod > prod.yaml
  xpazure import --tag env=prod --type Microsoft.Storage/storageAccounts --children
  xpazure import --credentials azure.json --manage --children \
    $(az storage account show -n logs --query id -o tsv)`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var o importer.Options
	output, access := outputFlag(cmd, "yaml", "json"), accessFlags(cmd, "The namespace to write into the manifests.")
	scope := choiceFlag(cmd, "scope", "", "The kinds to write", "namespaced", "cluster")
	configKind := choiceFlag(cmd, "provider-config-kind", "", "Its kind, in the namespaced scope", providerconfig.KindClusterProviderConfig, providerconfig.KindProviderConfig)
	cmd.Flags().StringVar(&o.Config.Name, "provider-config", "default", "The configuration to sign in with, and to name in the manifests.")
	cmd.Flags().BoolVar(&o.Contents, "contents", true, "Import what a resource group holds.")
	cmd.Flags().BoolVar(&o.Children, "children", false, "Import what lies below other resources too.")
	cmd.Flags().BoolVar(&o.IncludeManaged, "include-managed", false, "Import what has a managedBy too, such as a cluster's node group.")
	tags := cmd.Flags().StringArray("tag", nil, "Only what has this tag, as KEY or KEY=VALUE. Repeat it for what has them all.")
	types := cmd.Flags().StringArray("type", nil, "Only what is of this type, as in Microsoft.Storage/storageAccounts. Repeat it for more types.")
	manage := cmd.Flags().Bool("manage", false, "Write manifests with full management, deletion included.")
	policies := cmd.Flags().StringSlice("policies", []string{"Observe"}, "The management policies, as in Observe,Create,Update.")
	cmd.MarkFlagsMutuallyExclusive("manage", "policies")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *manage {
			*policies = []string{string(xpv2.ManagementActionAll)}
		}
		var ids []string
		var err error
		if o.Filter, err = importer.ParseFilter(*tags, *types); err == nil {
			ids, err = importer.ParseIDs(args, o.Filter)
		}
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
		result, err := importer.Import(cmd.Context(), f.Kinds, c, cloud, ids, o, progress)
		switch progress.Stop(); {
		case err != nil:
		case output.value == "json":
			err = console.JSON(cmd.OutOrStdout(), result)
		default:
			err = result.Print(cmd.OutOrStdout(), console.NewPrinter(cmd.ErrOrStderr()))
		}
		return cmp.Or(err, result.ErrIfEmpty(), failIf(len(result.Failed) > 0))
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
