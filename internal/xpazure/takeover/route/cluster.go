package route

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

const (
	// parentLabel names the package of a revision, and podLabel the Provider of a pod.
	parentLabel, podLabel = "pkg.crossplane.io/package", "pkg.crossplane.io/provider"
	// runtimeContainer runs the provider.
	runtimeContainer = "package-runtime"
)

// A cluster is an Installation with the fields that matter here, each list in the order of names.
type cluster struct {
	// providers leaves out the placeholders.
	providers, placeholders, configurations []installed
	revisions, configurationRevisions       []revision
	rules                                   rules
	runtimeConfigs                          []runtimeConfig
	lock                                    []lockEntry
}

type name struct {
	Name string `json:"name"`
}

// installed is a Provider or a Configuration.
type installed struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Package                  reference `json:"package"`
		SkipDependencyResolution bool      `json:"skipDependencyResolution"`
		RevisionActivationPolicy string    `json:"revisionActivationPolicy"`
		PackagePullPolicy        string    `json:"packagePullPolicy"`
		RuntimeConfigRef         name      `json:"runtimeConfigRef"`
	} `json:"spec"`
	Status struct {
		ResolvedPackage reference `json:"resolvedPackage"`
		CurrentRevision string    `json:"currentRevision"`
	} `json:"status"`
}

type revision struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Image reference `json:"image"`
	} `json:"spec"`
	Status struct {
		ObjectRefs []name `json:"objectRefs"`
	} `json:"status"`
}

type runtimeConfig struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		DeploymentTemplate struct {
			Spec appsv1.DeploymentSpec `json:"spec"`
		} `json:"deploymentTemplate"`
	} `json:"spec"`
}

type lock struct {
	Packages []lockEntry `json:"packages"`
}

type lockEntry struct {
	// Name is that of the revision.
	Name         string    `json:"name"`
	Source       reference `json:"source"`
	Dependencies []struct {
		Package     reference `json:"package"`
		Constraints string    `json:"constraints"`
	} `json:"dependencies"`
}

func read(in Installation) (c cluster, err error) {
	var providers []installed
	var locks []lock
	err = errors.Join(
		decode(in.Providers, &providers), decode(in.Configurations, &c.configurations),
		decode(in.ProviderRevisions, &c.revisions), decode(in.ConfigurationRevisions, &c.configurationRevisions),
		decode(in.ImageConfigs, (*[]rule)(&c.rules)), decode(in.RuntimeConfigs, &c.runtimeConfigs),
		decode([]*unstructured.Unstructured{in.Lock}, &locks),
	)
	for _, provider := range providers {
		if provider.Labels[roleLabel] == string(placeholder) {
			c.placeholders = append(c.placeholders, provider)
		} else {
			c.providers = append(c.providers, provider)
		}
	}
	for _, l := range locks {
		c.lock = l.Packages
	}
	return c, err
}

func decode[T any](objects []*unstructured.Unstructured, into *[]T) error {
	objects = where(objects, func(o *unstructured.Unstructured) bool { return o != nil })
	slices.SortFunc(objects, func(a, b *unstructured.Unstructured) int { return cmp.Compare(a.GetName(), b.GetName()) })
	*into = make([]T, len(objects))
	for i, o := range objects {
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, &(*into)[i]); err != nil {
			return fmt.Errorf("cannot read %s %q: %w", o.GetKind(), o.GetName(), err)
		}
	}
	return nil
}

// currentRevision returns an empty one if the Provider has none yet.
func (c cluster) currentRevision(provider installed) revision {
	for _, r := range c.revisions {
		if r.Name == provider.Status.CurrentRevision {
			return r
		}
	}
	return revision{}
}

// container returns what a DeploymentRuntimeConfig says of the provider's container.
func (c cluster) container(config string) corev1.Container {
	for _, r := range c.runtimeConfigs {
		for _, container := range r.Spec.DeploymentTemplate.Spec.Template.Spec.Containers {
			if r.Name == config && container.Name == runtimeContainer {
				return container
			}
		}
	}
	return corev1.Container{}
}

// A dependency is what one package in the Lock asks of another.
type dependency struct {
	of         lockEntry
	on         reference
	constraint string
}

func (c cluster) dependencies() (all []dependency) {
	for _, entry := range c.lock {
		for _, d := range entry.Dependencies {
			all = append(all, dependency{of: entry, on: d.Package, constraint: strings.TrimSpace(d.Constraints)})
		}
	}
	return all
}

// describe names the package of an entry in the Lock, as its user knows it.
func (c cluster) describe(entry lockEntry) string {
	for kind, revisions := range map[string][]revision{"Configuration": c.configurationRevisions, "Provider": c.revisions} {
		for _, r := range revisions {
			if parent := r.Labels[parentLabel]; r.Name == entry.Name && parent != "" {
				return fmt.Sprintf("%s %q", kind, parent)
			}
		}
	}
	return "the package " + string(entry.Source)
}
