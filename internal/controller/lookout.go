package controller

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"
	"k8s.io/utils/clock"
)

// lookoutRate is how many lookouts may begin in a second. Each that finds no room on a
// connection opens another, so all at once would cause a handshake for each kind.
const lookoutRate = 200

// A lookout stands in for the informer of a kind that has no object, at a small part of
// its cost. Most clusters use few of a member's kinds.
type lookout struct {
	objects metadata.ResourceInterface
	log     logr.Logger
	// inform starts the informer. It returns the test of whether that has told of every object.
	inform func(context.Context) (hasListed func() bool, err error)

	// empty is true from a listing with no object until one appears.
	empty    atomic.Bool
	informed atomic.Pointer[func() bool]
}

// hasListed reports whether the controller has been told of every object of the kind.
func (l *lookout) hasListed() bool {
	if test := l.informed.Load(); test != nil {
		return (*test)()
	}
	return l.empty.Load()
}

// run returns when the informer has taken over, or ctx has ended.
func (l *lookout) run(ctx context.Context) {
	// These are the waits of an informer.
	pause := wait.Backoff{Duration: 800 * time.Millisecond, Factor: 2, Jitter: 1, Steps: 7, Cap: 30 * time.Second}
	_ = pause.DelayWithReset(clock.RealClock{}, 2*time.Minute).Until(ctx, true, false, func(ctx context.Context) (bool, error) { // It fails only as ctx ends.
		err := l.look(ctx)
		if err != nil && ctx.Err() == nil {
			l.log.Error(err, "Cannot watch a kind")
		}
		return l.informed.Load() != nil, nil
	})
}

// look starts the informer if the kind has an object, or gets one during one watch.
func (l *lookout) look(ctx context.Context) error {
	list, err := l.objects.List(ctx, metav1.ListOptions{Limit: 1})
	if err != nil {
		return err
	}
	if len(list.Items) == 0 && list.Continue == "" {
		l.empty.Store(true)
		if appeared, err := l.await(ctx, list.ResourceVersion); !appeared {
			return err
		}
	}
	l.empty.Store(false)
	hasListed, err := l.inform(ctx)
	if err == nil {
		l.informed.Store(&hasListed)
	}
	return err
}

func (l *lookout) await(ctx context.Context, version string) (appeared bool, err error) {
	events, err := l.objects.Watch(ctx, metav1.ListOptions{ResourceVersion: version})
	if err != nil {
		return false, err
	}
	defer events.Stop()
	select {
	case event, open := <-events.ResultChan():
		if event.Type == apiwatch.Error {
			return false, apierrors.FromObject(event.Object)
		}
		return open, nil
	case <-ctx.Done():
		return false, nil
	}
}
