package reconcile_test

import (
	"testing"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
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

// pass reconciles once with the Secrets given by name, and returns the writes so far.
func (s stage) pass(secrets map[string]string) []string {
	s.Helper()
	s.request.Secrets = func(ref kind.SecretRef) (map[string][]byte, error) {
		if secrets[ref.Name] == "" {
			return nil, failure.New(failure.SecretUnavailable, "there is no Secret")
		}
		return map[string][]byte{ref.Key: []byte(secrets[ref.Name])}, nil
	}
	a, _ := s.assess() // Only the writes matter.
	return s.carryOut(a)
}

func TestASecondValueThatHasToWaitIsStillSent(t *testing.T) {
	s := scene{spec: withPassword, annotations: map[string]string{externalName: "t", managed.AsFound: "passwordSecretRef"}, azure: has(``)}.stage(t, kindtest.Schema{})
	s.pass(map[string]string{"s": "first"})
	s.azure.Set(id, *in(driver.Changing, has(``)))
	if writes := s.pass(map[string]string{"s": "second"}); writes != nil {
		t.Fatalf("got the writes %q while Azure is busy", writes)
	}
	s.azure.Set(id, *has(``))
	if writes := s.pass(map[string]string{"s": "second"}); len(writes) != 1 {
		t.Errorf("got the writes %q, want one update", writes)
	}
}

func TestSecretsThatComeOneByOneAreNoEdit(t *testing.T) {
	s := scene{
		declared:    declare.Sensitive("rule.action"),
		spec:        `"rule": [{"name": "a", "actionSecretRef": {"name": "a", "key": "k"}}, {"name": "b", "actionSecretRef": {"name": "b", "key": "k"}}]`,
		annotations: map[string]string{externalName: "t", managed.AsFound: "rule.action"},
		azure:       has(`"rule": [{"name": "a", "action": "real"}, {"name": "b", "action": "true"}]`),
	}.stage(t, kindtest.Schema{})
	for _, secrets := range []map[string]string{nil, {"a": "real"}, {"a": "real", "b": "slip"}, {"a": "real", "b": "slip"}} {
		if writes := s.pass(secrets); writes != nil {
			t.Fatalf("got the writes %q with the Secrets %v", writes, secrets)
		}
	}
	if writes := s.pass(map[string]string{"a": "real", "b": "new"}); len(writes) != 1 {
		t.Errorf("got the writes %q after an edit, want one update", writes)
	}
}
