package judge

import "testing"

func TestNextStep(t *testing.T) {
	for reason, c := range map[string]struct {
		pool, standIn PoolState
		rebuild       bool
		want          RotationStep
	}{
		"nothing is left":                        {PoolWorking, PoolAbsent, true, noStep},
		"a stand-in is not there until it works": {PoolWorking, PoolBusy, true, awaitPools},
		"one that failed makes way for another":  {PoolWorking, PoolFailed, true, DropStandIn},
		"one that works lets azurerm go on":      {PoolWorking, PoolWorking, true, noStep},
		"the old pool is going":                  {PoolBusy, PoolWorking, true, awaitPools},
		"it has gone":                            {PoolAbsent, PoolWorking, false, RestorePool},
		"the new one has failed":                 {PoolFailed, PoolWorking, false, RetryPool},
		"and the user has tried another size":    {PoolFailed, PoolWorking, true, noStep},
		"only the stand-in is left to delete":    {PoolWorking, PoolWorking, false, DropStandIn},
	} {
		if got := nextStep(c.pool, c.standIn, c.rebuild); got != c.want {
			t.Errorf("%s: got %d, want %d", reason, got, c.want)
		}
	}
}

func TestTheLastWorkingPoolIsNeverDeleted(t *testing.T) {
	states := []PoolState{PoolAbsent, PoolBusy, PoolFailed, PoolWorking}
	for _, other := range states[:3] {
		for _, rebuild := range []bool{false, true} {
			if nextStep(other, PoolWorking, rebuild) == DropStandIn {
				t.Errorf("a working stand-in is deleted beside a pool in state %d", other)
			}
			// Left to itself, azurerm deletes the pool whenever a stand-in exists.
			if other != PoolAbsent && nextStep(PoolWorking, other, rebuild) == noStep {
				t.Errorf("azurerm is let at a working pool beside a stand-in in state %d", other)
			}
		}
	}
}
