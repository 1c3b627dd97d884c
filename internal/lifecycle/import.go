package lifecycle

import (
	"context"
	"regexp"

	corev1 "k8s.io/api/core/v1"
)

// onlySecrets matches the event of an update that changed nothing but sensitive fields.
var onlySecrets = regexp.MustCompile(`^Changed (\S+ from \(sensitive\) to \(sensitive\)(; |$))+$`)

// importAgain deletes the objects but not their resources, and takes those over
// as a user would: by external name, first only observing, then in full. A new
// owner sends the secrets that Azure doesn't return, and writes nothing else.
func (r *run) importAgain(ctx context.Context) error {
	return r.withoutWritesBut(ctx, func(e corev1.Event) bool { return onlySecrets.MatchString(e.Message) }, func() error {
		r.released = true
		if err := r.apply(ctx, (*object).asObserver); err != nil {
			return err
		}
		if err := r.deleteResources(ctx); err != nil {
			return err
		}
		for _, as := range []form{(*object).asObserver, (*object).asImported} {
			if err := r.apply(ctx, as); err != nil {
				return err
			}
			if err := r.await(ctx, r.resources, converged); err != nil {
				return err
			}
			if err := failed(findIn(r.resources, sameResource)); err != nil {
				return err
			}
		}
		r.released = false
		return r.settle(ctx)
	})
}
