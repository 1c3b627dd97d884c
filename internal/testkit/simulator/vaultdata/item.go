package vaultdata

import (
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// The collections of items.
const (
	secrets      = "secrets"
	keys         = "keys"
	certificates = "certificates"
)

var nouns = map[string]string{secrets: "Secret", keys: "Key", certificates: "Certificate"}

// An item is a secret, a key or a certificate. Its versions are oldest first.
type item struct {
	versions []arm.Object
	// policy is a key's rotation policy, or a certificate's policy.
	policy arm.Object
	// pending is the operation that last created a certificate.
	pending arm.Object
	deleted bool
}

func (i *item) latest() arm.Object { return i.versions[len(i.versions)-1] }

// version returns the version of a name, the latest for "", or nil.
func (i *item) version(name string) arm.Object {
	if name == "" {
		return i.latest()
	}
	for _, version := range i.versions {
		if strings.HasSuffix(version.Text("id")+version.Text("key.kid"), "/"+name) {
			return version
		}
	}
	return nil
}

func newVersion() string { return strings.ReplaceAll(uuid.NewString(), "-", "") }

func (c *call) path(collection string) string { return collection + "/" + c.name }

// item returns the item that has the call's name in a collection, or nil.
func (c *call) item(collection string) *item { return c.items[strings.ToLower(c.path(collection))] }

// add appends a version to the item in a collection, which it creates if need be.
func (c *call) add(collection string, version arm.Object) {
	it := c.item(collection)
	if it == nil {
		it = &item{}
		c.items[strings.ToLower(c.path(collection))] = it
	}
	version.Fill(arm.Object{"attributes": map[string]any{"enabled": true, "created": time.Now().Unix(), "updated": time.Now().Unix()}})
	it.versions = append(it.versions, version)
}

// affected lists the collections that a deletion, recovery or purge reaches.
func (c *call) affected() []string {
	if c.collection == certificates {
		return []string{certificates, secrets, keys}
	}
	return []string{c.collection}
}

func (c *call) setDeleted(deleted bool) {
	for _, collection := range c.affected() {
		if it := c.item(collection); it != nil {
			it.deleted = deleted
		}
	}
}

// refuseManaged refuses a write to the secret or key of a certificate, or returns nil.
func (c *call) refuseManaged() *arm.Reply {
	if c.method == http.MethodGet || c.collection == certificates || c.item(certificates) == nil {
		return nil
	}
	return refuse(http.StatusForbidden, "Forbidden",
		"The operation is not allowed on this %s, since it is associated with a certificate. Perform the operation on the corresponding certificate.", strings.ToLower(nouns[c.collection]))
}

func (c *call) serveLive() *arm.Reply {
	if refusal := c.refuseManaged(); refusal != nil {
		return refusal
	}
	it, create := c.item(c.collection), c.creator()
	switch {
	case create != nil && it != nil && it.deleted:
		return refuse(http.StatusConflict, "Conflict",
			"%s %s is currently in a deleted but recoverable state, and its name cannot be reused; in this state, it can only be recovered or purged.", nouns[c.collection], c.name)
	case create != nil:
		return create()
	case it == nil || it.deleted:
		return notFound(nouns[c.collection], c.name)
	case c.collection == keys && c.rest == "rotationpolicy":
		return c.serveRotationPolicy(it)
	case c.method == http.MethodDelete && c.rest == "":
		c.setDeleted(true)
		return arm.OK(c.showDeleted(it))
	case c.collection == certificates:
		return c.serveCertificate(it)
	}
	version := it.version(c.rest)
	switch {
	case version == nil:
		return notFound(nouns[c.collection], c.name)
	case c.method == http.MethodPatch:
		c.update(version)
	case c.collection == secrets && version.Get("attributes.enabled") == false:
		return refuse(http.StatusForbidden, "Forbidden", "Operation get is not allowed on a disabled secret.")
	}
	return arm.OK(version)
}

// creator returns what answers a call that adds a version, or nil for any other call.
func (c *call) creator() func() *arm.Reply {
	return map[string]func() *arm.Reply{
		"PUT secrets/":             c.setSecret,
		"POST keys/create":         c.createKey,
		"POST certificates/create": c.createCertificate,
		"POST certificates/import": c.importCertificate,
	}[c.method+" "+c.collection+"/"+c.rest]
}

func (c *call) setSecret() *arm.Reply {
	version := arm.Object{"id": c.uri + c.path(secrets) + "/" + newVersion(), "value": c.input["value"]}
	c.update(version)
	c.add(secrets, version)
	return arm.OK(version)
}

// update sets what can change without a new version.
func (c *call) update(version arm.Object) {
	for _, path := range []string{"tags", "contentType", "release_policy", "attributes.enabled", "attributes.exp", "attributes.nbf", "attributes.exportable"} {
		if v := c.input.Get(path); v != nil {
			version.Set(path, v)
		}
	}
	if operations := c.input["key_ops"]; operations != nil {
		version.Set("key.key_ops", operations)
	}
	version.Set("attributes.updated", time.Now().Unix())
}

func (c *call) showDeleted(it *item) arm.Object {
	body := it.latest().Clone()
	body.Delete("value")
	body["recoveryId"] = c.uri + "deleted" + c.path(c.collection)
	return body
}

func (c *call) serveDeleted() *arm.Reply {
	if refusal := c.refuseManaged(); refusal != nil {
		return refusal
	}
	switch it := c.item(c.collection); {
	case it == nil || !it.deleted:
		return notFound(nouns[c.collection], c.name)
	case c.rest == "recover":
		c.setDeleted(false)
		return arm.OK(it.latest())
	case c.method != http.MethodDelete:
		return arm.OK(c.showDeleted(it))
	case c.vault.Body.Bool("properties.enablePurgeProtection"):
		return refuse(http.StatusForbidden, "Forbidden", `Operation "purge" is not allowed because purge protection is enabled for this vault.`)
	}
	for _, collection := range c.affected() {
		delete(c.items, strings.ToLower(c.path(collection)))
	}
	return arm.Respond(http.StatusNoContent, nil)
}
