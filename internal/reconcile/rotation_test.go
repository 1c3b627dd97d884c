package reconcile

import "testing"

func TestNextStep(t *testing.T) {
	for reason, c := range map[string]struct {
		pool, standIn poolState
		rebuild       bool
		want          rotationStep
	}{
		"nothing is left":                        {poolWorking, poolAbsent, true, noStep},
		"a stand-in is not there until it works": {poolWorking, poolBusy, true, awaitPools},
		"one that failed makes way for another":  {poolWorking, poolFailed, true, dropStandIn},
		"one that works lets azurerm go on":      {poolWorking, poolWorking, true, noStep},
		"the old pool is going":                  {poolBusy, poolWorking, true, awaitPools},
		"it has gone":                            {poolAbsent, poolWorking, false, restorePool},
		"the new one has failed":                 {poolFailed, poolWorking, false, retryPool},
		"and the user has tried another size":    {poolFailed, poolWorking, true, noStep},
		"only the stand-in is left to delete":    {poolWorking, poolWorking, false, dropStandIn},
	} {
		if got := nextStep(c.pool, c.standIn, c.rebuild); got != c.want {
			t.Errorf("%s: got %d, want %d", reason, got, c.want)
		}
	}
}

func TestTheLastWorkingPoolIsNeverDeleted(t *testing.T) {
	states := []poolState{poolAbsent, poolBusy, poolFailed, poolWorking}
	for _, other := range states[:3] {
		for _, rebuild := range []bool{false, true} {
			if nextStep(other, poolWorking, rebuild) == dropStandIn {
				t.Errorf("a working stand-in is deleted beside a pool in state %d", other)
			}
			// Left to itself, azurerm deletes the pool whenever a stand-in exists.
			if other != poolAbsent && nextStep(poolWorking, other, rebuild) == noStep {
				t.Errorf("azurerm is let at a working pool beside a stand-in in state %d", other)
			}
		}
	}
}
