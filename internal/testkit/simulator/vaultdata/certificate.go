package vaultdata

import (
	"crypto/sha1"
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// defaultPolicy fills what the policy of a new certificate leaves out.
var defaultPolicy = arm.JSON(`{
	"key_props": {"exportable": true, "kty": "RSA", "key_size": 2048, "reuse_key": false}, "secret_props": {"contentType": "application/x-pkcs12"},
	"x509_props": {"ekus": ["1.3.6.1.5.5.7.3.1", "1.3.6.1.5.5.7.3.2"], "key_usage": ["digitalSignature", "keyEncipherment"],
		"validity_months": 12, "basic_constraints": {"ca": false}},
	"lifetime_actions": [{"trigger": {"lifetime_percentage": 80}, "action": {"action_type": "EmailContacts"}}],
	"issuer": {"name": "Unknown"}, "attributes": {"enabled": true}}`)

// requestedPolicy returns the policy of the request, completed by the one that the certificate has.
func (c *call) requestedPolicy() arm.Object {
	policy := c.input.Object("policy").Clone()
	if it := c.item(certificates); it != nil {
		policy.Fill(it.policy)
	}
	policy.Fill(defaultPolicy)
	policy["id"] = c.uri + c.path(certificates) + "/policy"
	return policy
}

// createCertificate issues a certificate at once, signed with its own key whoever its issuer is.
// With the issuer "Unknown" it waits, disabled, for a signature that the simulator can't take.
func (c *call) createCertificate() *arm.Reply {
	policy := c.requestedPolicy()
	issuer := policy.Text("issuer.name")
	manual := strings.EqualFold(issuer, "Unknown")
	switch {
	case policy.Text("x509_props.subject") == "":
		return badParameter("Property policy has invalid value: it needs a subject.")
	case !manual && !strings.EqualFold(issuer, "Self") && c.records[strings.ToLower("certificates/issuers/"+issuer)] == nil:
		return badParameter("The issuer %s was not found in this key vault.", issuer)
	}
	issued, err := issue(policy)
	if err != nil {
		return badParameter("Cannot create the certificate: %v.", err)
	}
	if refusal := c.addCertificate(issued, policy); refusal != nil {
		return refusal
	}
	it := c.item(certificates)
	started := arm.Object{
		"id": c.uri + c.path(certificates) + "/pending", "issuer": arm.Object{"name": issuer},
		"cancellation_requested": false, "status": "inProgress", "request_id": newVersion(),
	}
	it.pending = started.Clone()
	if manual {
		it.latest().Delete("cer", "x5t", "sid", "kid")
		for _, collection := range c.affected() {
			c.item(collection).latest().Set("attributes.enabled", false)
		}
	} else {
		it.pending["status"], it.pending["target"] = "completed", c.uri+c.path(certificates)
	}
	return arm.Respond(http.StatusAccepted, started)
}

func (c *call) importCertificate() *arm.Reply {
	imported, err := decode(c.input.Text("value"), c.input.Text("pwd"))
	if err != nil {
		return badParameter("The specified X.509 certificate content can not be read: %v.", err)
	}
	policy := c.requestedPolicy()
	imported.describeIn(policy)
	if refusal := c.addCertificate(imported, policy); refusal != nil {
		return refusal
	}
	it := c.item(certificates)
	return showCertificate(it, it.latest())
}

// addCertificate adds a version of the certificate, and of its secret and key. It returns a refusal, or nil.
func (c *call) addCertificate(b *bundle, policy arm.Object) *arm.Reply {
	if c.item(certificates) == nil && (c.item(secrets) != nil || c.item(keys) != nil) {
		return refuse(http.StatusConflict, "Conflict", "A secret or key with the name %s exists in this key vault.", c.name)
	}
	contentType := policy.Text("secret_props.contentType")
	value, err := b.encode(contentType, policy.Bool("key_props.exportable"))
	if err != nil {
		return badParameter("Cannot store the certificate: %v.", err)
	}
	public, err := webKey(policy.Text("key_props.kty"), b.key)
	if err != nil {
		return badParameter("Cannot store the certificate's key: %v.", err)
	}
	name, thumbprint := newVersion(), sha1.Sum(b.certificate.Raw)
	id := func(collection string) string { return c.uri + c.path(collection) + "/" + name }
	public["kid"] = id(keys)
	for collection, version := range map[string]arm.Object{
		certificates: {
			"id": id(certificates), "kid": id(keys), "sid": id(secrets),
			"x5t": base64.RawURLEncoding.EncodeToString(thumbprint[:]), "cer": base64.StdEncoding.EncodeToString(b.certificate.Raw),
		},
		secrets: {"id": id(secrets), "kid": id(keys), "value": value, "contentType": contentType, "managed": true},
		keys:    {"key": map[string]any(public), "managed": true},
	} {
		c.update(version)
		version.Set("attributes.nbf", b.certificate.NotBefore.Unix())
		version.Set("attributes.exp", b.certificate.NotAfter.Unix())
		c.add(collection, version)
	}
	c.item(certificates).policy = policy
	return nil
}

func showCertificate(it *item, version arm.Object) *arm.Reply {
	body := version.Clone()
	body["policy"] = it.policy
	return arm.OK(body)
}

// serveCertificate reads or updates a certificate, its policy or its operation.
func (c *call) serveCertificate(it *item) *arm.Reply {
	switch {
	case c.rest == "pending" && it.pending == nil:
		return notFound("PendingCertificate", c.name)
	case c.rest == "pending":
		return arm.OK(it.pending)
	case c.rest == "policy":
		if c.method == http.MethodPatch {
			it.patchPolicy(c.input)
		}
		return arm.OK(it.policy)
	}
	version := it.version(c.rest)
	if version == nil {
		return notFound(nouns[certificates], c.name)
	}
	if c.method == http.MethodPatch {
		it.patchPolicy(c.input.Object("policy"))
		for _, collection := range c.affected() {
			c.update(c.item(collection).version(c.rest))
		}
	}
	return showCertificate(it, version)
}

func (i *item) patchPolicy(patch arm.Object) {
	policy := patch.Clone()
	policy.Fill(i.policy)
	i.policy = policy
}
