package kind_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/values"
)

const (
	matchGroup   = "/subscriptions/s/resourceGroups/g"
	matchInGroup = "/subscriptions/{$subscription}/resourceGroups/{group}/providers/A.B/things/{name}"
)

func templated(t *testing.T, templates ...string) *kind.Kind {
	t.Helper()
	fields := kindtest.Members{"name": declare.Text(), "group": declare.Text(), "scope": declare.Text(), "fussy": declare.Text()}
	fields["fussy"].Validator = kindtest.OneOf{matchGroup}
	k, err := kind.Build(declare.Resource("thing", declare.FullID(templates...)), &kind.Family{}, fields)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func TestMatch(t *testing.T) {
	for reason, tc := range map[string]struct {
		template, id, wantID string
		want                 values.Block
	}{
		"the template's spelling wins, and names keep theirs": {
			matchInGroup, "/SUBSCRIPTIONS/s/resourcegroups/G/providers/a.b/things/N",
			"/subscriptions/s/resourceGroups/G/providers/A.B/things/N", values.Block{"group": "G", "name": "N"},
		},
		"an item below a URL": {
			"{scope*}/{name}", "https://a.file/share/n", "https://a.file/share/n", values.Block{"scope": "https://a.file/share", "name": "n"},
		},
		"is nothing of Resource Manager's": {template: "{scope*}/{name}", id: "/subscriptions/s"},
		"a child is not its parent":        {template: matchInGroup, id: matchGroup + "/providers/A.B/things/n/parts/p"},
		"the ARM half of a composite ID is enough": {
			"{scope*}/roles/{name}|{scope*}", matchGroup + "/roles/r", matchGroup + "/roles/r|" + matchGroup, values.Block{"scope": matchGroup, "name": "r"},
		},
		"not if the other half says more":      {template: "{scope*}|{name}", id: matchGroup},
		"a repeated argument has one value":    {template: "{scope*}/roles/{name}|{scope*}", id: matchGroup + "/roles/r|/subscriptions/t"},
		"azurerm's validator judges a parent":  {template: "{fussy*}/locks/{name}", id: "/subscriptions/s/locks/l"},
		"a segment does not give an argument":  {template: "https://{scope:accounts}.blob/{name}", id: "https://a.blob/n"},
		"text that would redirect is no match": {template: "{scope*}/locks/{name}", id: matchGroup + "/../h/locks/l"},
	} {
		t.Run(reason, func(t *testing.T) {
			m, ok := templated(t, tc.template).Match(tc.id)
			if diff := cmp.Diff(tc.want, m.Arguments); diff != "" || m.ID != tc.wantID || ok != (tc.want != nil) {
				t.Errorf("got ID %q (%t), want %q; arguments -want +got:\n%s", m.ID, ok, tc.wantID, diff)
			}
		})
	}
}

func TestMatchInvertsID(t *testing.T) {
	k := templated(t, "{scope*}/providers/A.B/locks/{name}", matchInGroup)
	name := rapid.StringMatching(`[a-zA-Z0-9é][\w.() +$-]{0,8}`)
	rapid.Check(t, func(t *rapid.T) {
		want := values.Block{"name": name.Draw(t, "name"), "group": name.Draw(t, "group")}
		if rapid.Bool().Draw(t, "scoped") {
			want = values.Block{"name": want["name"], "scope": "/" + strings.Join(rapid.SliceOfN(name, 1, 6).Draw(t, "scope"), "/")}
		}
		id, err := k.ID(want, declare.Ambient{Subscription: "s"})
		m, _ := k.Match(id)
		if diff := cmp.Diff(want, m.Arguments); err != nil || diff != "" || m.ID != id {
			t.Fatalf("%s (%v) came back as %s; -want +got:\n%s", id, err, m.ID, diff)
		}
	})
}

func TestAReadCompletesAMatch(t *testing.T) {
	const thing = matchGroup + "/providers/A.B/things/t"
	for reason, tc := range map[string]struct {
		declared          declare.Option
		id, readAt, final string
		observed          values.Block
	}{
		"Azure's own ID leads to azurerm's": {
			declared: declare.All(declare.FullID("{scope*}|{name}"), declare.InAzureAt("{scope*}/settings/{name}")),
			id:       thing + "/SETTINGS/n", final: thing + "|n",
		},
		"the read gives an argument of which the ID has a segment": {
			declared: declare.FullID("{scope*}/links/{group:things}"),
			id:       thing + "/links/u", readAt: thing + "/links/u", observed: values.Block{"group": "/things/u"}, final: thing + "/links/u",
		},
		"but not one that leads to another resource": {
			declared: declare.FullID("{scope*}/links/{group:things}"), id: thing + "/links/u", readAt: thing + "/links/u", observed: values.Block{"group": "/things/uv"},
		},
		"it gives one that Azure's ID lacks": {
			declared: declare.All(declare.FullID("{scope*}/apis/{name};rev={group}"), declare.InAzureAt("{scope*}/apis/{name}")),
			id:       thing + "/apis/n", readAt: thing + "/apis/n", observed: values.Block{"group": "2"}, final: thing + "/apis/n;rev=2",
		},
		"and the second parent of what lies under two": {
			declared: declare.FullID("{scope*}/ends/{name}|{group*}/ends/{name}"),
			id:       "/a/b/ends/n", readAt: "/a/b/ends/n|/a/b/ends/n", observed: values.Block{"group": "/a/c"}, final: "/a/b/ends/n|/a/c/ends/n",
		},
	} {
		t.Run(reason, func(t *testing.T) {
			k, err := kind.Build(declare.Resource("thing", tc.declared), &kind.Family{}, kindtest.Members{"name": declare.Text(), "group": declare.Text(), "scope": declare.Text()})
			if err != nil {
				t.Fatal(err)
			}
			m, ok := k.Match(tc.id)
			if !ok || m.Partial != (tc.readAt != "") || (m.Partial && m.ID != tc.readAt) {
				t.Fatalf("got %+v (%t), want a read at %q", m, ok, tc.readAt)
			}
			if whole := !m.Partial || k.Complete(&m, tc.observed, declare.Ambient{}); whole != (tc.final != "") || (whole && m.ID != tc.final) {
				t.Errorf("got %+v, want the ID %q", m, tc.final)
			}
		})
	}
}
