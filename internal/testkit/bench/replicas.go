package bench

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const (
	replicas = 3
	// Azure allows 3,000 application security groups in a subscription's region, and 800 in a resource group.
	perSubscription, perGroup = 1000, 10
	// pollsPerSecond is the most that the scenario asks for. All must fit beside the API server on two cores.
	pollsPerSecond = 500
	floorTime      = 12 * time.Second
	// replicaMember has the cheap kind, whose poll is one read.
	replicaMember = "network"
	readyMetric   = "crossplane_managed_resource_ready"
)

var cheapKind = schema.GroupVersionKind{Group: family.Group(replicaMember, true), Version: "v1beta1", Kind: "ApplicationSecurityGroup"}

// A holding is what one process used for its objects in a steady state.
type holding struct {
	usage

	objects, polls int
	// beside is what the other processes used meanwhile.
	beside besides
}

type besides struct{ family, apiServer, etcd usage }

// A takeover is the time from a replica's end until the others hold all shards, and have all objects.
type takeover struct {
	shards, objects time.Duration
	// first is what the first replica used meanwhile.
	first usage
}

// An adoption is what it took to bring all objects to Ready.
type adoption struct {
	time      time.Duration
	providers []usage
	apiServer usage
}

// A sharing is what one subject's processes used for the objects.
type sharing struct {
	adoption adoption
	// replicas is empty for the baseline, which has only one process.
	replicas []holding
	alone    holding
	floor    time.Duration

	stopped, killed takeover
}

func replicasTable(ctx context.Context, o Options) (table, error) {
	if o.Objects < replicas*perGroup {
		return nil, fmt.Errorf("it needs at least %d objects", replicas*perGroup)
	}
	o.Poll, o.Rounds = max(o.Poll, time.Duration(o.Objects/pollsPerSecond)*time.Second), 1
	ours, err := withRig(ctx, o, Subject{}, simulator.Options{}, (*rig).share)
	if err != nil {
		return nil, err
	}
	var c comparison[holding]
	for i, held := range ours.replicas {
		c.column(fmt.Sprint("Replica ", i+1), held)
	}
	c.column("The last alone", ours.alone)
	took := []string{"To Ready: time", seconds(ours.adoption.time), "", "", ""}
	served := []string{"To Ready: kube-apiserver's CPU", seconds(ours.adoption.apiServer.cpu), "", "", ""}
	spent := []string{"To Ready: CPU"}
	for _, used := range ours.adoption.providers {
		spent = append(spent, seconds(used.cpu))
	}
	spent = append(spent, "")
	for _, baseline := range o.subjects()[1:] {
		theirs, err := withRig(ctx, o, baseline, simulator.Options{}, (*rig).holdAlone)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", baseline.heading(), err)
		}
		c.column(baseline.heading(), theirs.alone)
		a := theirs.adoption
		took, served, spent = append(took, seconds(a.time)), append(served, seconds(a.apiServer.cpu)), append(spent, seconds(a.providers[0].cpu))
	}
	return append(holdingRows(c, ours.floor), took, spent, served,
		[]string{"Stopped: until others hold its shards", seconds(ours.stopped.shards)},
		[]string{"Stopped: until they have its objects", seconds(ours.stopped.objects)},
		[]string{"Killed: until others hold its shards", seconds(ours.killed.shards)},
		[]string{"Killed: until they have its objects", seconds(ours.killed.objects)},
		[]string{"Killed: the last one's peak memory", megabytes(ours.killed.first.memory)},
	), nil
}

func holdingRows(c comparison[holding], floor time.Duration) table {
	c.row("Objects", func(h holding) string { return strconv.Itoa(h.objects) })
	c.row("Polls measured", func(h holding) string { return strconv.Itoa(h.polls) })
	c.row("Anonymous memory", func(h holding) string { return megabytes(h.memory) })
	c.row("CPU in a poll interval", func(h holding) string { return seconds(h.cpu) })
	c.row("CPU per poll", func(h holding) string { return milliseconds(h.cpu / time.Duration(max(h.polls, 1))) })
	c.row("Floor: its bare call", func(holding) string { return milliseconds(floor) })
	c.row("The family's provider: memory", func(h holding) string { return megabytes(h.beside.family.memory) })
	c.row("The family's provider: CPU", func(h holding) string { return seconds(h.beside.family.cpu) })
	c.row("kube-apiserver: memory", func(h holding) string { return megabytes(h.beside.apiServer.memory) })
	c.row("kube-apiserver: CPU", func(h holding) string { return seconds(h.beside.apiServer.cpu) })
	c.row("etcd: memory", func(h holding) string { return megabytes(h.beside.etcd.memory) })
	return c.rows
}
