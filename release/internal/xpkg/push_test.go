package xpkg

import (
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// A reticentRegistry answers with a denial where another says 404. It hands out
// tokens, and denies one that only pulls from a repository that doesn't exist.
type reticentRegistry struct {
	store  http.Handler
	denial int
	// forEver denies missing things in a repository that exists, too.
	forEver bool
	// refuses tells the requests for which the user really has no right.
	refuses func(*http.Request) bool
}

func (g reticentRegistry) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ask := func(r *http.Request) *httptest.ResponseRecorder {
		answer := httptest.NewRecorder()
		g.store.ServeHTTP(answer, r)
		return answer
	}
	deny := func() {
		w.WriteHeader(g.denial)
		fmt.Fprint(w, `{"errors": [{"code": "DENIED", "message": "access is denied"}]}`)
	}
	exists := ask(httptest.NewRequest(http.MethodGet, "/v2/team/app/tags/list", nil)).Code == http.StatusOK
	switch {
	case r.URL.Path == "/token" && !exists && !strings.Contains(r.URL.RawQuery, "push"):
		deny()
	case r.URL.Path == "/token":
		fmt.Fprint(w, `{"token": "granted"}`)
	case r.Header.Get("Authorization") != "Bearer granted":
		w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm="http://%s/token"`, r.Host))
		w.WriteHeader(http.StatusUnauthorized)
	case g.refuses != nil && g.refuses(r):
		deny()
	default:
		answer := ask(r)
		if answer.Code == http.StatusNotFound && (g.forEver || !exists) {
			deny()
			return
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w)
	}
}

func newStore(t *testing.T) http.Handler {
	t.Helper()
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	return registry.New(registry.Logger(log.New(io.Discard, "", 0)))
}

func serve(t *testing.T, handler http.Handler, version string) name.Tag {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	tag, err := name.NewTag(server.Listener.Addr().String() + "/team/app:" + version)
	if err != nil {
		t.Fatal(err)
	}
	return tag
}

func push(t *testing.T, tag name.Tag, content string) (v1.Hash, error) {
	t.Helper()
	image, err := CommandImage(v1.Platform{OS: "linux", Architecture: "amd64"}, "app", Program{Binary: []byte(content)})
	if err != nil {
		t.Fatal(err)
	}
	return Push(t.Context(), tag, image)
}

// wantTag checks a tag behind the registry's guard. The zero digest is for a tag that must not exist.
func wantTag(t *testing.T, store http.Handler, version string, want v1.Hash) {
	t.Helper()
	if got, _, err := Published(t.Context(), serve(t, store, version)); err != nil || got != want {
		t.Errorf("want %s at %s, got %s, %v", version, want, got, err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("want an error with %q, got %v", text, err)
	}
}

func TestPushWhereMissingThingsAreDenied(t *testing.T) {
	for reason, guard := range map[string]reticentRegistry{
		"403 until the repository exists": {denial: http.StatusForbidden},
		"401 until the repository exists": {denial: http.StatusUnauthorized},
		"403 for all that is missing":     {denial: http.StatusForbidden, forEver: true},
		"401 for all that is missing":     {denial: http.StatusUnauthorized, forEver: true},
	} {
		t.Run(reason, func(t *testing.T) {
			guard.store = newStore(t)
			for _, version := range []string{"v1.0.0", "v1.0.0", "v1.1.0"} {
				tag := serve(t, guard, version)
				digest, err := push(t, tag, version)
				if err != nil {
					t.Fatal(err)
				}
				_, err = push(t, tag, "other content")
				wantError(t, err, "already published with other content")
				wantTag(t, guard.store, version, digest)
			}
		})
	}
}

func TestPushReportsMissingRights(t *testing.T) {
	reads := func(r *http.Request) bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }
	readsOf := func(part string) func(*http.Request) bool {
		return func(r *http.Request) bool { return reads(r) && strings.Contains(r.URL.Path, part) }
	}
	for reason, c := range map[string]struct {
		refuses       func(*http.Request) bool
		version, want string
	}{
		"no right at all":          {func(*http.Request) bool { return true }, "v1.1.0", "cannot push"},
		"no right to write":        {func(r *http.Request) bool { return !reads(r) }, "v1.1.0", "cannot push"},
		"no right to read":         {reads, "v1.0.0", "takes the right to pull"},
		"no right to read a tag":   {readsOf("/manifests/v1.0.0"), "v1.0.0", "cannot look up"},
		"no right to see the tags": {readsOf("/tags/list"), "v1.1.0", "takes the right to list tags"},
	} {
		t.Run(reason, func(t *testing.T) {
			store := newStore(t)
			first, err := push(t, serve(t, store, "v1.0.0"), "first")
			if err != nil {
				t.Fatal(err)
			}
			guard := reticentRegistry{store: store, denial: http.StatusForbidden, forEver: true, refuses: c.refuses}
			_, err = push(t, serve(t, guard, c.version), "second")
			wantError(t, err, c.want)
			wantError(t, err, "DENIED")
			wantTag(t, store, "v1.0.0", first)
			wantTag(t, store, "v1.1.0", v1.Hash{})
		})
	}
}
