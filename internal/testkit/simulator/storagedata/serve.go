// Package storagedata simulates the data plane of storage accounts, as far as
// managing them needs: blobs, data lake paths, share directories and files, tables and
// service properties. Containers, shares and tables are the same resources
// that Resource Manager shows.
package storagedata

import (
	"encoding/xml"
	"net/http"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A call is an authorised request to one account.
type call struct {
	*http.Request
	body    []byte
	store   *arm.Store
	account *arm.Resource
	// root is the path's first segment, such as a container, and rest is what follows.
	root, rest string
}

// Serve answers a request to {account}.{service}.{suffix}, or returns nil if
// there is no such endpoint. hasToken says that it carries a valid bearer token.
func Serve(store *arm.Store, r *http.Request, body []byte, hasToken bool) *arm.Reply {
	name, domain, _ := strings.Cut(strings.ToLower(r.Host), ".")
	service, _, _ := strings.Cut(domain, ".")
	c := &call{Request: r, body: body, store: store}
	c.root, c.rest, _ = strings.Cut(strings.Trim(r.URL.Path, "/"), "/")
	for _, account := range store.Named("Microsoft.Storage/storageAccounts", name) {
		if account.Body.Text("properties.primaryEndpoints."+service) == "https://"+name+"."+strings.TrimSuffix(domain, ":443")+"/" {
			c.account = account
		}
	}
	if c.account == nil {
		return nil
	}
	if refusal := c.authorize(service, hasToken); refusal != nil {
		return refusal
	}
	switch {
	case c.query("restype") == "service" && c.query("comp") == "properties":
		return c.serviceProperties(service)
	case c.root == "":
		return notSimulated()
	case service == "blob":
		return c.blob()
	case service == "dfs":
		return c.dataLake()
	case service == "file":
		return c.directory()
	case service == "table":
		return c.table()
	}
	return notSimulated()
}

func (c *call) query(key string) string { return c.URL.Query().Get(key) }

func (c *call) reads() bool { return c.Method == http.MethodGet || c.Method == http.MethodHead }

// child returns a resource below the account, or nil.
func (c *call) child(path string) *arm.Resource { return c.store.Get(c.account.ID.Child(path)) }

// put writes a resource below the account through Resource Manager's rules.
func (c *call) put(path string, properties arm.Object, status int) *arm.Reply {
	q := &arm.Request{Method: http.MethodPut, ID: c.account.ID.Child(path), Input: arm.Object{"properties": properties}}
	if err := c.store.Apply(q); err != nil {
		return refuse(err.Status, err.Code, err.Message)
	}
	return arm.Respond(status, nil)
}

// contents returns what the data plane keeps in a resource, by name.
func contents[T any](r *arm.Resource) map[string]T {
	if r.Data == nil {
		r.Data = map[string]T{}
	}
	m, _ := r.Data.(map[string]T)
	return m
}

func respondXML(status int, v any) *arm.Reply {
	data, err := xml.Marshal(v)
	if err != nil {
		return arm.Errorf(http.StatusInternalServerError, "InternalError", "Cannot encode the reply: %v.", err).Reply()
	}
	return &arm.Reply{Status: status, Header: http.Header{"Content-Type": {"application/xml"}}, Body: append([]byte(xml.Header), data...)}
}

func refuse(status int, code, message string) *arm.Reply {
	reply := respondXML(status, struct {
		XMLName       xml.Name `xml:"Error"`
		Code, Message string
	}{Code: code, Message: message})
	reply.Header.Set("x-ms-error-code", code)
	return reply
}

func notSimulated() *arm.Reply {
	return refuse(http.StatusBadRequest, "NotSimulated", "The simulator has no rule for this request.")
}

func invalidXML() *arm.Reply {
	return refuse(http.StatusBadRequest, "InvalidXmlDocument", "XML specified is not syntactically valid.")
}
