package controller

import (
	"context"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/health"
)

// health returns what Flux and Argo CD make of an object, and checks what holds in every state.
func (r *rig) health(name string) string {
	r.Helper()
	o := r.get(name)
	conditions := values.Blocks(values.Get(o.Object, "status.conditions"))
	if conditions[0]["type"] != "Synced" || o.GetCondition(xpv2.TypeReady).Reason == "" || (o.GetCondition(typeStalled).Reason != "" && o.GetCondition(typeReconciling).Reason != "") {
		r.Errorf("%s has the conditions %s", name, values.Format(conditions))
	}
	verdicts, err := health.Of("../..", o.Unstructured)
	r.must(err)
	return verdicts
}

func TestWhatGitOpsToolsSee(t *testing.T) {
	const current, progressing, retrying, failed = "Current Healthy", "InProgress Progressing", "InProgress Degraded", "Failed Degraded"
	type answer func(context.Context) error
	hang := answer(func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() })
	fail := func(reason failure.Reason) answer {
		return func(context.Context) error { return failure.New(reason, "no") }
	}
	edit := func(path string, value any) func(*rig) { return func(r *rig) { r.set("a", path, value) } }
	annotate := func(name string) func(*rig) {
		return func(r *rig) { r.annotate(name, "true") }
	}
	in := func(p driver.Provisioning) func(*rig) {
		return func(r *rig) {
			resource, _ := r.azure.Lookup(things + "a")
			resource.Provisioning = p
			r.azure.Set(things+"a", resource)
			r.during(testPoll)
		}
	}
	pause, move, update := annotate("crossplane.io/paused"), edit("spec.forProvider.location", "east"), edit("spec.forProvider.note", "new")
	for state, c := range map[string]struct {
		// answer is Azure's to the calls with the verb.
		verb   string
		answer answer
		steps  []func(*rig)
		// want is kstatus's verdict and Argo CD's.
		want, warnings string
	}{
		"in order":                   {want: current},
		"being created":              {verb: "create", answer: hang, want: progressing},
		"never read":                 {verb: "read", answer: fail(failure.AzureUnavailable), want: retrying, warnings: "AzureUnavailable"},
		"waiting for a reference":    {verb: "read", answer: fail(failure.ReferenceUnresolved), steps: []func(*rig){func(r *rig) { r.during(time.Hour) }}, want: progressing},
		"waiting for its parent":     {verb: "create", answer: fail(failure.ResourceBusy), want: progressing},
		"being updated":              {verb: "update", answer: hang, steps: []func(*rig){update}, want: progressing},
		"an edit that Azure refuses": {verb: "update", answer: fail(failure.AzureRefused), steps: []func(*rig){update}, want: retrying, warnings: "AzureRefused"},
		"and goes on refusing":       {verb: "create", answer: fail(failure.AzureRefused), steps: []func(*rig){func(r *rig) { r.during(stallAfter + lastRetry) }}, want: failed, warnings: "AzureRefused"},
		"until an edit starts it afresh": {
			verb: "read", answer: fail(failure.AzureRefused), steps: []func(*rig){func(r *rig) { r.during(time.Hour) }, update}, want: retrying, warnings: "AzureRefused",
		},
		"an edit that we refuse":       {steps: []func(*rig){move}, want: failed, warnings: "ReplacementRefused"},
		"which is taken back":          {steps: []func(*rig){move, edit("spec.forProvider.location", "west")}, want: current, warnings: "ReplacementRefused"},
		"an edit that nobody has seen": {steps: []func(*rig){func(r *rig) { r.stop() }, update}, want: progressing},
		"being replaced":               {verb: "delete", answer: hang, steps: []func(*rig){annotate(managed.AllowReplacement), move}, want: progressing, warnings: warnReplacing},
		"replaced":                     {steps: []func(*rig){annotate(managed.AllowReplacement), move}, want: current, warnings: warnReplacing},
		"failed in Azure":              {steps: []func(*rig){in(driver.Provisioning{State: "Failed", Phase: driver.Failed})}, want: failed, warnings: "ProvisioningFailed"},
		"in an unknown state":          {steps: []func(*rig){in(driver.Provisioning{State: "Odd", Phase: driver.Unknown})}, want: progressing},
		"paused":                       {steps: []func(*rig){pause}, want: "Current Suspended"},
		"edited while paused":          {steps: []func(*rig){pause, update}, want: "InProgress Suspended"},
		"paused with an edit refused":  {steps: []func(*rig){move, pause}, want: "InProgress Suspended", warnings: "ReplacementRefused"},
		"being deleted":                {verb: "delete", answer: hang, steps: []func(*rig){func(r *rig) { r.remove("a") }}, want: "Terminating Progressing"},
		"deleted, and protected":       {steps: []func(*rig){annotate(managed.DeletionProtection), func(r *rig) { r.remove("a") }}, want: "Terminating Degraded", warnings: "DeletionProtected"},
		"made again after it vanished": {
			steps: []func(*rig){func(r *rig) {
				conn, _ := r.azure.Connect(driver.Access{})
				conn.Delete(driver.Target{ID: things + "a"}, driver.State{}).Apply(r.Context(), nil)
				r.during(2 * testPoll)
			}},
			want: current, warnings: warnVanished,
		},
	} {
		t.Run(state, func(t *testing.T) {
			inRig(t, func(ctx context.Context, call string, _ func(driver.Progress)) error {
				if c.answer != nil && strings.HasPrefix(call, c.verb) {
					return c.answer(ctx)
				}
				return nil
			}, func(r *rig) {
				r.add("a", "default")
				for _, step := range c.steps {
					step(r)
				}
				r.during(5 * time.Second)
				r.expect("its health", r.health("a"), c.want)
				r.expect("its Warnings", r.warnings(), c.warnings)
			})
		})
	}
}
