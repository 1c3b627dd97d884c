// Package vaultdata simulates the data plane of key vaults and managed HSMs: versioned
// secrets, keys and certificates with soft delete, and the records beside them.
// Any valid token may do anything, and an HSM needs no activation.
package vaultdata

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	vaultType = "Microsoft.KeyVault/vaults"
	hsmType   = "Microsoft.KeyVault/managedHSMs"
)

// contents are what a vault holds, by lower-case path.
type contents struct {
	items   map[string]*item
	records map[string]arm.Object
}

// A call is an authorised request to one vault or HSM.
type call struct {
	*contents
	method string
	input  arm.Object
	vault  *arm.Resource
	// uri is the vault's, and ends in a slash.
	uri string
	// collection and name are those of an item, and rest is what follows them in the path.
	collection, name, rest string
}

// Serve answers a request to {vault}.{suffix}, or returns nil if there is no
// such vault or HSM. hasToken says that it carries a valid bearer token.
func Serve(store *arm.Store, r *http.Request, body []byte, hasToken bool) *arm.Reply {
	host := strings.TrimSuffix(strings.ToLower(r.Host), ":443")
	name, suffix, _ := strings.Cut(host, ".")
	c := &call{method: r.Method, uri: "https://" + host + "/", input: arm.Object{}}
	for _, vault := range append(store.Named(vaultType, name), store.Named(hsmType, name)...) {
		if vault.Body.Text("properties.vaultUri") == c.uri || vault.Body.Text("properties.hsmUri") == c.uri {
			c.vault = vault
		}
	}
	switch {
	case c.vault == nil:
		return nil
	case !hasToken:
		reply := refuse(http.StatusUnauthorized, "Unauthorized", "AKV10000: Request is missing a Bearer or PoP token.")
		reply.Header.Set("WWW-Authenticate", fmt.Sprintf(`Bearer authorization="https://login.simulator.test/%s", resource="https://%s"`, c.vault.Body.Text("properties.tenantId"), suffix))
		return reply
	case strings.EqualFold(c.vault.Body.Text("properties.publicNetworkAccess"), "Disabled"):
		return refuse(http.StatusForbidden, "Forbidden", "Public network access is disabled and request is not from a trusted service nor via an approved private link.")
	case len(body) > 0 && json.Unmarshal(body, &c.input) != nil:
		return badParameter("The request body is not a JSON object.")
	}
	if c.vault.Data == nil {
		c.vault.Data = &contents{items: map[string]*item{}, records: map[string]arm.Object{}}
	}
	c.contents, _ = c.vault.Data.(*contents)
	return c.route(strings.Trim(r.URL.Path, "/"))
}

func (c *call) route(path string) *arm.Reply {
	for _, t := range recordTypes {
		if c.vault.ID.Is(t.home) && t.path.MatchString(path) {
			return c.serveRecord(t, path)
		}
	}
	segments := append(strings.SplitN(path, "/", 3), "", "")
	collection, deleted := strings.CutPrefix(segments[0], "deleted")
	c.collection, c.name, c.rest = collection, segments[1], segments[2]
	switch {
	case c.name == "" || nouns[c.collection] == "" || c.vault.ID.Is(hsmType) && c.collection != keys:
		return notSimulated(c.method, path)
	case deleted:
		return c.serveDeleted()
	}
	return c.serveLive()
}

func refuse(status int, code, format string, args ...any) *arm.Reply {
	return arm.Errorf(status, code, format, args...).Reply()
}

func badParameter(format string, args ...any) *arm.Reply {
	return refuse(http.StatusBadRequest, "BadParameter", format, args...)
}

func notFound(noun, name string) *arm.Reply {
	return refuse(http.StatusNotFound, noun+"NotFound", "A %s with (name/id) %s was not found in this key vault.", strings.ToLower(noun), name)
}

func notSimulated(method, path string) *arm.Reply {
	return refuse(http.StatusBadRequest, "NotSimulated", "The simulator has no rule for %s /%s.", method, path)
}
