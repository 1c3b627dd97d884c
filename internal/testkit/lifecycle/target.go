package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// A Target is where a manifest lives.
type Target struct {
	Kube client.WithWatch
	// Restart restarts the members' providers, and waits until they are ready.
	Restart func(ctx context.Context, members []string) error
	// Azure is the simulator behind the cluster, if there is one. Nothing else
	// may write to it during a run.
	Azure *simulator.Simulator
	// Disposable says that the cluster is a sandbox, which has no controllers
	// and needs no cleaning up after a failure.
	Disposable bool
	// TryOnlyLast is for a manifest whose other resources have lives of their own elsewhere. They are
	// created, updated and deleted, and polled between the steps, but not probed, rebuilt or imported.
	TryOnlyLast bool
	// Timeout bounds each wait. Patience bounds it while no operation runs and
	// no object gets any further.
	Timeout, Patience time.Duration
}

// Cluster returns the target that a kubeconfig's current context points at.
func Cluster(kubeconfig string) (Target, error) {
	// Unlike client-go's usual loaders, this one never falls back on another cluster.
	file, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: kubeconfig}).Load()
	if err != nil {
		return Target{}, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	if file.CurrentContext == "" {
		return Target{}, fmt.Errorf("the kubeconfig %q has no current context", kubeconfig)
	}
	config, err := clientcmd.NewDefaultClientConfig(*file, nil).ClientConfig()
	if err != nil {
		return Target{}, fmt.Errorf("cannot use the kubeconfig %q: %w", kubeconfig, err)
	}
	config.QPS, config.Burst = 50, 100
	kube, err := client.NewWithWatch(config, client.Options{})
	if err != nil {
		return Target{}, fmt.Errorf("cannot use the kubeconfig %q: %w", kubeconfig, err)
	}
	return Target{
		Kube: kube, Timeout: time.Hour, Patience: 10 * time.Minute,
		Restart: func(ctx context.Context, members []string) error { return restartPods(ctx, kube, members) },
	}, nil
}

// Sandbox returns a sandbox as a target.
func Sandbox(box *sandbox.Sandbox) Target {
	return Target{
		// Patience outlasts the providers' longest pause between retries.
		Kube: box.Client, Azure: box.Azure, Disposable: true, Timeout: 10 * time.Minute, Patience: 2 * time.Minute,
		Restart: func(ctx context.Context, members []string) error {
			for _, member := range members {
				if err := box.Provider(member).Restart(ctx); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

// StartSandbox starts a sandbox that suits a manifest: it runs the members that
// the manifest uses, has the namespaces that it takes for granted, and lacks
// those of its own objects that the manifest brings. The caller must Close it.
func StartSandbox(ctx context.Context, objects []manifest.Object, opts sandbox.Options) (*sandbox.Sandbox, error) {
	opts.Members = sandbox.MembersOf(manifest.Unstructured(objects))
	box, err := sandbox.Start(ctx, opts)
	if err != nil {
		return nil, err
	}
	if err := makeRoom(ctx, Sandbox(box), objects); err != nil {
		return nil, errors.Join(err, box.Close())
	}
	return box, nil
}

// UnusedCRDs returns the files of the managed kinds that are not used, for sandbox.Options.WithoutCRDs.
func UnusedCRDs(used func(schema.GroupKind) bool) (files []string) {
	for _, entry := range catalog.Entries() {
		for _, namespaced := range []bool{false, true} {
			if kind := entry.GVK(namespaced).GroupKind(); !used(kind) {
				files = append(files, crd.FileName(kind.Group, entry.Plural))
			}
		}
	}
	return files
}

func makeRoom(ctx context.Context, target Target, objects []manifest.Object) error {
	r, end, err := begin(ctx, target, objects, io.Discard)
	if err != nil {
		return err
	}
	defer end()
	for _, o := range slices.Concat(r.support, r.resources, secretsOf(r.resources)) {
		if name := o.want.GetNamespace(); name != "" {
			if err := target.Kube.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}); client.IgnoreAlreadyExists(err) != nil {
				return fmt.Errorf("cannot create the namespace of %s: %w", o, err)
			}
		}
	}
	return r.delete(ctx, r.support)
}
