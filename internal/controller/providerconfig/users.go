package providerconfig

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/managed"
)

const (
	pageSize = 200
	// findingRetention outlasts the wait between two searches for the same user.
	findingRetention = time.Hour
)

// A user names an object that uses a configuration.
type user struct {
	kind schema.GroupVersionKind
	key  client.ObjectKey
}

func (u user) String() string {
	if u.key.Namespace == "" {
		return fmt.Sprintf("%s %q", u.kind.Kind, u.key.Name)
	}
	return fmt.Sprintf("%s %q", u.kind.Kind, u.key)
}

// A userSearch finds a configuration's users among the objects themselves.
// Their usage records are no proof that there are none: foreground deletion and
// a namespace's deletion both take a record before its object has finished.
type userSearch struct {
	live  client.Reader
	kinds discovery.ServerResourcesInterface
	// found has the last user that each query found, so that waiting for it costs one read.
	found *cache.Expiring
}

// A query asks for a user of a configuration, in one namespace or, with none, in any.
type query struct {
	config    configuration.Ref
	namespace string
}

func (s *userSearch) matches(ctx context.Context, q query, o *unstructured.Unstructured) bool {
	return !isFinished(o) && !isStranger(managed.Object{Unstructured: o}) && s.leadsTo(ctx, managed.Object{Unstructured: o}.Config(), q.config)
}

// leadsTo reports false only if an object that names one configuration certainly does not use another.
func (s *userSearch) leadsTo(ctx context.Context, named, config configuration.Ref) bool {
	if named == config || !slices.Contains(named.Candidates(), config) {
		return named == config
	}
	// The family's scheme lacks the kinds of others.
	own := &metav1.PartialObjectMetadata{}
	own.SetGroupVersionKind(named.GVK())
	return s.live.Get(ctx, named.Key(), own) != nil
}

// isFinished reports whether an object waits only for other finalizers than its provider's.
func isFinished(o metav1.Object) bool {
	return meta.WasDeleted(o) && !meta.FinalizerExists(o, managed.Finalizer)
}

// isStranger reports whether an object was never let use the configuration that it names.
// It has no resource to delete, and its author is not to keep that configuration from going.
func isStranger(o managed.Object) bool {
	return o.GetCondition(xpv2.TypeSynced).Reason == xpv2.ConditionReason(failure.NotAllowed) && !meta.FinalizerExists(o, managed.Finalizer)
}

// find returns a user, or nil if there is none. It may list every kind of the
// family, so it is only for what is about to be let go.
func (s *userSearch) find(ctx context.Context, q query) (*user, error) {
	if last, ok := s.found.Get(q); ok {
		u, o := last.(*user), &unstructured.Unstructured{} // The cache holds nothing else.
		o.SetGroupVersionKind(u.kind)
		if s.live.Get(ctx, u.key, o) == nil && s.matches(ctx, q, o) {
			return u, nil
		}
		s.found.Delete(q)
	}
	kinds, err := s.managedKinds(q.config)
	if err != nil {
		return nil, err
	}
	for _, kind := range kinds {
		switch u, err := s.findOfKind(ctx, q, kind); {
		case u != nil:
			s.found.Set(q, u, findingRetention)
			return u, nil
		// Crossplane lets the family read the kinds of exactly those packages that
		// it lets read the configurations.
		case client.IgnoreNotFound(err) != nil && !apierrors.IsForbidden(err) && !apimeta.IsNoMatchError(err):
			return nil, fmt.Errorf("cannot list the objects of %s: %w", kind.GroupKind(), err)
		}
	}
	return nil, nil
}

func (s *userSearch) findOfKind(ctx context.Context, q query, kind schema.GroupVersionKind) (*user, error) {
	for next := ""; ; {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := s.live.List(ctx, list, client.InNamespace(q.namespace), client.Limit(pageSize), client.Continue(next)); err != nil {
			return nil, err
		}
		for _, o := range list.Items {
			if s.matches(ctx, q, &o) {
				return &user{kind: kind, key: client.ObjectKeyFromObject(&o)}, nil
			}
		}
		if next = list.GetContinue(); next == "" {
			return nil, nil
		}
	}
}

// managedKinds returns the kinds that the cluster serves, and whose objects may use a configuration.
func (s *userSearch) managedKinds(config configuration.Ref) ([]schema.GroupVersionKind, error) {
	ours := func(version schema.GroupVersion) bool {
		_, domain, namespaced := family.Split(version.Group)
		return namespaced == config.Namespaced && slices.Contains(config.In(domain).Candidates(), config)
	}
	lists, err := s.kinds.ServerPreferredResources()
	// Somebody else's broken API service is no reason to wait.
	if failed, partial := discovery.GroupDiscoveryFailedErrorGroups(err); partial {
		err = nil
		for version, cause := range failed {
			if ours(version) {
				err = cause
			}
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list the cluster's kinds: %w", err)
	}
	var kinds []schema.GroupVersionKind
	for _, list := range lists {
		for _, resource := range list.APIResources {
			if kind := schema.FromAPIVersionAndKind(list.GroupVersion, resource.Kind); ours(kind.GroupVersion()) && slices.Contains(resource.Categories, "managed") {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds, nil
}
