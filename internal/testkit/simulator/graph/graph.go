// Package graph simulates Microsoft Graph's directory: applications, service
// principals, groups, users, roles and policies. One generic store serves them
// all, and a row for each collection states how it differs.
package graph

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A Service holds a directory for each tenant. It is safe for concurrent use.
type Service struct {
	home        string
	pageSize    int
	collections []*collection

	mu          sync.Mutex
	directories map[string]*directory
	lag         Lag
}

// New returns a Service whose outsider acts in the home tenant. If pageSize isn't zero, no page of a list is longer.
func New(home string, pageSize int) *Service {
	return &Service{
		home: home, pageSize: cmp.Or(pageSize, maxTop), directories: map[string]*directory{},
		collections: slices.Concat(applicationRows(), principalRows(), groupRows(), userRows(), roleRows(), policyRows(), entitlementRows()),
	}
}

// A Request is a call to Graph by a caller whose token is valid.
type Request struct {
	// Path starts with the version.
	Method, Host, Path string
	Query              url.Values
	ContentType        string
	Body               []byte
	Caller             arm.Caller
	// Ignore lists the dotted paths of the body to disregard.
	Ignore []string
}

// A call is a request on its way through a directory.
type call struct {
	Request
	*directory
	service *Service
	beta    bool
	// outsider is true for a test's direct access, which has no lag and no pages, and reads all properties.
	outsider bool
	// replicated remembers what visible has said, so that one call sees one replica.
	replicated map[*object]bool
}

// Serve answers a request. A refusal is for Refuse to wrap.
func (s *Service) Serve(q Request) (*arm.Reply, *arm.Error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	version, path, _ := strings.Cut(strings.Trim(q.Path, "/"), "/")
	c := &call{Request: q, directory: s.directoryOf(q.Caller.TenantID), service: s, beta: strings.EqualFold(version, "beta")}
	if !c.beta && !strings.EqualFold(version, "v1.0") {
		return nil, arm.Errorf(http.StatusNotFound, "ResourceNotFound", "Invalid version: %s", version)
	}
	// Unless the simulator is strict, clients sign in that were never registered.
	s.register(q.Caller)
	return c.route(strings.Split(path, "/"))
}

// Authenticate turns Entra's verdict on a token into Graph's, which also requires that the token is for this host.
func Authenticate(host string, caller arm.Caller, verdict *arm.Error) *arm.Error {
	audience := strings.TrimSuffix(caller.Audience, "/")
	var message string
	switch {
	case verdict != nil && caller.TenantID != "":
		message = "Lifetime validation failed, the token is expired."
	case verdict != nil:
		message = "Access token is empty or not well formed."
	case !strings.EqualFold(audience, "https://"+host) && audience != graphAppID:
		message = "Access token validation failure. Invalid audience."
	default:
		return nil
	}
	return arm.Errorf(http.StatusUnauthorized, "InvalidAuthenticationToken", "%s", message)
}
