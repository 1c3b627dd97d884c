package lifecycle

import "context"

// importAgain deletes the objects but not their resources, and takes those over
// as a user would: by external name, first only observing, then in full.
func (r *run) importAgain(ctx context.Context) error {
	return r.withoutWrites(ctx, func() error {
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
