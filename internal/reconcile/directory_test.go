package reconcile_test

import (
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/driver/fake"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/reconcile/judge"
)

// These are the rules for a directory such as Entra's: it chooses IDs, they don't tell whose it is, and its reads lag.

func TestALaggingReadIsNoReasonToCreate(t *testing.T) {
	const lag = 2 * time.Minute
	since := func(annotation string, d time.Duration) map[string]string {
		return map[string]string{meta.AnnotationKeyExternalCreatePending: ago(time.Hour), annotation: ago(d)}
	}
	succeeded, failed := meta.AnnotationKeyExternalCreateSucceeded, meta.AnnotationKeyExternalCreateFailed
	shown, waits := `"id": "`+id+`"`, outcome{action: judge.Wait, tenure: record.Owned, says: "show"}
	halfMade := &record.Record{Creating: true, ID: id, Tenure: record.Owned}
	unseen := &record.Record{Creating: true, Tenure: record.Owned}
	lookedUp := declare.All(assigned, byNote)
	checkRules(t, map[string]rule{
		"even if another read has shown it": {scene: scene{lag: lag, record: owned(), status: shown, annotations: since(succeeded, time.Minute)}, want: waits},
		"until the lag is over": {
			scene: scene{lag: lag, record: owned(), status: shown, annotations: since(succeeded, lag)},
			want:  outcome{action: judge.Create, writes: "create t", tenure: record.Owned, says: "has vanished"},
		},
		"nor to let a deleted object go":        {scene: scene{lag: lag, deleted: true, record: owned(), status: shown, annotations: since(succeeded, time.Minute)}, want: waits},
		"after a create that failed with an ID": {scene: scene{lag: lag, declared: assigned, spec: `"name": "t"`, record: halfMade, annotations: since(failed, time.Minute)}, want: waits},
		"and after one that a lookup must find": {scene: scene{lag: lag, declared: lookedUp, spec: `"name": "t", "note": "n"`, record: unseen, annotations: since(failed, time.Minute)}, want: waits},
		"whose deleted object waits too": {
			scene: scene{lag: lag, deleted: true, declared: lookedUp, spec: `"name": "t", "note": "n"`, record: unseen, annotations: since(failed, time.Minute)}, want: waits,
		},
		"which is repeated once the lookup can be trusted": {
			scene: scene{lag: lag, declared: lookedUp, spec: `"name": "t", "note": "n"`, record: unseen, annotations: since(failed, lag)},
			want:  outcome{action: judge.Create, writes: "create by-azure", tenure: record.Owned},
		},
	})
}

func TestAnUnknownOutcomeSaysWhatToLookFor(t *testing.T) {
	interrupted := scene{
		declared: declare.All(assigned, declare.LookFor("a thing noted {note}")), spec: `"name": "t", "note": "n"`,
		record: &record.Record{Creating: true, Tenure: record.Owned}, annotations: map[string]string{meta.AnnotationKeyExternalCreatePending: ago(time.Hour)},
	}
	deleted, repeatable := interrupted, interrupted
	deleted.deleted, repeatable.declared = true, declare.All(assigned, declare.Preexisting())
	asks := outcome{tenure: record.Owned, reason: failure.CreateOutcomeUnknown, says: `It began at 1999-12-31T23:00:00Z. Look for a thing noted "n".`}
	checkRules(t, map[string]rule{
		"and creates nothing":                 {scene: interrupted, want: asks},
		"and keeps a deleted object":          {scene: deleted, want: asks},
		"unless the create can only find one": {scene: repeatable, want: outcome{action: judge.Create, writes: "create by-azure", tenure: record.Owned}},
	})
}

func TestAResourceStaysInItsTenant(t *testing.T) {
	elsewhere := edited(owned(), func(r *record.Record) { r.Tenant = "former" })
	refused := outcome{tenure: record.Owned, reason: failure.ReplacementRefused, says: "is in tenant former"}
	checkRules(t, map[string]rule{
		"it is not made again in another": {scene: scene{record: elsewhere, status: `"id": "` + id + `"`}, want: refused},
		"nor taken for deleted":           {scene: scene{record: elsewhere, status: `"id": "` + id + `"`, deleted: true}, want: refused},
		"but its object may leave it": {
			scene: scene{record: elsewhere, deleted: true, annotations: map[string]string{managed.OnDelete: "Keep"}}, want: outcome{action: judge.Release, tenure: record.Owned},
		},
	})
}

func TestABareIDNamesAResource(t *testing.T) {
	named := scene{spec: `"name": "t"`, annotations: map[string]string{meta.AnnotationKeyExternalName: "other"}, elsewhere: map[string]fake.Resource{other: *has("")}}
	whole := named
	named.declared, whole.declared = declare.All(assigned, declare.AssignedAfter(things+"/")), assigned
	checkRules(t, map[string]rule{
		"if its kind says what goes before it": {scene: named, want: outcome{tenure: record.Owned}},
		"and else it is refused":               {scene: whole, want: outcome{reason: failure.InvalidSpec, says: "whole Azure ID"}},
	})
}
