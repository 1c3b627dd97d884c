package reconcile

import (
	"context"
	"path"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/judge"
)

const (
	poolPoll    = 4 * time.Second
	poolTimeout = time.Hour
)

// pools reads and writes the two pools of a kind's rotations, past the Terraform provider.
type pools struct {
	declare.Rotation
	azure driver.ResourceManager
}

func poolsOf(conn driver.Connection, k *kind.Kind) pools {
	return pools{Rotation: *k.Declared.Rotation, azure: managerOf(conn)}
}

func (p pools) read(ctx context.Context, id string) (judge.PoolState, values.Block, error) {
	pool, err := p.azure.Get(ctx, id, p.APIVersion)
	if err != nil {
		return judge.PoolBusy, nil, err
	}
	return judge.StateOf(pool), pool.Properties, nil
}

// take carries a step out, and waits for Azure to finish it.
func (p pools) take(ctx context.Context, step judge.RotationStep, r record.Rotation, report func(driver.Progress)) driver.Result {
	switch step {
	case judge.RestorePool:
		return p.put(ctx, r.Pool, r.StandIn, report)
	case judge.RetryPool:
		return p.put(ctx, r.Pool, r.Pool, report)
	case judge.DropStandIn:
		return p.azure.Remove(r.StandIn, p.APIVersion).Apply(ctx, report)
	}
	return driver.Result{}
}

// put gives the pool with an ID the properties of a model.
func (p pools) put(ctx context.Context, id, model string, report func(driver.Progress)) driver.Result {
	_, properties, err := p.read(ctx, model)
	if err != nil || properties == nil {
		return driver.Result{Err: err} // Without the model, the next assessment starts afresh.
	}
	for _, name := range p.ReadOnly {
		delete(properties, name)
	}
	result := p.azure.Put(id, p.APIVersion, properties).Apply(ctx, report)
	if result.Err != nil {
		return result
	}
	result.Err = wait.PollUntilContextTimeout(ctx, poolPoll, poolTimeout, false, func(ctx context.Context) (bool, error) {
		state, _, err := p.read(ctx, id)
		if state == judge.PoolFailed || state == judge.PoolAbsent {
			err = failure.New(failure.ProvisioningFailed, "Azure could not make the pool %q; its activity log has the cause. The temporary pool stays until it can", path.Base(id))
		}
		return state == judge.PoolWorking, err
	})
	return result
}
