// Package lifecycle takes a manifest through its whole life, and says which
// objects fail at which step. It works through the Kubernetes API alone, and
// checks more where Azure is a simulator.
package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// TwiceAnnotation set to "true" on any object runs the manifest twice in a row,
// so that the second life meets whatever the first left.
const TwiceAnnotation = "lifecycle." + family.Domain + "/twice"

// A skipError ends a step that has nothing to work on, and says why.
type skipError string

func (s skipError) Error() string { return string(s) }

// A run is one life of a manifest.
type run struct {
	Target
	*stack

	out  io.Writer
	news *news
	// tried are the resources that go through every step.
	tried []*object
	// before are the simulator's resources at the start.
	before []string
	// released says that resources may exist whose objects would not delete them.
	released bool
}

// Run takes the objects through their life and writes a line for each step to
// out. If objects fail, the error is a *StepError. Unless the target is
// disposable, Run deletes what it made before it returns, even if ctx has ended.
func Run(ctx context.Context, target Target, objects []manifest.Object, out io.Writer) error {
	err := live(ctx, target, objects, out)
	for _, object := range objects {
		if err == nil && object.GetAnnotations()[TwiceAnnotation] == "true" {
			fmt.Fprintln(out, "Once more, under the same names:")
			return live(ctx, target, objects, out)
		}
	}
	return err
}

// begin returns a run that has done nothing yet, and the function that ends its watches.
func begin(ctx context.Context, target Target, objects []manifest.Object, out io.Writer) (*run, context.CancelFunc, error) {
	s, err := newStack(target.Kube, objects)
	if err != nil {
		return nil, nil, err
	}
	watching, end := context.WithCancel(context.WithoutCancel(ctx))
	r := &run{Target: target, stack: s, out: out, tried: s.resources, news: follow(watching, target.Kube, slices.Concat(s.resources, s.support))}
	if target.TryOnlyLast {
		r.tried = s.resources[len(s.resources)-1:]
	}
	return r, end, nil
}

func live(ctx context.Context, target Target, objects []manifest.Object, out io.Writer) error {
	r, end, err := begin(ctx, target, objects, out)
	if err != nil {
		return err
	}
	defer end()
	// Until this passes, the objects may be someone else's and must not be cleaned up.
	if err := r.do(ctx, "check that no object exists", r.refuseExistingObjects); err != nil {
		return err
	}
	for _, step := range []struct {
		name string
		do   func(context.Context) error
	}{
		{"check that no Azure resource exists", r.refuseExistingResources},
		{"create", r.create},
		{"poll three times with no write", r.proveQuiet},
		{"update", r.update},
		{"restart the providers", r.restart},
		{"rebuild from the manifest", r.rebuild},
		{"import", r.importAgain},
		{"delete", r.deleteResources},
		{"check that nothing is left", r.proveGone},
	} {
		if err := r.do(ctx, step.name, step.do); err != nil {
			if r.Disposable {
				return err
			}
			fmt.Fprintln(out, "Deleting what this run made.")
			return errors.Join(err, r.do(context.WithoutCancel(ctx), "clean up", r.cleanUp))
		}
	}
	return nil
}

func (r *run) do(ctx context.Context, name string, step func(context.Context) error) error {
	start := time.Now()
	err := step(ctx)
	if why, ok := errors.AsType[skipError](err); ok {
		fmt.Fprintf(r.out, "skip  %s: %s\n", name, why)
		return nil
	}
	if err != nil {
		fmt.Fprintf(r.out, "FAIL  %s\n", name)
		return fmt.Errorf("cannot %s: %w", name, err)
	}
	fmt.Fprintf(r.out, "ok    %s (%.0f s)\n", name, time.Since(start).Seconds())
	return nil
}

func (r *run) create(ctx context.Context) error {
	if err := r.apply(ctx, (*object).asWritten); err != nil {
		return err
	}
	if err := r.await(ctx, r.resources, converged); err != nil {
		return err
	}
	for _, o := range r.resources {
		o.rememberIdentity()
	}
	return nil
}

func (r *run) restart(ctx context.Context) error {
	return r.withoutWrites(ctx, func() error {
		if err := r.Restart(ctx, r.members()); err != nil {
			return err
		}
		return r.pollQuietly(ctx, 1)
	})
}
