package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	roleTemplates   = "directoryRoleTemplates"
	roleDefinitions = "roleManagement/directory/roleDefinitions"
)

// builtInRoles maps the template IDs of common directory roles to their names.
var builtInRoles = map[string]string{
	"9b895d92-2cd3-44c7-9d02-a6ac2d5ea5c3": "Application Administrator",
	"158c047a-c907-4556-b7ef-446551a6b5f7": "Cloud Application Administrator",
	"88d8e3e3-8f55-4a1e-953a-9b9898b8876b": "Directory Readers",
	"62e90394-69f5-4237-9190-012177145e10": "Global Administrator",
	"f2ef992c-3afb-46b9-b7cf-a126ee74c451": "Global Reader",
	"fdd7a751-b60b-444a-984c-02652fe8fa1c": "Groups Administrator",
	"729827e3-9c14-49f7-bb1b-9608f156bbb8": "Helpdesk Administrator",
	"194ae4cb-b126-40b2-bd5b-6091b380977d": "Security Administrator",
	"fe930be7-5e62-47db-91af-98c3a49a38b1": "User Administrator",
}

func roleRows() []*collection {
	return []*collection{{
		path: roleTemplates, kind: "directoryRoleTemplate", refuses: []string{"POST", "PATCH", "DELETE"},
		builtIn: func() []arm.Object { return named(builtInRoles, nil) },
	}, {
		path: "directoryRoles", kind: "directoryRole", inDirectory: true, refuses: []string{"PATCH", "DELETE"},
		required: []string{"roleTemplateId"}, links: []link{membersLink()},
		prepare: activateRole,
	}, {
		path: roleDefinitions, kind: "unifiedRoleDefinition",
		required: []string{"displayName", "isEnabled", "rolePermissions"}, readOnly: []string{"isBuiltIn"},
		defaults: withNulls(`{"isBuiltIn": false, "resourceScopes": ["/"], "rolePermissions": []}`, "description version"),
		builtIn: func() []arm.Object {
			roles := named(builtInRoles, arm.Object{"isBuiltIn": true, "isEnabled": true, "version": "1"})
			for _, role := range roles {
				role["templateId"] = role["id"]
			}
			return roles
		},
		prepare: func(w *write) *arm.Error {
			w.body.Default("templateId", w.object.id)
			if w.duplicates("displayName") {
				return conflictingObject()
			}
			return refuseBuiltIn(w.call, w.object)
		},
		guard: refuseBuiltIn,
	}, {
		path: "roleManagement/directory/roleAssignments", kind: "unifiedRoleAssignment", newID: opaqueID, refuses: []string{"PATCH"},
		required: []string{"principalId", "roleDefinitionId"}, references: []string{"principalId"},
		prepare: prepareRoleAssignment,
	}}
}

// named returns an object for each ID and name, with some properties in common.
func named(names map[string]string, common arm.Object) (objects []arm.Object) {
	for _, id := range slices.Sorted(maps.Keys(names)) {
		o := arm.Object{"id": id, "displayName": names[id], "description": names[id]}
		o.Fill(common)
		objects = append(objects, o)
	}
	return objects
}

func refuseBuiltIn(_ *call, o *object) *arm.Error {
	if o.builtIn {
		return badRequest("A built-in %s cannot be changed or deleted.", o.row.kind)
	}
	return nil
}

func activateRole(w *write) *arm.Error {
	template := w.get(roleTemplates, w.body.Text("roleTemplateId"))
	switch {
	case template == nil:
		return notFound(w.body.Text("roleTemplateId"))
	case w.duplicates("roleTemplateId"):
		return conflictingObject()
	}
	w.body.Fill(template.body)
	return nil
}

func prepareRoleAssignment(w *write) *arm.Error {
	id := w.body.Text("roleDefinitionId")
	role := cmp.Or(w.get(roleDefinitions, id), w.with(roleDefinitions, "templateId", id))
	switch {
	case !w.visible(role):
		return notFound(id)
	case w.body.Text("directoryScopeId") == "" && w.body.Text("appScopeId") == "":
		return badRequest("Either directoryScopeId or appScopeId is required.")
	case w.duplicates("principalId", "roleDefinitionId", "directoryScopeId", "appScopeId"):
		return conflictingObject()
	}
	w.object.needs = append(w.object.needs, role)
	return nil
}
