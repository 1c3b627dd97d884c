// Package cluster reads the cluster that kubectl would use. It can't write.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/controller/secrets"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// ErrNoKubeconfig says that the user has no cluster configured.
var ErrNoKubeconfig = errors.New("there is no kubeconfig: set KUBECONFIG or pass --kubeconfig")

// Flags are kubectl's.
type Flags struct {
	Kubeconfig, Context, Namespace string
}

// AddTo binds the flags to a command.
func (f *Flags) AddTo(cmd *cobra.Command, namespaceUsage string) {
	cmd.Flags().StringVar(&f.Kubeconfig, "kubeconfig", "", "The kubeconfig file, in place of $KUBECONFIG or ~/.kube/config.")
	cmd.Flags().StringVar(&f.Context, "context", "", "The kubeconfig's context, in place of its current one.")
	cmd.Flags().StringVarP(&f.Namespace, "namespace", "n", "", namespaceUsage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("context", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		config, _ := f.loader().RawConfig() // A broken file has nothing to offer.
		return slices.Sorted(maps.Keys(config.Contexts)), cobra.ShellCompDirectiveNoFileComp
	}))
}

func (f Flags) loader() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = f.Kubeconfig
	overrides := &clientcmd.ConfigOverrides{CurrentContext: f.Context}
	overrides.Context.Namespace = f.Namespace
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)
}

// A Cluster is safe for concurrent use.
type Cluster struct {
	client.Reader

	Secrets *secrets.Store
	// Namespace is that of manifests that name none.
	Namespace string

	mapper meta.RESTMapper
}

// None returns a Cluster that serves no kind.
func (f Flags) None() *Cluster {
	return &Cluster{Namespace: cmp.Or(f.Namespace, metav1.NamespaceDefault), mapper: meta.NewDefaultRESTMapper(nil)}
}

// IsNone reports whether the cluster is the one that None returns.
func (c *Cluster) IsNone() bool { return c.Reader == nil }

// Open connects, and learns which kinds the cluster serves.
func (f Flags) Open() (*Cluster, error) {
	loader := f.loader()
	c := &Cluster{}
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, ErrNoKubeconfig
	}
	if err == nil {
		c.Namespace, _, err = loader.Namespace()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	config.QPS, config.Timeout, config.WarningHandler = -1, time.Minute, rest.NoWarnings{}
	if err := c.connect(config); err != nil {
		return nil, fmt.Errorf("cannot reach the cluster: %w", err)
	}
	return c, nil
}

func (c *Cluster) connect(config *rest.Config) error {
	server, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	groups, err := restmapper.GetAPIGroupResources(server)
	if err != nil {
		return err
	}
	c.mapper = restmapper.NewDiscoveryRESTMapper(groups)
	scheme := runtime.NewScheme()
	if err := configuration.AddToScheme(scheme, family.EntraDomain); err != nil {
		return err
	}
	if c.Secrets, err = secrets.New(config, false); err != nil {
		return err
	}
	c.Reader, err = client.New(config, client.Options{Scheme: scheme, Mapper: c.mapper})
	return err
}

// version returns the version to read a kind in, and whether the cluster serves
// it. The stored one needs no conversion, and so no running provider.
func (c *Cluster) version(gk schema.GroupKind) (schema.GroupVersionKind, bool) {
	var wanted []string
	if entry, namespaced, ok := catalog.Find(gk); ok {
		wanted = append(wanted, entry.GVK(namespaced).Version)
	}
	mapping, err := c.mapper.RESTMapping(gk, wanted...)
	if err != nil {
		return schema.GroupVersionKind{}, false
	}
	return mapping.GroupVersionKind, true
}

// Serves reports whether the cluster has a kind's CRD.
func (c *Cluster) Serves(gk schema.GroupKind) bool {
	_, ok := c.version(gk)
	return ok
}

// Effective returns the configuration that an object which names ref uses. With an error, or no cluster, that is ref.
func (c *Cluster) Effective(ctx context.Context, ref configuration.Ref) (configuration.Ref, error) {
	if c.IsNone() {
		return ref, nil
	}
	return ref.Effective(ctx, c)
}

// Find returns an object, or nil if it or its kind does not exist.
func (c *Cluster) Find(ctx context.Context, key kinds.Key) (*unstructured.Unstructured, error) {
	gvk, ok := c.version(key.GroupKind())
	if !ok {
		return nil, nil
	}
	o := &unstructured.Unstructured{}
	o.SetGroupVersionKind(gvk)
	switch err := c.Get(ctx, client.ObjectKey{Namespace: key.Namespace, Name: key.Name}, o); {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", key, err)
	}
	return o, nil
}
