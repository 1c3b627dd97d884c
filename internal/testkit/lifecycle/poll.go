package lifecycle

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const (
	quietPolls  = 3
	handledPath = "status.lastHandledReconcileAt"
)

func (r *run) proveQuiet(ctx context.Context) error {
	return r.withoutWrites(ctx, func() error {
		if err := r.settle(ctx); err != nil {
			return err
		}
		return r.pollQuietly(ctx, quietPolls)
	})
}

// settle lets each status catch up with what other objects did to its
// resource, as network rules do to their account.
func (r *run) settle(ctx context.Context) error { return r.poll(ctx, r.resources, converged) }

// poll has each object reconciled now, whatever the providers' interval, and
// waits for that and for the goal.
func (r *run) poll(ctx context.Context, objects []*object, short goal) error {
	token := rand.Text()
	patch := values.Format(values.Block{"metadata": values.Block{"annotations": values.Block{meta.AnnotationKeyReconcileRequestedAt: token}}})
	for _, o := range objects {
		if err := r.Kube.Patch(ctx, o.want.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(patch))); err != nil {
			return fmt.Errorf("cannot ask for a poll of %s: %w", o, err)
		}
	}
	return r.await(ctx, objects, func(o *object) string {
		if values.String(o.live.Object, handledPath) != token {
			return cmp.Or(short(o), "its provider does not answer "+meta.AnnotationKeyReconcileRequestedAt)
		}
		return short(o)
	})
}

// pollQuietly fails if a poll changes an object or a connection Secret.
func (r *run) pollQuietly(ctx context.Context, polls int) error {
	objects := slices.Concat(r.tried, secretsOf(r.tried))
	if err := r.read(ctx, objects); err != nil {
		return err
	}
	before := map[*object]values.Block{}
	for _, o := range objects {
		before[o] = lasting(o)
	}
	for range polls {
		if err := errors.Join(r.poll(ctx, r.tried, converged), r.read(ctx, secretsOf(r.tried))); err != nil {
			return err
		}
		if err := failed(findIn(objects, func(o *object) string {
			if paths := changedPaths("", before[o], lasting(o)); len(paths) > 0 {
				return "a poll changed " + strings.Join(paths, ", ")
			}
			return ""
		})); err != nil {
			return err
		}
	}
	return nil
}

// lasting returns the live object without what asking for a poll changes.
func lasting(o *object) values.Block {
	rest := o.live.Copy()
	rest.SetResourceVersion("")
	rest.SetManagedFields(nil)
	meta.RemoveAnnotations(rest, meta.AnnotationKeyReconcileRequestedAt)
	unstructured.RemoveNestedField(rest.Object, strings.Split(handledPath, ".")...)
	return rest.Object
}

// withoutWrites runs a step, and fails if the providers meanwhile create,
// update or delete a resource. Their events tell, and so does the simulator.
func (r *run) withoutWrites(ctx context.Context, step func() error) error {
	return r.withoutWritesBut(ctx, func(*object, corev1.Event) bool { return false }, step)
}

// withoutWritesBut is withoutWrites, but for the writes whose events are expected.
func (r *run) withoutWritesBut(ctx context.Context, expected func(*object, corev1.Event) bool, step func() error) error {
	var calls int
	if r.Azure != nil {
		calls = len(r.Azure.Calls())
	}
	before, err := r.writeEvents(ctx)
	if err != nil {
		return err
	}
	versions := map[*object]string{}
	for _, o := range r.resources {
		versions[o] = o.live.GetResourceVersion()
	}
	stepErr := step()
	if _, ok := errors.AsType[*StepError](stepErr); stepErr != nil && !ok {
		return stepErr
	}
	after, err := r.writeEvents(ctx)
	if err != nil {
		return errors.Join(stepErr, err)
	}
	var updated []string
	findings := findIn(r.resources, func(o *object) string {
		for uid, event := range after {
			switch {
			case event.InvolvedObject.UID != o.live.GetUID() || !isNews(event, before[uid].Count, versions[o]):
			case expected(o, event):
				updated = append(updated, strings.ToLower(o.id))
			default:
				return "it wrote to Azure: " + event.Message
			}
		}
		return ""
	})
	if r.Azure != nil && len(findings) == 0 {
		for _, call := range r.Azure.Calls()[calls:] {
			if call.IsWrite() && !slices.ContainsFunc(updated, func(id string) bool { return concerns(call, id) }) {
				findings = append(findings, Finding{Subject: azureSubject, Cause: "it received " + call.String()})
			}
		}
	}
	if stepFailure, ok := errors.AsType[*StepError](stepErr); ok {
		findings = append(findings, stepFailure.Findings...)
	}
	return failed(findings)
}

// concerns reports whether a call goes to a resource, or below it. An ID may be a data plane's URL, or join several with "|".
func concerns(call simulator.Call, id string) bool {
	host, _, _ := strings.Cut(call.Host, ":")
	return slices.ContainsFunc(strings.Split(id, "|"), func(part string) bool {
		return strings.HasPrefix(strings.ToLower(call.Path)+"/", part+"/") || strings.HasPrefix(strings.ToLower("https://"+host+call.Path)+"/", part+"/")
	})
}

// isNews reports whether an event tells of something since a step began, given
// its count and its object's resource version at that time. Events come from a
// queue, so an earlier one may be listed only later. It names the version that
// the object had when it first occurred.
func isNews(event corev1.Event, count int32, version string) bool {
	if order, err := resourceversion.CompareResourceVersion(event.InvolvedObject.ResourceVersion, version); err == nil && order <= 0 {
		count = max(count, 1)
	}
	return event.Count > count
}

// writeEvents returns the events that report a write to Azure, in the resources' namespaces.
func (r *run) writeEvents(ctx context.Context) (map[types.UID]corev1.Event, error) {
	events, listed := map[types.UID]corev1.Event{}, map[string]bool{}
	for _, o := range r.resources {
		namespace := cmp.Or(o.want.GetNamespace(), "default")
		if listed[namespace] {
			continue
		}
		listed[namespace] = true
		var list corev1.EventList
		if err := r.Kube.List(ctx, &list, client.InNamespace(namespace), client.MatchingFields{"type": corev1.EventTypeNormal}); err != nil {
			return nil, fmt.Errorf("cannot list events: %w", err)
		}
		for _, event := range list.Items {
			if slices.Contains([]string{"CreatedExternalResource", "RecoveredExternalResource", "UpdatedExternalResource", "DeletedExternalResource"}, event.Reason) {
				events[event.UID] = event
			}
		}
	}
	return events, nil
}
