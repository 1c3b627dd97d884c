package command

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/internal/xpazure/azure"
	"github.com/providerazure/provider-azure/internal/xpazure/cluster"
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
	a.azure.AddTo(cmd)
	cmd.Flags().BoolVar(&a.noCluster, "no-cluster", false, "Read no cluster, although there is a kubeconfig. It needs an identity of your own.")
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
	case !a.azure.HasIdentity() && a.noCluster:
		return nil, nil, errors.New("--no-cluster needs --credentials, --federated or --azure-cli")
	case !a.azure.HasIdentity() && absent:
		return nil, nil, fmt.Errorf("%w, or %s", err, azure.SupplyCredentials)
	case absent:
		c = a.kube.None()
	case err != nil && a.azure.HasIdentity():
		return nil, nil, fmt.Errorf("%w; to do without a cluster, pass --no-cluster", err)
	case err != nil:
		return nil, nil, err
	}
	cloud, err := a.azure.Open(c, f.Kinds)
	return c, cloud, err
}
