package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

type block = map[string]any

func account(name string) kinds.Key {
	return kinds.Key{Group: "storage.example", Kind: "Account", Name: name}
}

func change(field string, old, planned any) Change {
	return Change{Path: "spec.forProvider." + field, Old: old, New: planned, shown: planned}
}

var (
	secret  = Change{Path: "spec.forProvider.password", Sensitive: true}
	pending = Change{Path: "spec.forProvider.subnetId", Unknown: true, shown: unknown.Until("Subnet a exists")}
	move    = Change{Path: "spec.forProvider.location", Old: "a", New: "b", shown: "b", Replaces: true}
)

func TestTheLinesOfAChange(t *testing.T) {
	for reason, tc := range map[string]struct {
		change Change
		of     Action
		want   []string
	}{
		"a new value":                  {change("size", nil, 3), Update, []string{"+ size = 3"}},
		"a changed value":              {change("tier", "Hot", "Cool"), Update, []string{`~ tier = "Hot" -> "Cool"`}},
		"a removed value":              {change("tier", "Hot", nil), Update, []string{`- tier = "Hot" -> (unset)`}},
		"false is a value":             {change("public", true, false), Update, []string{"~ public = true -> false"}},
		"a replacement is marked":      {move, Refuse, []string{`~ location = "a" -> "b"  # needs a replacement`}},
		"a stand-in has no quotes":     {pending, Create, []string{"+ subnetId = (unknown until Subnet a exists)"}},
		"a new secret is hidden":       {secret, Create, []string{"+ password = (sensitive)"}},
		"and so is a changed one":      {secret, Update, []string{"~ password = (sensitive)"}},
		"a plain list is shown whole":  {change("zones", []any{"1"}, []any{"1", "2"}), Update, []string{`~ zones = ["1"] -> ["1","2"]`}},
		"a key with a dot is set off":  {change("tags", nil, block{"a.b": "x"}), Update, []string{`+ tags[a.b] = "x"`}},
		"a block is shown by its leaf": {change("a", block{"b": block{"c": 1}}, block{"b": block{"c": 2}}), Update, []string{"~ a.b.c = 1 -> 2"}},
		"a map shows the keys that differ, in order": {
			change("tags", block{"same": "x", "gone": "x", "edited": "x"}, block{"same": "x", "new": "y", "edited": "y"}), Update,
			[]string{`~ tags.edited = "x" -> "y"`, `- tags.gone = "x" -> (unset)`, `+ tags.new = "y"`},
		},
		"a long list shows the items that one side has": {
			change("ids", []any{strings.Repeat("a", 60), "b"}, []any{strings.Repeat("a", 60), "c"}), Update, []string{`- ids[] = "b"`, `+ ids[] = "c"`},
		},
		"a list of blocks shows the items that one side has": {
			change("rules", []any{block{"port": 1}, block{"port": 2}}, []any{block{"port": 3}, block{"port": 1}}), Update,
			[]string{`- rules[] = {"port":2}`, `+ rules[] = {"port":3}`},
		},
	} {
		var out strings.Builder
		tc.change.print(console.NewPrinter(&out), tc.of)
		if diff := cmp.Diff("    "+strings.Join(tc.want, "\n    ")+"\n", out.String()); diff != "" {
			t.Errorf("%s:\n%s", reason, diff)
		}
	}
}

func TestText(t *testing.T) {
	quiet := Item{Object: account("quiet"), Action: None}
	for reason, tc := range map[string]struct {
		report  Report
		changes bool
		want    string
	}{
		"an unchanged object is only counted": {newReport([]Item{quiet}, nil), false, "No changes: Azure has nothing to do for 1 object.\n"},
		"unless it has a note": {newReport([]Item{quiet, {Object: account("a"), Action: None, Notes: []string{"it is paused"}}}, []string{"No cluster was read."}), false, `No cluster was read.

= Account a stays as it is
    # it is paused

No changes: Azure has nothing to do for 2 objects.
`},
		"creates and updates are always totalled": {newReport([]Item{{Object: account("a"), Action: Wait, Message: "Azure is busy"}}, nil), true, `? Account a has to wait
    Azure is busy

Plan: 0 to create, 0 to update, 1 waiting.
`},
		"items keep their order, and totals have their own": {newReport([]Item{
			quiet,
			{Object: account("e"), Action: Fail, Reason: "AzureRefused", Message: "403"},
			{Object: account("d"), Action: Refuse, Changes: []Change{move}},
			{Object: account("c"), Action: Delete, ID: "/accounts/c"},
			{Object: account("b"), Action: Update, ID: "/accounts/b", Changes: []Change{secret}, Notes: []string{"it adopts"}},
			{Object: account("a"), Action: Create, File: "a.yaml", Line: 4, Changes: []Change{secret}},
		}, nil), true, `x Account e cannot be planned
    AzureRefused: 403

! Account d would have to be replaced, which the provider refuses
    ~ location = "a" -> "b"  # needs a replacement

- Account c will be deleted
    # /accounts/c

~ Account b will be updated in place
    # /accounts/b
    ~ password = (sensitive)
    # it adopts

+ Account a will be created (a.yaml:4)
    + password = (sensitive)

Plan: 1 to create, 1 to update, 1 to delete, 1 refused, 1 failed, 1 unchanged.
`},
	} {
		var out strings.Builder
		tc.report.Print(console.NewPrinter(&out))
		if diff := cmp.Diff(tc.want, out.String()); diff != "" {
			t.Errorf("%s:\n%s", reason, diff)
		}
		if got := tc.report.HasChanges(); got != tc.changes {
			t.Errorf("%s: HasChanges is %t", reason, got)
		}
	}
}

func TestJSON(t *testing.T) {
	const want = `{
		"summary": {"block": 0, "create": 1, "delete": 0, "error": 0, "none": 0, "rebuild": 0, "refuse": 1, "replace": 0, "unknown": 0, "update": 0, "wait": 0},
		"destroys": 0,
		"notes": ["general"],
		"items": [
			{
				"object": {"group": "storage.example", "kind": "Account", "name": "a"}, "file": "a.yaml", "line": 4, "action": "create",
				"changes": [
					{"path": "spec.forProvider.public", "new": false},
					{"path": "spec.forProvider.password", "sensitive": true},
					{"path": "spec.forProvider.subnetId", "unknown": true}
				],
				"recovers": true
			},
			{
				"object": {"group": "storage.example", "kind": "Account", "name": "b"}, "action": "refuse", "id": "/accounts/b",
				"changes": [{"path": "spec.forProvider.location", "old": "a", "new": "b", "replaces": true}],
				"adopts": true, "reason": "ReplacementRefused", "message": "no", "notes": ["own"]
			}
		]
	}`
	var got, indented bytes.Buffer
	report := newReport([]Item{
		{Object: account("a"), File: "a.yaml", Line: 4, Action: Create, Recovers: true, Changes: []Change{change("public", nil, false), secret, pending}},
		{Object: account("b"), Action: Refuse, ID: "/accounts/b", Changes: []Change{move}, Adopts: true, Reason: "ReplacementRefused", Message: "no", Notes: []string{"own"}},
	}, []string{"general"})
	if err := errors.Join(console.JSON(&got, report), json.Indent(&indented, []byte(want), "", "  ")); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(indented.String()+"\n", got.String()); diff != "" {
		t.Error(diff)
	}
}
