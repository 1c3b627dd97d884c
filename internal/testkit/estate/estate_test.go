package estate

import (
	"encoding/json"
	"net/http"
	"slices"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const group = "/subscriptions/s/resourceGroups/g"

func recording(ids ...string) (r Recording) {
	for _, id := range ids {
		r.Resources = append(r.Resources, &Resource{ID: id})
	}
	return r
}

func TestRecordingsThatCollideAreKeptApart(t *testing.T) {
	const account = "/providers/Microsoft.Storage/storageAccounts/logs"
	var sizes []int
	for _, e := range Estates([]Recording{
		recording(group, group+account), recording(group + "2"),
		recording("/subscriptions/s/resourcegroups/G"), recording(group + "3" + account),
		recording("/subscriptions/other/resourceGroups/h"),
	}) {
		sizes = append(sizes, len(e.Resources))
	}
	if want := []int{3, 2, 1}; !slices.Equal(sizes, want) {
		t.Errorf("got estates of %v resources, want %v", sizes, want)
	}
}

func TestNoRuleTouchesWhatWasRecorded(t *testing.T) {
	const things, body = group + "/providers/A.B/things", `{"id":"ODD","unknown":null}`
	s := NewServer(&Estate{Resources: []*Resource{{ID: things + "/t", Read: json.RawMessage(body), Actions: map[string]json.RawMessage{"listkeys": json.RawMessage(`{"key":"k"}`)}}}})
	const ruled = `{"value":[{"id":"` + things + `/t"},{"id":"other"}]}`
	for _, c := range []struct{ method, path, want string }{
		{http.MethodGet, things + "/T", body},
		{http.MethodPost, things + "/t/listKeys", `{"key":"k"}`},
		{http.MethodGet, things, `{"value":[` + body + `,{"id":"other"}]}`},
		{http.MethodGet, things + "/t/settings/default", ruled},
	} {
		reply := s.Intercept(&arm.Request{Method: c.method, ID: arm.ParseID(c.path)}, func(*arm.Request) *arm.Reply { return &arm.Reply{Body: []byte(ruled)} })
		if string(reply.Body) != c.want {
			t.Errorf("%s %s: got %s, want %s", c.method, c.path, reply.Body, c.want)
		}
	}
	if got, want := s.TakeLacking(), []string{arm.ParseID(things + "/t/settings/default").Key()}; !slices.Equal(got, want) {
		t.Errorf("the rules answered %q, want %q", got, want)
	}
}
