package reconcile_test

import (
	"testing"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
)

func TestWhatAnImportHasFound(t *testing.T) {
	found := func(fields string) map[string]string {
		return map[string]string{externalName: "t", managed.AsFound: fields}
	}
	secret := found("passwordSecretRef")
	knew := func(r *record.Record) { r.Secrets = map[string]string{"password": "earlier"} }
	updated := outcome{action: update, writes: "update t", tenure: record.Owned}
	checkRules(t, map[string]rule{
		"a resource that matches needs no Secret": {
			scene: scene{spec: withPassword, annotations: secret, azure: has(``)}, want: outcome{tenure: record.Owned, says: "Nothing can be written"},
		},
		"nor one that a twin reads": {
			scene: scene{declared: declare.Sensitive("note"), spec: `"noteSecretRef": {"name": "s", "key": "k"}`, annotations: found("note"), azure: has(``)},
			want:  outcome{tenure: record.Owned, says: "Nothing can be written"},
		},
		"an update does": {
			scene: scene{spec: withPassword + `, "note": "n"`, annotations: secret, azure: has(``)}, want: outcome{reason: failure.SecretUnavailable},
		},
		"and so does a create": {scene: scene{spec: withPassword, annotations: secret}, want: outcome{reason: failure.SecretUnavailable}},
		"a Secret that was there is missed": {
			scene: scene{spec: withPassword, annotations: secret, record: edited(owned("password"), knew), status: seen, azure: has(``)},
			want:  outcome{tenure: record.Owned, reason: failure.SecretUnavailable},
		},
		"the first value is not sent": {
			scene: scene{spec: withPassword, password: "hunter2", annotations: secret, azure: has(``)}, want: outcome{tenure: record.Owned, says: managed.AsFound},
		},
		"not even if it comes later, or Azure shows another": {
			scene: scene{spec: withPassword, password: "hunter2", annotations: secret, record: owned(), status: seen, azure: has(`"password": "real"`)},
			want:  outcome{tenure: record.Owned, says: managed.AsFound},
		},
		"a second one is": {
			scene: scene{
				spec: withPassword, password: "hunter2", annotations: secret, status: seen, azure: has(``),
				record: edited(owned("password"), func(r *record.Record) { r.Unsent = map[string]string{"password": "first"} }),
			},
			want: updated,
		},
		"a text that could not be read is no difference": {
			scene: scene{spec: `"note": ""`, annotations: found("note"), azure: has(``)}, want: outcome{tenure: record.Owned, says: "is empty"},
		},
		"but a write might erase it": {
			scene: scene{spec: `"note": "", "tier": "Cool"`, annotations: found("note"), azure: has(``)}, want: outcome{reason: failure.InvalidSpec, says: "spec.forProvider.note is empty"},
		},
		"the annotation names fields": {
			scene: scene{annotations: found("nothing"), azure: has(``)}, want: outcome{reason: failure.InvalidSpec, says: managed.AsFound},
		},
	})
}
