package secrets

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	rewatchDelay = 5 * time.Second
	// retention is how long a Secret is remembered after it was last asked for.
	retention = 24 * time.Hour
)

// NeedLeaderElection reports false: a standby reads Secrets too.
func (s *Store) NeedLeaderElection() bool {
	return false
}

// Start keeps the cache true until ctx ends. While it cannot watch, reads are
// live.
func (s *Store) Start(ctx context.Context) error {
	if !s.cache {
		return nil
	}
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := s.watch(ctx); ctx.Err() == nil {
			log.FromContext(ctx).Info("Cannot watch Secrets, so each is read from the API server when needed", "error", err)
		}
	}, rewatchDelay)
	return nil
}

// watch follows the metadata of all Secrets from now on, and keeps none of it.
func (s *Store) watch(ctx context.Context) error {
	now, err := s.metadata.List(ctx, metav1.ListOptions{Limit: 1})
	if err != nil {
		return err
	}
	w, err := watchtools.NewRetryWatcherWithContext(ctx, now.ResourceVersion, &cache.ListWatch{WatchFuncWithContext: s.metadata.Watch})
	if err != nil {
		return err
	}
	defer w.Stop()

	// Whatever was asked for before may have changed unseen.
	s.notify(s.reset(true)...)
	defer s.reset(false)

	sweep := time.NewTicker(time.Hour)
	defer sweep.Stop()
	for {
		select {
		case <-sweep.C:
			s.sweep()
		case event, open := <-w.ResultChan():
			if !open {
				return errors.New("the watch ended")
			}
			secret, ok := event.Object.(*metav1.PartialObjectMetadata)
			if !ok {
				return apierrors.FromObject(event.Object)
			}
			s.changed(event.Type, secret)
		}
	}
}

func (s *Store) changed(how watch.EventType, secret *metav1.PartialObjectMetadata) {
	key := types.NamespacedName{Namespace: secret.Namespace, Name: secret.Name}
	s.mu.Lock()
	e := s.entries[key]
	if e != nil && (how == watch.Deleted || e.secret == nil || e.secret.ResourceVersion != secret.ResourceVersion) {
		s.entries[key] = &entry{asked: e.asked}
	}
	s.mu.Unlock()
	// Even if one reader has seen this version already, the others have not.
	if e != nil {
		s.notify(key)
	}
}

// reset drops every reply, and returns the Secrets that were asked for.
func (s *Store) reset(watching bool) []types.NamespacedName {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watching = watching
	for key, e := range s.entries {
		s.entries[key] = &entry{asked: e.asked}
	}
	return slices.Collect(maps.Keys(s.entries))
}

func (s *Store) sweep() {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.entries, func(_ types.NamespacedName, e *entry) bool { return time.Since(e.asked) > retention })
}

func (s *Store) notify(keys ...types.NamespacedName) {
	s.mu.Lock()
	listeners := s.listeners
	s.mu.Unlock()
	for _, key := range keys {
		for _, listener := range listeners {
			listener(key)
		}
	}
}
