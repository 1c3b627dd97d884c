package importer

import (
	"testing"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/values"
)

func TestMendingADraft(t *testing.T) {
	for reason, c := range map[string]struct {
		observed, arguments string
		// field is at fault for as long as it is set, or with needed for as long as it is not.
		field  string
		needed bool
		want   string
		found  string
	}{
		"a default that a rule demands is spelt out":  {`{"tier": "Hot"}`, `{}`, "tier", true, `{"tier":"Hot"}`, ""},
		"an optional value that is refused stays out": {`{"note": "n"}`, `{"note": "n"}`, "note", false, `{}`, ""},
		"a required one is named as found":            {`{"location": "old"}`, `{"location": "old"}`, "location", false, `{"location":"old"}`, "location"},
		"a block that is not in use stays out":        {`{"network": {}}`, `{"network": {}}`, "network", false, `{}`, ""},
		"one that is in use is kept": {
			`{"network": {"default_action": "Deny"}}`, `{"network": {"default_action": "Deny"}}`, "network", false, `{"network":{"default_action":"Deny"}}`, "network",
		},
		"a text that was not read is named, though no rule refuses it": {`{}`, `{"location": ""}`, "note", false, `{"location":""}`, "location"},
		"a secret is asked for, and never copied": {
			`{"password": "hunter2"}`, `{}`, "password", true, values.Format(values.Block{"password": standIn(kindtest.Sample().Fields.Find("password"))}), "passwordSecretRef",
		},
	} {
		d := draft{kind: kindtest.Sample(), observed: kindtest.JSON(c.observed), validate: func(arguments values.Block) driver.Faults {
			if (arguments[c.field] == nil) == c.needed {
				return driver.Faults{{Field: c.field}}
			}
			return nil
		}}
		arguments, faults := d.mend(kindtest.JSON(c.arguments))
		if got, found := values.Format(arguments), asFound(d.kind, arguments, faults); got != c.want || found != c.found {
			t.Errorf("%s: got %s with %q as found, want %s with %q", reason, got, found, c.want, c.found)
		}
	}
}
