package azuread

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
)

// A stuck connection ends no delete before its timeout. Each read gives the next letter: there, missing or failed.
type stuck struct {
	driver.Connection
	reads *string
}

var errTimeout = errors.New("timed out")

func (s stuck) Delete(driver.Target, driver.State) driver.Write { return s }

func (stuck) Apply(ctx context.Context, _ func(driver.Progress)) driver.Result {
	ctx, cancel := context.WithTimeoutCause(ctx, 10*missPause+time.Second, errTimeout)
	defer cancel()
	<-ctx.Done()
	return driver.Result{Err: context.Cause(ctx), Wrote: true}
}

func (s stuck) Read(context.Context, driver.Target, driver.State) (driver.Observation, error) {
	next := (*s.reads)[0]
	if *s.reads = (*s.reads)[1:] + "t"; next == 'f' {
		return driver.Observation{}, errors.New("no answer")
	}
	return driver.Observation{Exists: next == 't'}, nil
}

func TestADeleteEndsOnceItsResourceStaysMissing(t *testing.T) {
	for reads, want := range map[string]error{"tmm": nil, "mtmt": errTimeout, "mfmf": errTimeout} {
		synctest.Test(t, func(t *testing.T) {
			write := connection{Connection: stuck{reads: new(reads)}}.Delete(driver.Target{Kind: kindtest.Sample()}, driver.State{})
			if got := write.Apply(t.Context(), nil); !errors.Is(got.Err, want) {
				t.Errorf("after the reads %s: got %v, want %v", reads, got.Err, want)
			}
		})
	}
}
