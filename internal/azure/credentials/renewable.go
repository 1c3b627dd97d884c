package credentials

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

const (
	fetchTimeout = 30 * time.Second
	minBackoff   = time.Second
	maxBackoff   = time.Minute
)

// A lease is a value that is good until expiry, and due for renewal earlier.
type lease[T any] struct {
	value           T
	renewAt, expiry time.Time
}

// A renewable fetches a value when first asked and when its lease is due, for
// one caller at a time. After a failure it backs off, and meanwhile returns the
// old value while that is good and the failure otherwise.
type renewable[T any] struct {
	fetch      func(context.Context) (lease[T], error)
	maxBackoff time.Duration
	current    atomic.Pointer[lease[T]]

	// lock guards the rest. It is a channel so that waiting can be given up.
	lock    chan struct{}
	failure error
	backoff time.Duration
	retryAt time.Time
}

func newRenewable[T any](fetch func(context.Context) (lease[T], error)) *renewable[T] {
	r := &renewable[T]{fetch: fetch, maxBackoff: maxBackoff, lock: make(chan struct{}, 1)}
	r.current.Store(&lease[T]{})
	return r
}

func (r *renewable[T]) get(ctx context.Context) (T, error) {
	var none T
	held := r.current.Load()
	if time.Now().Before(held.renewAt) {
		return held.value, nil
	}

	select {
	case r.lock <- struct{}{}:
	default:
		if time.Now().Before(held.expiry) {
			return held.value, nil
		}
		select {
		case r.lock <- struct{}{}:
		case <-ctx.Done():
			return none, ctx.Err()
		}
	}
	defer func() { <-r.lock }()

	held = r.current.Load()
	if now := time.Now(); !now.Before(held.renewAt) && !now.Before(r.retryAt) {
		if fresh := r.renew(ctx); fresh != nil {
			return fresh.value, nil
		}
	}
	if time.Now().Before(held.expiry) {
		return held.value, nil
	}
	if err := ctx.Err(); err != nil {
		return none, err
	}
	return none, r.failure
}

// revoke ends a lease early, unless it has been replaced.
func (r *renewable[T]) revoke(held *lease[T]) { r.current.CompareAndSwap(held, &lease[T]{}) }

// renew returns the new lease, or nil if it got none.
func (r *renewable[T]) renew(ctx context.Context) *lease[T] {
	fetchCtx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	fresh, err := r.fetch(fetchCtx)
	if err == nil && !time.Now().Before(fresh.expiry) {
		err = errors.New("the token had expired when it arrived")
	}
	switch {
	case err == nil:
		r.current.Store(&fresh)
		r.failure, r.backoff = nil, 0
		return &fresh
	case ctx.Err() != nil:
		// The caller gave up, which says nothing of the credentials.
	default:
		// A repeated refusal keeps its first trace ID, so that the conditions
		// that show it are not written again.
		if !sameRefusal(r.failure, err) {
			r.failure = err
		}
		r.backoff = min(max(2*r.backoff, minBackoff), r.maxBackoff)
		r.retryAt = time.Now().Add(r.backoff)
	}
	return nil
}
