package controller

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/reconcile/judge"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// maxNamed bounds the objects that a message names.
const maxNamed = 10

// goesAtOnce reports whether a deleted object can go without Azure being asked.
func (p *pass) goesAtOnce(ctx context.Context) (goes bool, err error) {
	note, leaves := "", !p.policy().ShouldDelete()
	if !leaves {
		note, leaves = judge.Disowns(p.key.kind, p.object, p.policy())
	}
	if !leaves {
		return p.goesWithItsKind(ctx)
	}
	if p.Crashes.Refuse(p.object) == nil {
		if p.leaving, err = p.awaitsCounterpart(ctx); p.leaving || err != nil {
			return false, err
		}
	}
	p.tellLeft(note)
	return true, nil
}

// vetDeletion has the last word on a deleted object whose resource was read. It
// reports whether the object is to go and leave that resource.
func (p *pass) vetDeletion(ctx context.Context, a *reconcile.Assessment) (leaves bool, err error) {
	if a.Presence == locate.Present && a.Action != judge.Wait {
		if handed, err := p.handOver(ctx, a); handed || err != nil {
			return handed, err
		}
	}
	if a.Action != judge.Delete {
		return false, nil
	}
	if err := p.refuseProtected(ctx, a); err != nil {
		return false, err
	}
	return p.goesWithItsKind(ctx)
}

// goesWithItsKind reports whether the object's CRD is being deleted, as when its
// package is removed. We may not read CRDs, but the API server then refuses a create.
func (p *pass) goesWithItsKind(ctx context.Context) (bool, error) {
	probe := managed.Object{Unstructured: p.key.empty()}
	probe.SetNamespace(p.key.Namespace)
	probe.SetName(p.key.Name)
	probe.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionObserve})
	values.Set(probe.Object, kind.ForProvider, map[string]any{})
	err := p.live.Create(ctx, probe.Unstructured, client.DryRunAll)
	switch going, known := kindIsGoing(err); {
	case !known:
		return false, p.blocked("it is not known whether the object goes only because its kind is being removed: %v", err)
	case going:
		p.tellLeft("Left " + resourceOf(p.object) + " in Azure: the object goes only because its CRD is being deleted")
		return true, nil
	}
	return false, nil
}

// kindIsGoing reads the answer to a dry run of a create. The API server refuses it
// for a terminating CRD after authorisation, and before any other check.
func kindIsGoing(answer error) (going, known bool) {
	if answer == nil || apierrors.IsAlreadyExists(answer) || apierrors.IsInvalid(answer) || apierrors.HasStatusCause(answer, corev1.NamespaceTerminatingCause) {
		return false, true
	}
	says := func(text string) bool { return strings.Contains(answer.Error(), text) }
	going = says("custom resource definition is terminating")
	return going, going || slices.ContainsFunc([]string{"admission webhook", "failed calling webhook", "AdmissionPolicy", "exceeded quota"}, says)
}

func resourceOf(o managed.Object) string {
	if id := values.String(o.AtProvider(), "id"); id != "" {
		return id
	}
	return fmt.Sprintf("the resource %q", meta.GetExternalName(o))
}

// refuseProtected keeps a resource while it holds another that its object, in the
// same namespace, must not delete. The usage records say which kinds to look at.
func (p *pass) refuseProtected(ctx context.Context, a *reconcile.Assessment) error {
	addresses := ownership.Addresses(a.Case.Kind, a.ID, a.Case.Seen.State.Values)
	if addresses == nil {
		return nil
	}
	usages, err := p.usagesBeside(ctx)
	var names []string
	for i := 0; i < len(usages) && err == nil; i++ {
		var protectors []managed.Object
		protectors, err = p.protectors.list(ctx, p.userKind(usages[i]), p.key.Namespace, p.memory.changed)
		for _, o := range protectors {
			if ownership.Holds(addresses, o) {
				names = append(names, fmt.Sprintf("%s %q", o.GetKind(), o.GetName()))
			}
		}
	}
	switch names = slices.Compact(slices.Sorted(slices.Values(names))); {
	case err != nil:
		return p.blocked("it is not known whether it holds resources that must stay: %v", err)
	case len(names) == 0:
		return nil
	}
	return p.blocked("it holds the resource of %s, which may not be deleted. Delete that object first, without any protection that it has, or let this one leave its resource: set the annotation %s to %s",
		strings.Join(names[:min(len(names), maxNamed)], " and of "), managed.OnDelete, providerconfig.OnDeleteKeep)
}

// usagesBeside returns a usage record for each kind that is in use in the object's namespace.
func (p *pass) usagesBeside(ctx context.Context) (all []managed.Object, err error) {
	for _, config := range p.object.Config().Candidates() {
		usages, err := p.kindsInUse.list(ctx, config.UsageKind(), p.key.Namespace, p.memory.changed)
		if err != nil {
			return nil, err
		}
		all = append(all, usages...)
	}
	return all, nil
}

// protects is the keeper of the census of protectors. A configuration that exists
// and can't be read is taken to protect.
func (r *reconciler) protects(ctx context.Context) func(managed.Object) bool {
	return func(o managed.Object) bool {
		var spec providerconfig.Spec
		ref, unread := o.Config().Effective(ctx, r.cache)
		if config, err := ref.NewConfig(); err == nil {
			err = cmp.Or(unread, r.cache.Get(ctx, ref.Key(), config))
			spec.DeletionProtection = config.GetSpec().DeletionProtection || client.IgnoreNotFound(err) != nil
		}
		return ownership.Protects(o, o.Policy(r.ManagementPolicies), spec)
	}
}

// userKind returns the stored version of the kind that a usage record is for.
func (r *reconciler) userKind(usage managed.Object) schema.GroupVersionKind {
	return r.directory.stored(schema.FromAPIVersionAndKind(values.String(usage.Object, "resourceRef.apiVersion"), values.String(usage.Object, "resourceRef.kind")))
}

// oneUsageOfEachKind is the keeper of the census of usage records.
func (r *reconciler) oneUsageOfEachKind(context.Context) func(managed.Object) bool {
	seen := map[schema.GroupVersionKind]bool{}
	return func(usage managed.Object) bool {
		gvk := r.userKind(usage)
		_, domain, _ := family.Split(gvk.Group)
		first := !seen[gvk]
		seen[gvk] = true
		return first && domain == r.Domain
	}
}

func (p *pass) blocked(format string, args ...any) error {
	return failure.New(failure.DeletionBlocked, "cannot delete %s %q: %s", p.key.kind.Name, p.key.Name, fmt.Sprintf(format, args...))
}

func (p *pass) tellLeft(note string) {
	if note != "" {
		p.tell(eventLeft, note)
	}
}

// release lets a deleted object go.
func (p *pass) release(ctx context.Context) error {
	if err := p.removeFinalizer(ctx); err != nil {
		return p.fail(ctx, err)
	}
	p.memory.due = time.Time{}
	p.withdraw(p.key)
	p.Metrics.Deleted(p.object)
	if err := p.usages.Release(ctx, p.object.Unstructured); err != nil {
		p.log.V(1).Info("Leaving the usage record to the garbage collector", "error", err.Error())
	}
	if len(p.object.GetFinalizers()) == 0 {
		return nil
	}
	return p.showReleased(ctx)
}
