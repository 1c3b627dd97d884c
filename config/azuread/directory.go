package azuread

import (
	"path"
	"strings"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

const (
	user  = "azuread_user"
	group = "azuread_group"
	unit  = "azuread_administrative_unit"
)

// ofUnit reads a unit's whole ID, as provider-upjet-azuread's reference does, although the field takes its last segment.
var ofUnit = All(
	Ref("administrative_unit_object_id", unit, Reads(ReadName)),
	Respelt(func(id string) string { return strings.ToLower(path.Base(id)) }, "administrative_unit_object_id"),
)

func directory() []Declaration {
	aGroup := All(AssignedAfter("/groups/"), renamed("a group"), Example("security_enabled", true), described)
	return []Declaration{
		Resource("azuread_user", In("users", "User"), AssignedAfter("/users/"),
			search{in: "/users", filter: [][2]string{{"userPrincipalName", "user_principal_name"}}}.option(),
			Example("password", Any), ExampleUpdate("job_title", "Updated"),
		),
		Resource("azuread_group", In("groups", "Group"), TwoVersions(), aGroup, Ref("members", user, Reads("object_id")), OneOf("", "members", "dynamic_membership")),
		Resource("azuread_group_without_members", In("groups", "GroupWithoutMembers"), Plural("groupwithoutmembers"), aGroup),
		Resource("azuread_group_member", In("groups", "Member"), FullID("{group_object_id}/member/{member_object_id}"), caselessID,
			objectID("group_object_id", group), objectID("member_object_id", user), InlineIn(group, "members", "=member_object_id"),
		),
		Resource("azuread_invitation", In("invitations", "Invitation"), TwoVersions(), AssignedAfter(""), ExistsWhile(has("user_id")), Hooked("new-guest-only"),
			LookFor("a guest with the address {user_email_address}. An invitation can't take it over, so delete it, or manage it as a User"),
		),

		Resource("azuread_administrative_unit", In("administrativeunits", "Unit"), AssignedAfter("/directory/administrativeUnits/"), renamed("an administrative unit"), described),
		Resource("azuread_administrative_unit_member", In("administrativeunits", "Member"), ofUnit,
			FullID("/directory/administrativeUnits/{administrative_unit_object_id}/members/{member_object_id}"),
			objectID("member_object_id", user), InlineIn(unit, "members", "=member_object_id"),
		),
		Resource("azuread_administrative_unit_role_member", In("administrativeunits", "RoleMember"), AssignedID(),
			search{
				in:    "/directory/administrativeUnits/{administrative_unit_object_id}/scopedRoleMembers",
				match: [][2]string{{"roleId", "role_object_id"}, {"roleMemberInfo.id", "member_object_id"}},
			}.option(),
			objectID("administrative_unit_object_id", unit), objectID("role_object_id", role), objectID("member_object_id", user),
			ExampleOf(role, "display_name", "Helpdesk Administrator"),
		),
	}
}

const role = "azuread_directory_role"

func roles() []Declaration {
	template := Reads("template_id")
	return []Declaration{
		// Its create activates a built-in role, or finds it active. Its delete does nothing.
		Resource("azuread_directory_role", In("directoryroles", "Role"), AssignedAfter("/directoryRoles/"), Preexisting(),
			OneOf("", "display_name", "template_id"), Example("display_name", "Groups Administrator"),
		),
		Resource("azuread_directory_role_member", In("directoryroles", "RoleMember"), FullID("/directoryRoles/{role_object_id}/members/{member_object_id}"),
			objectID("role_object_id", role), objectID("member_object_id", user), ExampleOf(role, "display_name", "Directory Readers"),
		),
		Resource("azuread_directory_role_assignment", In("directoryroles", "RoleAssignment"), AssignedAfter("/roleManagement/directory/roleAssignments/"),
			search{
				in: "/roleManagement/directory/roleAssignments", filter: [][2]string{{"principalId", "principal_object_id"}},
				match: [][2]string{{"roleDefinitionId", "role_id"}, {"directoryScopeId", "directory_scope_id"}, {"appScopeId", "app_scope_id"}},
			}.option(),
			objectID("principal_object_id", user), Ref("role_id", role, template), OneOf("", "app_scope_id", "directory_scope_id"),
			ExampleOf(role, "display_name", "Global Reader"),
		),
		Resource("azuread_custom_directory_role", In("directoryroles", "CustomDirectoryRole"), AssignedAfter("/roleManagement/directory/roleDefinitions/"), named("a role"),
			Example("permissions.allowed_resource_actions", "microsoft.directory/applications/basic/update"), Example("version", "1.0"), described,
		),
		Resource("azuread_directory_role_eligibility_schedule_request", In("directoryroles", "RoleEligibilityScheduleRequest"), AssignedAfter(""),
			LookFor("a request made then that makes the principal {principal_id} eligible for the role {role_definition_id}"),
			objectID("principal_id", user), Ref("role_definition_id", role, template), Example("directory_scope_id", "/"),
			ExampleOf(role, "display_name", "Application Administrator"),
		),
	}
}
