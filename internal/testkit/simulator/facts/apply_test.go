package facts

import (
	"encoding/json"
	"net/http"
	"net/url"
	"reflect"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const alpha = widgets + "Alpha"

type client struct {
	t *testing.T
	m *Manager
}

// start returns a client of a Manager that has a group, and the given facts and rules of widgets.
func start(t *testing.T, facts string, rules ...arm.Type) client {
	t.Helper()
	var known Type
	if err := json.Unmarshal([]byte(facts), &known); err != nil {
		t.Fatal(err)
	}
	c := client{t, NewManager(Facts{widgetType: known}, arm.Options{}, arm.Provider{Types: rules})}
	t.Cleanup(c.m.Close)
	c.do(http.MethodPut, group, `{"location": "westus2"}`)
	return c
}

func (c client) do(method, id, body string) (reply arm.Object) {
	c.t.Helper()
	r := c.m.Serve(&arm.Request{Method: method, ID: arm.ParseID(id), Input: arm.JSON(body), Query: url.Values{"api-version": {"2022-01-01"}}})
	if err := json.Unmarshal(r.Body, &reply); err != nil || r.Status >= http.StatusBadRequest {
		c.t.Fatalf("%s %s: %d %s", method, id, r.Status, r.Body)
	}
	return reply
}

func TestApply(t *testing.T) {
	for reason, c := range map[string]struct {
		facts         string
		rules         []arm.Type
		written, want string
	}{
		"What was written stays, in any letter case.": {
			facts:   `{"cases": [{"fills": {"properties.a": 1, "properties.b": 2, "properties.c": 3}}]}`,
			written: `{"properties": {"a": 0, "B": 0}}`, want: `{"properties": {"a": 0, "B": 0, "c": 3}}`,
		},
		"A member is filled only into objects that are there.": {
			facts:   `{"cases": [{"fills": {"properties.ports.*.id": "{id}/ports/{item}", "properties.proxy.port": 80}}]}`,
			written: `{"properties": {"ports": [{"name": "a"}]}}`, want: `{"properties": {"ports": [{"name": "a", "id": "` + alpha + `/ports/a"}]}}`,
		},
		"A host is in lower case, and a resource without a location has its parent's.": {
			facts:   `{"cases": [{"fills": {"properties.host": "{name}.{location}.toys.simulator.test"}}]}`,
			written: `{}`, want: `{"properties": {"host": "alpha.westus2.toys.simulator.test"}}`,
		},
		"Conditions choose by kind and API version.": {
			facts: `{"cases": [{"when": {"kind": ["big"]}, "fills": {"properties.a": 1}}, {"when": {"kind": ["small"]}, "fills": {"properties.b": 1}},
				{"since": "2023-01-01", "fills": {"properties.c": 1}}, {"since": "2021-01-01", "fills": {"properties.d": 1}}]}`,
			written: `{"kind": "Big"}`, want: `{"kind": "Big", "properties": {"a": 1, "d": 1}}`,
		},
		"A withheld value is not shown.": {
			facts:   `{"cases": [{"withholds": ["location", "properties.users.*.password"]}]}`,
			written: `{"location": "West US 2", "properties": {"users": [{"name": "a", "password": "p"}]}}`, want: `{"properties": {"users": [{"name": "a"}]}}`,
		},
		"A written rule prevails in what it defaults, sets and removes.": {
			facts: `{"cases": [{"fills": {"properties.a": 1, "properties.b": 1, "properties.c": 1, "properties.d": 1}, "withholds": ["properties.e"]}]}`,
			rules: []arm.Type{{Name: widgetType, Defaults: arm.JSON(`{"properties": {"a": 2}}`), Prepare: func(w *arm.Write) *arm.Error {
				w.Body.Default("properties.b", 2)
				w.Body.Delete("properties.c")
				w.Body.Set("properties.e", "***")
				return nil
			}}},
			written: `{"properties": {"c": 2, "e": "secret"}}`, want: `{"properties": {"a": 2, "b": 2, "d": 1, "e": "***"}}`,
		},
		"The keys of a map of IDs are respelt.": {
			facts:   `{"respells": {"properties.peers.{key}": ["segment:Widgets"]}}`,
			written: `{"properties": {"peers": {"` + alpha + `": 1}}}`, want: `{"properties": {"peers": {"` + group + `/providers/Contoso.Toys/Widgets/Alpha": 1}}}`,
		},
	} {
		t.Run(reason, func(t *testing.T) {
			azure := start(t, c.facts, c.rules...)
			azure.do(http.MethodPut, alpha, c.written)
			got := azure.do(http.MethodGet, alpha, `{}`)
			got.Delete("id", "name", "type", statePath)
			if !reflect.DeepEqual(got, arm.JSON(c.want)) {
				t.Errorf("got %v, want %s", got, c.want)
			}
		})
	}
}

func TestMadeUpValuesLastThroughUpdates(t *testing.T) {
	azure := start(t, `{"cases": [{"fills": {"properties.made": {"at": "{time}"}, "properties.ports.*.uid": "{guid}"}}]}`)
	first := azure.do(http.MethodPut, alpha, `{"properties": {"ports": [{"name": "a"}]}}`)
	second := azure.do(http.MethodPut, alpha, `{"properties": {"ports": [{"name": "b"}, {"name": "a"}]}}`)
	if at := first.Text("properties.made.at"); !timestamp.MatchString(at) || at != second.Text("properties.made.at") {
		t.Errorf("the time went from %q to %q", at, second.Text("properties.made.at"))
	}
	uid, ports := first.Objects("properties.ports")[0].Text("uid"), second.Objects("properties.ports")
	if !guid.MatchString(uid) || ports[1].Text("uid") != uid || ports[0].Text("uid") == uid {
		t.Errorf("the port with %q became %v", uid, ports)
	}
}

func TestRespellingReachesListsAndSparesUpdates(t *testing.T) {
	azure := start(t, `{"stateless": true, "respells": {"location": ["region"]}}`)
	azure.do(http.MethodPut, alpha, `{"location": "westus2"}`)
	updated := azure.do(http.MethodPut, alpha, `{"location": "westus2"}`)
	for _, got := range []arm.Object{updated, azure.do(http.MethodGet, widgets, `{}`).Objects("value")[0]} {
		if got.Text("location") != "West US 2" || got["properties"] != nil {
			t.Errorf("got %v, want a display name and no properties", got)
		}
	}
}
