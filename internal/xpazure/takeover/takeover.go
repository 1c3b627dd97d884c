// Package takeover reads a cluster that runs provider-upjet-azure, and tells what
// would block or change if it ran this family. It changes nothing.
package takeover

import (
	"context"
	"slices"

	"github.com/providerazure/provider-azure/internal/xpazure/azure"
	"github.com/providerazure/provider-azure/internal/xpazure/cluster"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/plan"
	"github.com/providerazure/provider-azure/internal/xpazure/takeover/route"
)

// A Survey only reads.
type Survey struct {
	Kinds    kinds.Set
	Cluster  *cluster.Cluster
	Azure    *azure.Azure
	Progress *console.Progress
}

// Report finds out what a switch to the target would mean. What it can't read is a finding, and no error.
func (s Survey) Report(ctx context.Context, target route.Target) (Report, error) {
	found := findings{}
	in := read(ctx, found, s.Kinds, s.Cluster)

	found.kinds(in.definitions, in.unshipped)
	found.fields(ctx, s.Kinds, slices.Concat(in.managed, in.configs))
	found.compositions(s.Kinds, in.compositions)
	found.dependants(in.Lock, target.Registry)
	providers := found.providers(in.Installation)
	for _, p := range providers {
		found.runtime(p, in.variablesFrom(ctx, p))
	}
	in.Flags = found.tenants(s.Kinds, providers, in.configs, in.managed)

	var first *plan.Report
	if drift, err := (plan.Planner{Kinds: s.Kinds, Cluster: in.cluster, Azure: s.Azure, Progress: s.Progress}).Drift(ctx, ""); err != nil {
		found.add(Unread, Reconcile, err.Error())
	} else {
		first = &drift
		found.reconcile(drift, in.managed)
	}
	if in.partial {
		return newReport(found, first, nil), nil
	}
	way, err := route.For(in.Installation, target)
	if err != nil {
		return Report{}, err
	}
	return newReport(found, first, &way), nil
}
