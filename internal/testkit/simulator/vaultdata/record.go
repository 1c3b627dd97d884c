package vaultdata

import (
	"cmp"
	"maps"
	"net/http"
	"path"
	"regexp"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A recordType is a document that is written whole, has no versions, and is gone once it is deleted.
type recordType struct {
	// home is the type of resource that holds it, and noun starts the code of its 404.
	home, noun string
	path       *regexp.Regexp
	// stored is the status of a PUT, 200 by default.
	stored int
	// complete adds what Azure derives from the match of the path, or refuses the record. It may be nil.
	complete func(c *call, match []string, record arm.Object) *arm.Reply
}

const inAuthorization = "providers/Microsoft.Authorization/"

var recordTypes = []recordType{
	{home: vaultType, noun: "Contacts", path: regexp.MustCompile(`^certificates/contacts$`)},
	{home: vaultType, noun: "CertificateIssuer", path: regexp.MustCompile(`^certificates/issuers/[^/]+$`), complete: hidePassword},
	{home: vaultType, noun: "StorageAccount", path: regexp.MustCompile(`^storage/[^/]+$`)},
	{home: vaultType, noun: "SasDefinition", path: regexp.MustCompile(`^storage/([^/]+)/sas/([^/]+)$`), complete: completeSAS},
	{
		home: hsmType, noun: "RoleDefinition", path: regexp.MustCompile(`^` + inAuthorization + `roleDefinitions/([^/]+)$`),
		stored: http.StatusCreated, complete: completeRole,
	},
	{
		home: hsmType, noun: "RoleAssignment", path: regexp.MustCompile(`^(.*?)/*` + inAuthorization + `roleAssignments/([^/]+)$`),
		stored: http.StatusCreated, complete: completeAssignment,
	},
}

func (c *call) serveRecord(t recordType, at string) *arm.Reply {
	key := strings.ToLower(at)
	record := c.records[key]
	switch {
	case c.method == http.MethodPut:
		record = c.input.Clone()
		record["id"] = c.uri + at
		if t.complete != nil {
			if refusal := t.complete(c, t.path.FindStringSubmatch(at), record); refusal != nil {
				return refusal
			}
		}
		c.records[key] = record
		return arm.Respond(cmp.Or(t.stored, http.StatusOK), record)
	case record == nil:
		return notFound(t.noun, path.Base(at))
	case c.method == http.MethodDelete:
		maps.DeleteFunc(c.records, func(other string, _ arm.Object) bool { return other == key || strings.HasPrefix(other, key+"/") })
	case c.method != http.MethodGet:
		return notSimulated(c.method, at)
	}
	return arm.OK(record)
}

func hidePassword(_ *call, _ []string, issuer arm.Object) *arm.Reply {
	issuer.Delete("credentials.pwd")
	return nil
}

func completeSAS(c *call, match []string, definition arm.Object) *arm.Reply {
	account, name := match[1], match[2]
	if c.records[strings.ToLower("storage/"+account)] == nil {
		return notFound("StorageAccount", account)
	}
	definition["sid"] = c.uri + "secrets/" + account + "-" + name
	return nil
}

func completeRole(_ *call, match []string, role arm.Object) *arm.Reply {
	role["id"], role["name"], role["type"] = "Microsoft.KeyVault/"+match[0], match[1], "Microsoft.Authorization/roleDefinitions"
	role.Default("properties.assignableScopes", []string{"/"})
	return nil
}

func completeAssignment(_ *call, match []string, assignment arm.Object) *arm.Reply {
	assignment["id"], assignment["name"], assignment["type"] = "/"+match[0], match[2], "Microsoft.Authorization/roleAssignments"
	assignment.Set("properties.scope", "/"+match[1])
	return nil
}
