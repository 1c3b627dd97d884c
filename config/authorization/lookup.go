package authorization

import (
	"path"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

const authorizationAPI = "2022-04-01"

func escapeOData(text string) string { return strings.ReplaceAll(text, "'", "''") }

func scopeOf(arguments values.Block) string {
	return strings.TrimSuffix(values.String(arguments, "scope"), "/")
}

func findGrant(list Lister, grant values.Block) (string, error) {
	return findGrantAt(list, scopeOf(grant), grant)
}

func findMarketplaceGrant(list Lister, grant values.Block) (string, error) {
	return findGrantAt(list, marketplace, grant)
}

// findGrantAt finds the one assignment that Azure allows of a role, a principal and a scope.
func findGrantAt(list Lister, scope string, grant values.Block) (string, error) {
	principal, collection := values.String(grant, "principal_id"), scope+inAuthorization+"roleAssignments"
	// The listing also has the principal's assignments above and below the scope.
	assignments, err := list(collection, authorizationAPI, "principalId eq '"+escapeOData(principal)+"'")
	role := values.String(grant, "role_definition_id")
	for _, a := range assignments {
		if !strings.EqualFold(strings.TrimSuffix(values.String(a, "properties.scope"), "/"), scope) ||
			!strings.EqualFold(values.String(a, "properties.principalId"), principal) {
			continue
		}
		if role == "" {
			if role, err = roleNamed(list, scope, values.String(grant, "role_definition_name")); role == "" {
				return "", err
			}
		}
		if sameRole(role, values.String(a, "properties.roleDefinitionId")) {
			return collection + "/" + values.String(a, "name"), nil
		}
	}
	return "", err
}

// findRole finds a role by its name, which is unique in the tenant.
func findRole(list Lister, role values.Block) (string, error) {
	id, err := roleNamed(list, scopeOf(role), values.String(role, "name"))
	if id == "" {
		return "", err
	}
	return id + "|" + values.String(role, "scope"), nil
}

// roleKey leaves out the scope before a role's GUID. Azure takes any there, and
// reports the subscription, or none for a management group's role.
func roleKey(id string) string {
	role, scope, _ := strings.Cut(id, "|")
	return inAuthorization + "roleDefinitions/" + path.Base(role) + "|" + strings.TrimSuffix(scope, "/")
}

// grantKey leaves out the tenant that azurerm adds to the ID of a delegated grant.
func grantKey(id string) string {
	grant, _, _ := strings.Cut(id, "|")
	return grant
}

func roleNamed(list Lister, scope, name string) (id string, err error) {
	roles, err := list(scope+inAuthorization+"roleDefinitions", authorizationAPI, "roleName eq '"+escapeOData(name)+"'")
	for _, role := range roles {
		if strings.EqualFold(values.String(role, "properties.roleName"), name) {
			return values.String(role, "id"), nil
		}
	}
	return "", err
}
