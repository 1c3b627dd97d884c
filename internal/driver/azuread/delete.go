package azuread

import (
	"context"
	"errors"
	"time"

	"github.com/providerazure/provider-azure/internal/driver"
)

const (
	// A delete is over once so many reads in a row, with this pause before each, have missed its resource.
	missesNeeded = 2
	missPause    = 30 * time.Second
)

var errGone = errors.New("the resource is gone")

// A deletion is the plugin's, with a guard before it and a watch beside it.
type deletion struct {
	conn   connection
	target driver.Target
	prior  driver.State
}

func (c connection) Delete(t driver.Target, prior driver.State) driver.Write {
	return deletion{conn: c, target: t, prior: prior}
}

func (d deletion) Apply(ctx context.Context, report func(driver.Progress)) driver.Result {
	if hooked(d.target, ownCertificateOnly) {
		if err := d.conn.vetCertificate(ctx, d.target.ID); err != nil {
			return driver.Result{Err: err}
		}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() { cancel(d.awaitGone(ctx)) }()
	result := d.conn.Connection.Delete(d.target, d.prior).Apply(ctx, report)
	if errors.Is(context.Cause(ctx), errGone) {
		result.Err = nil
	}
	return result
}

// awaitGone is for a resource whose parent goes during its delete. The plugin may then wait for twenty minutes.
func (d deletion) awaitGone(ctx context.Context) error {
	for misses := 0; misses < missesNeeded; {
		select {
		case <-time.After(missPause):
		case <-ctx.Done():
			return ctx.Err()
		}
		o, err := d.conn.Read(ctx, d.target, d.prior)
		if misses++; err != nil || o.Exists {
			misses = 0
		}
	}
	return errGone
}
