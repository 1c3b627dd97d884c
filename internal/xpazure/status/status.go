// Package status finds what is not healthy in a cluster, and why.
package status

import (
	"context"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/xpazure/cluster"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// Reasons for which no condition has a word.
const (
	// Missing is an object that others name and that does not exist.
	Missing = "Missing"
	// Unreconciled is an object whose spec no provider has reported on.
	Unreconciled = "Unreconciled"
)

// A Problem is an object that is not healthy.
type Problem struct {
	Object  kinds.Key `json:"object"`
	Reason  string    `json:"reason"`
	Message string    `json:"message,omitempty"`
	Since   time.Time `json:"since,omitzero"`
	// Failing is false for what may pass by itself, or was asked for.
	Failing bool `json:"failing"`
	// Waiting are the objects that wait for this one.
	Waiting []*Problem `json:"waiting,omitempty"`

	// causes are the objects that it may be waiting for.
	causes []kinds.Key
}

// A Report lists the root causes.
type Report struct {
	Objects   int        `json:"objects"`
	Unhealthy int        `json:"unhealthy"`
	Causes    []*Problem `json:"causes"`
}

// Of reports on the managed resources and configurations of a namespace, or of
// the whole cluster. It follows causes out of the namespace where it may.
func Of(ctx context.Context, set kinds.Set, c *cluster.Cluster, namespace string) (Report, error) {
	objects, err := c.All(ctx, namespace, append(cluster.ManagedKinds(), kinds.Configs()...)...)
	if err != nil {
		return Report{}, err
	}
	s := survey{set: set, cluster: c, objects: objects, problems: map[kinds.Key]*Problem{}, configs: map[configuration.Ref][]kinds.Key{}}
	var listed []*Problem
	for _, o := range objects {
		p, err := s.examine(ctx, o)
		if err != nil {
			return Report{}, err
		}
		if p != nil {
			listed = append(listed, p)
		}
	}
	unhealthy := len(listed)
	for i := 0; i < len(listed); i++ {
		for _, key := range listed[i].causes {
			p, err := s.follow(ctx, key)
			if err != nil {
				return Report{}, err
			}
			if p != nil {
				listed = append(listed, p)
			}
		}
	}
	return Report{Objects: len(objects), Unhealthy: unhealthy, Causes: arrange(listed)}, nil
}

type survey struct {
	set     kinds.Set
	cluster *cluster.Cluster
	objects []*unstructured.Unstructured
	// problems has nil for an object that is healthy.
	problems map[kinds.Key]*Problem
	// configs has the configuration in use for each that was named.
	configs map[configuration.Ref][]kinds.Key
}

// follow returns the problem of an object that was not examined yet, if it has one.
func (s survey) follow(ctx context.Context, key kinds.Key) (*Problem, error) {
	if _, examined := s.problems[key]; examined {
		return nil, nil
	}
	s.problems[key] = nil
	o, err := s.cluster.Find(ctx, key)
	switch {
	case apierrors.IsForbidden(err):
		return nil, nil
	case err != nil:
		return nil, err
	case o != nil:
		return s.examine(ctx, o)
	}
	p := &Problem{Object: key, Reason: Missing, Message: "it does not exist", Failing: true}
	switch member, _, ok := family.ParseGroup(key.Group); {
	case ok && !s.cluster.Serves(key.GroupKind()):
		p.Message = "the cluster does not serve its kind: install " + family.Package(member) + ", and activate the kind"
	case member == family.Entra && kinds.IsConfig(key.GroupKind()):
		p.Message = "it does not exist in " + key.Group + ", nor does the family have one of that kind and name"
	}
	return p, nil
}

func (s survey) examine(ctx context.Context, u *unstructured.Unstructured) (*Problem, error) {
	o := managed.Object{Unstructured: u}
	p := diagnose(o)
	s.problems[kinds.KeyOf(u)] = p
	if p == nil {
		return nil, nil
	}
	switch failure.Reason(p.Reason) {
	case failure.CredentialsUnavailable:
		p.causes = s.config(ctx, o.Config())
	case failure.ReferenceUnresolved:
		k, err := s.set.Find(p.Object.GroupKind())
		if err != nil {
			return nil, err
		}
		links := kinds.Links(k, u)
		// A filled field waits only if its reference was edited, or its policy says so.
		if open := slices.DeleteFunc(slices.Clone(links), func(l kinds.Link) bool { return l.Filled }); len(open) > 0 {
			links = open
		}
		for _, link := range links {
			p.causes = append(p.causes, s.targets(link)...)
		}
	}
	return p, nil
}

// config returns the configuration that an object which names one uses, or none if that can't be read.
func (s survey) config(ctx context.Context, named configuration.Ref) []kinds.Key {
	keys, known := s.configs[named]
	if !known {
		if effective, err := s.cluster.Effective(ctx, named); err == nil {
			keys = []kinds.Key{kinds.KeyOfConfig(effective)}
		}
		s.configs[named] = keys
	}
	return keys
}

func (s survey) targets(link kinds.Link) []kinds.Key {
	if target, _ := s.set.Target(link); target.Name != "" {
		return []kinds.Key{target}
	}
	var keys []kinds.Key
	for _, o := range s.objects {
		if link.Reaches(o) {
			keys = append(keys, kinds.KeyOf(o))
		}
	}
	return keys
}

// diagnose returns what an object's own conditions say is wrong, or nil.
func diagnose(o managed.Object) *Problem {
	key := kinds.KeyOf(o.Unstructured)
	from := func(c xpv2.Condition, failing bool) *Problem {
		return &Problem{Object: key, Reason: string(c.Reason), Message: c.Message, Since: c.LastTransitionTime.Time, Failing: failing}
	}
	ready, synced := o.GetCondition(xpv2.TypeReady), o.GetCondition(xpv2.TypeSynced)
	if kinds.IsConfig(key.GroupKind()) {
		// Services work without the family's pod, which alone checks configurations.
		if ready.Status == corev1.ConditionFalse {
			return from(ready, true)
		}
		return nil
	}
	switch operation := o.GetCondition("Operation"); {
	case synced.Status == corev1.ConditionFalse:
		return from(synced, synced.Reason != xpv2.ReasonReconcilePaused)
	case operation.Status == corev1.ConditionTrue:
		return from(operation, false)
	case synced.Reason == "" || (synced.ObservedGeneration != 0 && synced.ObservedGeneration < o.GetGeneration()):
		member, _, _ := family.ParseGroup(key.Group)
		message := "its provider has not reported on this spec; if that lasts, see whether " + family.Package(member) + " runs"
		return &Problem{Object: key, Reason: Unreconciled, Message: message}
	case meta.WasDeleted(o):
		return &Problem{Object: key, Reason: string(xpv2.ReasonDeleting), Since: o.GetDeletionTimestamp().Time}
	case synced.Status != corev1.ConditionTrue:
		return from(synced, false)
	case ready.Status != corev1.ConditionTrue:
		return from(ready, ready.Reason == xpv2.ReasonUnavailable)
	}
	return nil
}
