package lifecycle

import (
	"context"
	"io"

	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// Adopt applies the manifests of resources that exist. They must become Ready and Synced, and stay
// as they are for three polls, with no write to Azure. It deletes nothing. Its results are as Run's.
func Adopt(ctx context.Context, target Target, objects []manifest.Object, out io.Writer) error {
	r, end, err := begin(ctx, target, objects, out)
	if err != nil {
		return err
	}
	defer end()
	if err := r.do(ctx, "check that no object exists", r.refuseExistingObjects); err != nil {
		return err
	}
	if err := r.do(ctx, "adopt with no write", func(ctx context.Context) error {
		return r.withoutWrites(ctx, func() error { return r.create(ctx) })
	}); err != nil {
		return err
	}
	return r.do(ctx, "poll three times with no write", r.proveQuiet)
}
