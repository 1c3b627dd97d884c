package desire

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
	"github.com/providerazure/provider-azure/internal/reconcile/spec"
)

// strangerGrace is how long a new child in another namespace counts without managing anything.
const strangerGrace = time.Minute

// A Relative is an object of the other kind of a pair. It is not modified.
type Relative struct {
	Kind   *kind.Kind
	Object managed.Object
	Policy managed.Policy
	// Foreseen is for one that a plan would create.
	Foreseen bool
}

// recall reports false for a relative that writes nothing.
func (r Relative) recall(beside locate.Subject) (locate.Subject, bool) {
	s, err := locate.Recall(locate.Subject{Kind: r.Kind, Object: r.Object, Policy: r.Policy, Ambient: beside.Ambient}, providerconfig.Spec{})
	if r.Object.Config() == beside.Object.Config() {
		s.Rules = beside.Rules
	}
	// A wrong word in an annotation stops the object for now, but what it holds is still its own.
	return s, s.Writes() && (err == nil || s.Record.ID != "")
}

// decode reads a relative's spec without Secrets or requests.
func decode(s locate.Subject) locate.Subject {
	cloud := declare.Offline()
	cloud.Ambient = s.Ambient
	return locate.Decode(s, spec.Sources{Cloud: cloud})
}

// Contended returns the pairs whose field a parent's spec sets, or has dropped.
func Contended(s locate.Subject, observed values.Block) []declare.Pair {
	pairs := s.Kind.Declared.Children()
	if len(pairs) == 0 {
		return nil
	}
	intent := enforced(s, observed)
	paths := slices.Concat(intent.UserPaths(), intent.WasSet)
	return slices.DeleteFunc(pairs, func(p declare.Pair) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { return diff.FieldPath(path) == p.Path })
	})
}

// ShareOf returns the share that a child has in the parent with an ID, if it has any.
func ShareOf(parent locate.Subject, id string, p declare.Pair, r Relative) (diff.Share, bool) {
	child, writes := r.recall(parent)
	held := child.Record
	holds := held.ID != "" && (held.Tenure != record.Seen || held.Named())
	if !writes || (holds && !strings.EqualFold(p.ParentID(held.ID), id)) {
		return diff.Share{}, false
	}
	child = decode(child)
	share, synced := shareOf(p, child), r.Object.GetCondition(xpv2.TypeSynced)
	if holds {
		if synced.ObservedGeneration != r.Object.GetGeneration() || synced.Status == corev1.ConditionUnknown {
			share.Standing = diff.Changing
		}
		share.Resource, share.Secret = r.Kind.ResourceKey(held.ID), len(held.Secrets)+len(held.Unsent) > 0 || held.Inherited
		return share, true
	}
	if share.Standing = diff.Wants; r.Foreseen {
		share.Standing = diff.Foreseen
	}
	// Such an object has shown no right to the resource, so only a neighbour may hold up the parent for long.
	counts := r.Object.GetNamespace() == parent.Object.GetNamespace() || synced.Reason == "" || parent.Now.Sub(r.Object.GetCreationTimestamp().Time) < strangerGrace
	return share, counts && !meta.WasDeleted(r.Object) && mayLeadTo(child, p, id)
}

func shareOf(p declare.Pair, child locate.Subject) diff.Share {
	share := diff.Share{Pair: p, Object: child.Object.Title()}
	for member, source := range p.Key {
		argument, collection, inID := strings.Cut(source, ":")
		v := values.Get(child.LastObserved, argument)
		if v == nil {
			v = values.Get(child.Spec.Arguments, argument)
		}
		if id, _ := v.(string); inID {
			v = kind.Segment(id, collection)
		}
		if share.Key == nil {
			share.Key = values.Block{}
		}
		share.Key[member] = v
	}
	return share
}

// mayLeadTo reports whether nothing in a child's spec, whose references may be unresolved, speaks against a parent.
func mayLeadTo(child locate.Subject, p declare.Pair, parent string) bool {
	// Whatever keeps a spec from giving an ID, the child says itself.
	named, _ := locate.NamedID(child)
	predicted, _ := locate.PredictedID(child, locate.CreateArguments(child))
	if id := cmp.Or(named, predicted); id != "" {
		return strings.EqualFold(p.ParentID(id), parent)
	}
	for _, path := range child.Kind.IDArguments() {
		tellsItem := false
		for _, source := range p.Key {
			tellsItem = tellsItem || source == path
		}
		part := strings.ToLower(strings.Trim(values.String(child.Spec.Arguments, path), "/"))
		if part != "" && !tellsItem && !strings.Contains(strings.ToLower(parent)+"/", "/"+part+"/") {
			return false
		}
	}
	return true
}

// Enforces reports whether a parent object stays, and keeps a child's resource as a part of its own.
func Enforces(r Relative, child locate.Subject, id string) bool {
	parent, writes := r.recall(child)
	pairs := slices.DeleteFunc(child.Kind.Declared.Parents(), func(p declare.Pair) bool { return p.Parent != r.Kind.Resource })
	if held := locate.HeldID(parent); !writes || held == "" || !r.Policy.ShouldUpdate() || meta.WasDeleted(r.Object) || !strings.EqualFold(pairs[0].ParentID(id), held) {
		return false
	}
	intent := Intent(locate.Appraise(decode(parent)), nil)
	return !slices.ContainsFunc(pairs, func(p declare.Pair) bool { return !intent.Asks(shareOf(p, child)) })
}
