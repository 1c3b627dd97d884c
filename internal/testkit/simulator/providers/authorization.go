package providers

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	roleAssignmentType = "Microsoft.Authorization/roleAssignments"
	roleDefinitionType = "Microsoft.Authorization/roleDefinitions"
)

// builtInRoles maps the IDs of common built-in roles to their names.
var builtInRoles = map[string]string{
	"8e3af657-a8ff-443c-a75c-2fe8c4bcb635": "Owner",
	"b24988ac-6180-42a0-ab88-20f7382dd24c": "Contributor",
	"acdd72a7-3385-48ef-bd42-f606fba81ae7": "Reader",
	"18d7d88d-d35e-4fb5-a5c3-7773c20a72d9": "User Access Administrator",
	"f58310d9-a9f6-439a-9e8d-f62e7b41a168": "Role Based Access Control Administrator",
	"7f951dda-4ed3-4680-a7ca-43fe172d538d": "AcrPull",
	"8311e382-0749-4cb8-b61a-304f252e45ec": "AcrPush",
	"0ab0b1a8-8aac-4efd-b8c2-3ee1fb270be8": "Azure Kubernetes Service Cluster Admin Role",
	"4abbcc35-e782-43d8-92c5-2d3f1bd2253f": "Azure Kubernetes Service Cluster User Role",
	"ed7f3fbd-7b88-4dd4-9017-9adb7ce333f8": "Azure Kubernetes Service Contributor Role",
	"b1ff04bb-8a4e-4dc4-8eb5-8693973ce19b": "Azure Kubernetes Service RBAC Cluster Admin",
	"7f6c6a51-bcf8-42ba-9220-52d62157d7db": "Azure Kubernetes Service RBAC Reader",
	"5e467623-bb1f-42f4-a55d-6e525e11384b": "Backup Contributor",
	"00482a5a-887f-4fb3-b363-3b7fe8e74483": "Key Vault Administrator",
	"14b46e9e-c2b7-41b4-b07b-48a6ebf60603": "Key Vault Crypto Officer",
	"e147488a-f6f5-4113-8e2d-b22465e65bf6": "Key Vault Crypto Service Encryption User",
	"12338af0-0e69-4776-bea7-57ae8d297424": "Key Vault Crypto User",
	"21090545-7ca7-4776-b22c-e363652d74d2": "Key Vault Reader",
	"b86a8fe4-44ce-4948-aee5-eccb2c155cd7": "Key Vault Secrets Officer",
	"4633458b-17de-408a-b874-0445c86b69e6": "Key Vault Secrets User",
	"92aaf0da-9dab-42b6-94a3-d43ce8d16293": "Log Analytics Contributor",
	"73c42c96-874c-492b-b04d-ab87d138a893": "Log Analytics Reader",
	"e40ec5ca-96e0-45a2-b4ff-59039f2c2b59": "Managed Identity Contributor",
	"f1a07417-d97a-45cb-824c-7a7467783830": "Managed Identity Operator",
	"dd920d6d-f481-47f1-b461-f338c46b2d9f": "Marketplace Admin",
	"3913510d-42f4-4e42-8a64-420c390055eb": "Monitoring Metrics Publisher",
	"43d0d8ad-25c7-4714-9337-8ba259a9fe05": "Monitoring Reader",
	"4d97b98b-1d4f-4787-a291-c67834d212e7": "Network Contributor",
	"b12aa53e-6015-4669-85d0-8515ebb3ae7f": "Private DNS Zone Contributor",
	"17d1049b-9a84-46fb-8f53-869881c3d3ab": "Storage Account Contributor",
	"ba92f5b4-2d11-453d-a403-e96b0029c9fe": "Storage Blob Data Contributor",
	"b7e6dc6d-f1e8-4753-8033-0f276bb0955b": "Storage Blob Data Owner",
	"2a2b9908-6ea1-4ae2-8e65-a410df84e7d1": "Storage Blob Data Reader",
	"974c5e8b-45b9-4653-ba55-5f855dd0fb88": "Storage Queue Data Contributor",
	"0a9a7e1f-b9d0-4cc4-a60d-0319b160aaa3": "Storage Table Data Contributor",
	"9980e02c-c2be-4d73-94e8-173b1dc7cf3c": "Virtual Machine Contributor",
}

func authorization() arm.Provider {
	return arm.Provider{
		Types: []arm.Type{{
			Name: roleAssignmentType, Stateless: true, Extension: true, Update: created, Delete: withBody,
			Missing: missingAssignment,
			Prepare: prepareRoleAssignment,
		}, {
			Name: roleDefinitionType, Stateless: true, Update: created, Delete: withBody,
			Missing: missingRole,
			Prepare: prepareRoleDefinition,
			Stored:  func(w *arm.Write) { w.Store.Get(w.ID).Hidden.Default("tenant", w.Caller.TenantID) },
			Guard:   guardRoleDefinition,
		}, {
			Name: arm.LockType, Stateless: true, Extension: true,
			Missing: missing("LockNotFound", "The lock '{name}' could not be found."),
		}},
		Routes: map[string]arm.Handler{
			"GET " + roleDefinitionType:           listRoles,
			"GET " + roleDefinitionType + "/*":    getRole,
			"PUT " + roleDefinitionType + "/*":    redirectRole,
			"DELETE " + roleDefinitionType + "/*": redirectRole,
		},
	}
}

var (
	missingRole       = missing("RoleDefinitionDoesNotExist", "The specified role definition with ID '{name}' does not exist.")
	missingAssignment = missing("RoleAssignmentNotFound", "The role assignment '{name}' is not found.")
)

// roleID is how a role is named at a scope. A role belongs to the tenant,
// and is shown under whichever subscription it is asked for in.
func roleID(scope arm.ID, name string) arm.ID {
	var root arm.ID
	if scope.Subscription != "" {
		root = scope.SubscriptionID()
	}
	return root.Child("providers/" + roleDefinitionType + "/" + name)
}

func builtInRole(name string) *arm.Resource {
	const published = "2015-02-02T21:55:09.8806423Z"
	return &arm.Resource{ID: roleID(arm.ID{}, name), Body: arm.Object{"name": name, "type": roleDefinitionType, "properties": arm.Object{
		"roleName": builtInRoles[name], "type": "BuiltInRole", "description": builtInRoles[name], "assignableScopes": []string{"/"},
		"permissions": []arm.Object{{"actions": []any{}, "notActions": []any{}, "dataActions": []any{}, "notDataActions": []any{}}},
		"createdOn":   published, "updatedOn": published,
	}}.Clone()}
}

// tenantRoles returns the built-in roles and the caller's tenant's custom ones.
func tenantRoles(q *arm.Request) []*arm.Resource {
	roles := slices.DeleteFunc(q.Store.OfType(roleDefinitionType), func(r *arm.Resource) bool { return r.Hidden.Text("tenant") != q.Caller.TenantID })
	for name := range builtInRoles {
		roles = append(roles, builtInRole(name))
	}
	slices.SortFunc(roles, func(a, b *arm.Resource) int { return strings.Compare(a.ID.Key(), b.ID.Key()) })
	return roles
}

func findRole(q *arm.Request, name string) *arm.Resource {
	if name = strings.ToLower(name); builtInRoles[name] != "" {
		return builtInRole(name)
	}
	for _, r := range q.Store.Named(roleDefinitionType, name) {
		if r.Hidden.Text("tenant") == q.Caller.TenantID {
			return r
		}
	}
	return nil
}

func showRole(scope arm.ID, role *arm.Resource) arm.Object {
	body := role.Body.Clone()
	body["id"] = roleID(scope, role.ID.Name).String()
	return body
}

func assignable(role *arm.Resource, scope arm.ID) bool {
	return slices.ContainsFunc(role.Body.Texts("properties.assignableScopes"), func(s string) bool {
		// The simulator has no hierarchy, so a management group contains everything.
		return scope.Within(arm.ParseID(s)) || arm.ParseID(s).Subscription == ""
	})
}

func listRoles(q *arm.Request) *arm.Reply {
	name, kind := filterValue(q, "roleName"), filterValue(q, "type")
	return q.Page(slices.DeleteFunc(tenantRoles(q), func(r *arm.Resource) bool {
		return !assignable(r, q.ID.Parent()) ||
			name != "" && !strings.EqualFold(r.Body.Text("properties.roleName"), name) ||
			kind != "" && !strings.EqualFold(r.Body.Text("properties.type"), kind)
	}), func(r *arm.Resource) arm.Object { return showRole(q.ID, r) })
}

func getRole(q *arm.Request) *arm.Reply {
	if role := findRole(q, q.ID.Name); role != nil {
		return arm.OK(showRole(q.ID, role))
	}
	return missingRole(q.ID).Reply()
}

// redirectRole points a write at the one place where the role is kept.
func redirectRole(q *arm.Request) *arm.Reply {
	if builtInRoles[strings.ToLower(q.ID.Name)] != "" {
		return badRequest("CannotModifyBuiltInRole", "Built-in roles cannot be changed or deleted.").Reply()
	}
	q.ID = roleID(q.ID, q.ID.Name)
	if role := findRole(q, q.ID.Name); role != nil {
		q.ID = role.ID
	}
	return nil
}

func audit(w *arm.Write) {
	now := arm.Now()
	w.Keep("properties.createdOn", now)
	w.Keep("properties.createdBy", w.Caller.ObjectID)
	w.Body.Set("properties.updatedOn", now)
	w.Body.Set("properties.updatedBy", w.Caller.ObjectID)
}

func prepareRoleDefinition(w *arm.Write) *arm.Error {
	if len(w.Body.Texts("properties.assignableScopes")) == 0 {
		return badRequest("MissingAssignableScopes", "The role definition must have at least one assignable scope.")
	}
	for _, other := range tenantRoles(w.Request) {
		if other.ID.Key() != w.ID.Key() && strings.EqualFold(other.Body.Text("properties.roleName"), w.Body.Text("properties.roleName")) {
			return conflict("RoleDefinitionWithSameNameExists", "A custom role with the same name already exists in this directory. Use a different name.")
		}
	}
	w.Body.Set("properties.type", "CustomRole")
	for _, permission := range w.Body.Objects("properties.permissions") {
		permission.Fill(arm.JSON(`{"actions": [], "notActions": [], "dataActions": [], "notDataActions": []}`))
	}
	audit(w)
	return nil
}

func assignedRole(assignment arm.Object) string {
	return strings.ToLower(arm.ParseID(assignment.Text("properties.roleDefinitionId")).Name)
}

func guardRoleDefinition(q *arm.Request, role *arm.Resource) *arm.Error {
	for _, assignment := range q.Store.OfType(roleAssignmentType) {
		if strings.EqualFold(assignedRole(assignment.Body), role.ID.Name) {
			return conflict("RoleDefinitionHasAssignments", "There are existing role assignments referencing role (code: RoleDefinitionHasAssignments)")
		}
	}
	return nil
}

func prepareRoleAssignment(w *arm.Write) *arm.Error {
	scope, principal, roleName := w.ID.Parent(), w.Body.Text("properties.principalId"), assignedRole(w.Body)
	same := func(other arm.Object) bool {
		return assignedRole(other) == roleName && strings.EqualFold(other.Text("properties.principalId"), principal)
	}
	switch role := findRole(w.Request, roleName); {
	case uuid.Validate(w.ID.Name) != nil:
		return badRequest("InvalidRoleAssignmentId", "The role assignment ID '%s' is not valid. The role assignment ID must be a GUID.", w.ID.Name)
	case uuid.Validate(principal) != nil:
		return badRequest("InvalidPrincipalId", "The Principal ID '%s' is not valid. Principal ID must be a GUID.", principal)
	case role == nil || !assignable(role, scope):
		err := missingRole(roleID(scope, roleName))
		err.Status = http.StatusBadRequest
		return err
	case w.Old != nil && !same(w.Old):
		return badRequest("RoleAssignmentUpdateNotPermitted", "Tenant ID, application ID, principal ID, and scope are not allowed to be updated.")
	case w.Old == nil && slices.ContainsFunc(w.Store.Children(scope, w.ID.Type), func(r *arm.Resource) bool { return same(r.Body) }):
		return conflict("RoleAssignmentExists", "The role assignment already exists.")
	}
	w.Body.Set("properties.roleDefinitionId", roleID(scope, roleName).String())
	w.Body.Set("properties.scope", cmp.Or(scope.String(), "/"))
	if w.PrincipalType != nil {
		w.Body.Default("properties.principalType", w.PrincipalType(w.Caller.TenantID, principal))
	}
	w.Body.Default("properties.principalType", "ServicePrincipal")
	audit(w)
	return nil
}
