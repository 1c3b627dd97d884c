package lifecycle

import (
	"context"
	"regexp"

	corev1 "k8s.io/api/core/v1"
)

// onlySecrets matches the event of an update that changed nothing but sensitive fields.
var onlySecrets = regexp.MustCompile(`^Changed (\S+ from \(sensitive\) to \(sensitive\)(; |$))+$`)

// rebuild applies the manifest as it is written to resources that have lost their
// objects, as when a cluster is made anew from Git. A setting that always exists may be set again.
func (r *run) rebuild(ctx context.Context) error {
	if !r.Disposable {
		return skipError("an object that did not find its resource would make a second one")
	}
	setsAgain := func(o *object, e corev1.Event) bool {
		return e.Reason == "CreatedExternalResource" && o.declaration().Identity.Preexisting
	}
	return r.withoutWritesBut(ctx, setsAgain, func() error { return r.replaceObjects(ctx, (*object).asRebuilt) })
}

// importAgain takes the resources over as a user would: by external name, first only
// observing, then in full. A new owner sends the secrets that Azure doesn't return,
// and writes nothing else.
func (r *run) importAgain(ctx context.Context) error {
	return r.withoutWritesBut(ctx, func(_ *object, e corev1.Event) bool { return onlySecrets.MatchString(e.Message) }, func() error {
		if err := r.replaceObjects(ctx, (*object).asObserver, (*object).asImported); err != nil {
			return err
		}
		r.released = false
		return r.settle(ctx)
	})
}

// replaceObjects deletes the objects but not their resources. It then applies them
// in each form in turn, and checks that they have found the same resources.
func (r *run) replaceObjects(ctx context.Context, forms ...form) error {
	r.released = true
	if err := applyEach(ctx, r.Kube, r.tried, (*object).asObserver); err != nil {
		return err
	}
	if err := r.deleteWithSecrets(ctx, r.tried); err != nil {
		return err
	}
	for _, as := range forms {
		if err := applyEach(ctx, r.Kube, r.tried, as); err != nil {
			return err
		}
		if err := r.await(ctx, r.tried, converged); err != nil {
			return err
		}
		if err := failed(findIn(r.tried, sameResource)); err != nil {
			return err
		}
	}
	return nil
}
