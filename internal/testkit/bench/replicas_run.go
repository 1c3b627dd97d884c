package bench

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

// share measures three replicas, then stops one and kills one, and measures the last.
func (r *rig) share(ctx context.Context) (s sharing, _ error) {
	profiles, err := newProfiler(r.Profiles, r.Objects)
	if err != nil {
		return s, err
	}
	pods, err := r.launchHolders(ctx, replicas, profiles.flags()...)
	if err != nil {
		return s, err
	}
	if err := r.untilBalanced(ctx, pods); err != nil {
		return s, err
	}
	profiles.cpu(ctx, "adopt", r.Poll)
	if s.adoption, err = r.adoptEstate(ctx, pods); err != nil {
		return s, err
	}
	var polls []poll
	if s.replicas, polls, err = r.holdings(ctx, pods); err != nil {
		return s, err
	}
	profiles.heap(ctx, "replica")
	if err := profiles.wait(); err != nil {
		return s, err
	}
	if s.stopped, err = r.takeOver(ctx, pods[2].Terminate, pods[:2]); err != nil {
		return s, err
	}
	if s.killed, err = r.takeOver(ctx, pods[1].Kill, pods[:1]); err != nil {
		return s, err
	}
	alone, _, err := r.holdings(ctx, pods[:1])
	if err != nil {
		return s, err
	}
	s.alone = alone[0]
	profiles.heap(ctx, "alone")
	profiles.cpu(ctx, "poll", r.Poll)
	if err := profiles.wait(); err != nil {
		return s, err
	}
	pods[0].Kill()
	// It keeps one replica's pace, for a shorter time.
	r.Poll, r.Accounts = floorTime, max(int(time.Duration(r.Objects/replicas)*floorTime/r.Poll), 1)
	s.floor, err = r.floor(ctx, polls)
	return s, err
}

func (r *rig) holdAlone(ctx context.Context) (s sharing, _ error) {
	pods, err := r.launchHolders(ctx, 1)
	if err != nil {
		return s, err
	}
	if s.adoption, err = r.adoptEstate(ctx, pods); err != nil {
		return s, err
	}
	alone, _, err := r.holdings(ctx, pods)
	if err == nil {
		s.alone = alone[0]
	}
	return s, err
}

// launchHolders starts n providers in a cluster that has no kind of theirs but the cheap one.
func (r *rig) launchHolders(ctx context.Context, n int, flagsOfFirst ...string) (pods []*sandbox.Provider, _ error) {
	r.installed[replicaMember] = true
	for _, namespaced := range []bool{false, true} {
		file := family.Group(replicaMember, namespaced) + "_applicationsecuritygroups.yaml"
		if err := r.InstallCRDFiles(ctx, replicaMember, filepath.Join(r.checkout(), family.CRDDir, file)); err != nil {
			return nil, err
		}
	}
	for range n {
		p, err := r.launch(ctx, replicaMember, append(flagsOfFirst, "--max-reconcile-rate="+strconv.Itoa(2*pollsPerSecond))...)
		if err != nil {
			return nil, err
		}
		pods, flagsOfFirst = append(pods, p), nil
	}
	return pods, nil
}

// holdings waits until each object has been polled, and measures the next interval.
func (r *rig) holdings(ctx context.Context, holders []*sandbox.Provider) ([]holding, []poll, error) {
	if err := r.awaitRound(ctx); err != nil {
		return nil, nil, err
	}
	r.progress("measuring %d processes", len(holders))
	var steady steadyState
	var beside besides
	held := make([]holding, len(holders))
	used := map[int]*usage{r.APIServerPID: &beside.apiServer, r.EtcdPID: &beside.etcd}
	for i, p := range holders {
		used[p.PID()] = &held[i].usage
	}
	if err := duringEach(used, func() (err error) {
		steady, err = r.steadyState(ctx, r.Provider(family.Root).Process)
		beside.family = steady.usage
		return err
	}); err != nil {
		return nil, nil, err
	}
	for i, p := range holders {
		objects, err := p.Metric(ctx, readyMetric)
		if err != nil {
			return nil, nil, err
		}
		own := slices.DeleteFunc(slices.Clone(steady.polls), func(calls poll) bool { return !p.Sent(calls[0]) })
		held[i].objects, held[i].polls, held[i].beside = int(objects), len(own), beside
	}
	return held, steady.polls, nil
}

// awaitRound returns when each resource has been read from now on.
func (r *rig) awaitRound(ctx context.Context) error {
	r.progress("waiting for a poll of each object")
	r.Azure.ResetCalls()
	read, last := sets.New[string](), time.Time{}
	return r.until(ctx, "each object is polled", func() (bool, error) {
		// The log is in order of arrival only to within a moment.
		from := last.Add(-time.Second)
		last = time.Now()
		for _, c := range r.Azure.CallsWhere(func(c simulator.Call) bool { return c.Time.After(from) }) {
			if strings.Contains(c.Path, "/applicationSecurityGroups/") {
				read.Insert(c.Path)
			}
		}
		return read.Len() == r.Objects, nil
	})
}

func (r *rig) takeOver(ctx context.Context, end func(), others []*sandbox.Provider) (t takeover, err error) {
	r.progress("ending a replica")
	start := time.Now()
	end()
	if err := r.untilBalanced(ctx, others); err != nil {
		return t, err
	}
	t.shards = time.Since(start)
	t.first, err = during(others[0].PID(), func() error { return r.untilAllReady(ctx, others) })
	t.objects = time.Since(start)
	return t, err
}

func (r *rig) untilBalanced(ctx context.Context, pods []*sandbox.Provider) error {
	return r.until(ctx, "the replicas hold all shards", func() (bool, error) { return sandbox.Balanced(ctx, pods...) == nil, nil })
}

// untilAllReady asks the processes, as a watch of its own would cost the API server as much as another replica.
func (r *rig) untilAllReady(ctx context.Context, pods []*sandbox.Provider) error {
	return r.until(ctx, "the replicas count all objects as Ready", func() (bool, error) {
		var sum float64
		for _, p := range pods {
			ready, err := p.Metric(ctx, readyMetric)
			if err != nil {
				return false, fmt.Errorf("%w; the log ends with:\n%s", err, p.Tail(10))
			}
			sum += ready
		}
		return int(sum) == r.Objects, nil
	})
}

func (r *rig) until(ctx context.Context, what string, done func() (bool, error)) error {
	patience := 2*time.Minute + time.Duration(r.Objects)*50*time.Millisecond
	err := wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, patience, true, func(context.Context) (bool, error) { return done() })
	if err != nil {
		return fmt.Errorf("cannot wait until %s: %w", what, err)
	}
	return nil
}
