package arm_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/azure/arm"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
)

func TestALaterPage(t *testing.T) {
	id := signIn(t)
	const last = `{"value": [{"id": "b"}]}`
	for reason, tc := range map[string]struct {
		// link is that of the first page, and status and body are the second's. $HOST stands for Resource Manager's.
		link, body string
		status     int
		// query is what the second request must have, or else cause is in the error.
		query, cause string
		reason       failure.Reason
	}{
		"spaces and quotes are escaped": {link: `"nextLink": "https://$HOST/things?$filter=a eq 'b'"`, status: 200, body: last, query: "%24filter=a+eq+%27b%27"},
		"but not twice":                 {link: `"nextLink": "https://$HOST/things?t=a%2Bb%3D"`, status: 200, body: last, query: "t=a%2Bb%3D"},
		"a semicolon is kept":           {link: `"nextLink": "https://$HOST/things?t=a;b"`, status: 200, body: last, query: "t=a%3Bb"},
		"OData's name for the link":     {link: `"@odata.nextLink": "https://$HOST:443/things?t=a"`, status: 200, body: last, query: "t=a"},
		"a 404 is no empty collection":  {link: `"nextLink": "https://$HOST/things?t=a"`, status: 404, body: `{"error": {"code": "ResourceNotFound"}}`, cause: "page 2: 404", reason: failure.AzureRefused},
		"a 503 may be tried again":      {link: `"nextLink": "https://$HOST/things?t=a"`, status: 503, cause: "page 2: 503", reason: failure.AzureUnavailable},
		"a reply that is no JSON":       {link: `"nextLink": "https://$HOST/things?t=a"`, status: 200, body: "<html>", cause: "not the JSON", reason: failure.AzureUnavailable},
		"a malformed link":              {link: `"nextLink": "https://$HOST/things?t=%zz"`, cause: "malformed", reason: failure.AzureUnavailable},
		"links in a circle": {
			link: `"nextLink": "https://$HOST/things?t=a"`, status: 200, body: `{"nextLink": "https://$HOST/things?t=a"}`, cause: "no last page", reason: failure.AzureUnavailable,
		},
		"the host as a user's name": {link: `"nextLink": "https://$HOST@elsewhere.example/things"`, cause: "not Resource Manager", reason: failure.ReconcileError},
		"no TLS":                    {link: `"nextLink": "http://$HOST/things"`, cause: "not Resource Manager", reason: failure.ReconcileError},
	} {
		var asked []*url.URL
		c := clientOf(t, id, func(req *http.Request) (int, string) {
			host := strings.NewReplacer("$HOST", req.URL.Host)
			if asked = append(asked, req.URL); len(asked) == 1 {
				return http.StatusOK, host.Replace(`{"value": [{"id": "a"}], ` + tc.link + `}`)
			}
			return tc.status, host.Replace(tc.body)
		})
		items, err := c.Search(t.Context(), "/things", "1", "")
		switch {
		case tc.status == 0 && len(asked) > 1:
			t.Errorf("%s: the link was followed to %s", reason, asked[1])
		case tc.cause == "" && (err != nil || len(items) != 2 || asked[1].RawQuery != tc.query):
			t.Errorf("%s: got %v and %v from %s", reason, items, err, asked)
		case tc.cause != "" && (items != nil || !errors.Is(err, arm.ErrCutShort) || !strings.Contains(fmt.Sprint(err), tc.cause) || failure.From(err).Reason != tc.reason):
			t.Errorf("%s: got %v and %v", reason, items, err)
		}
	}
}

func TestAMissingParentHasNoItems(t *testing.T) {
	c := clientOf(t, signIn(t), func(*http.Request) (int, string) {
		return http.StatusNotFound, `{"error": {"code": "ParentResourceNotFound"}}`
	})
	if items, err := c.Search(t.Context(), "/things", "1", ""); items != nil || err != nil {
		t.Errorf("a search got %v and %v", items, err)
	}
	if _, err := c.List(t.Context(), "/things", "1"); err == nil || errors.Is(err, arm.ErrCutShort) {
		t.Errorf("a listing got %v", err)
	}
}

func TestAFilterArrivesAsItIsWritten(t *testing.T) {
	var got url.Values
	c := clientOf(t, signIn(t), func(req *http.Request) (int, string) {
		got = req.URL.Query()
		return http.StatusOK, `{}`
	})
	rapid.Check(t, func(r *rapid.T) {
		filter := declare.Equals("name", rapid.String().Draw(r, "text"))
		if _, err := arm.ListOf[arm.Listed](t.Context(), c, "/things", "1", filter); err != nil || len(got) != 2 || got.Get("$filter") != filter {
			r.Fatalf("got %v and the query %v", err, got)
		}
	})
}
