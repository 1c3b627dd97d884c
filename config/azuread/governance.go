package azuread

import (
	. "github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/values"
)

func policies() []Declaration {
	retitled := ExampleUpdate("display_name", "Updated")
	return []Declaration{
		Resource("azuread_conditional_access_policy", In("conditionalaccess", "AccessPolicy"), TwoVersions(), AssignedAfter("/identity/conditionalAccess/policies/"),
			named("a conditional access policy"), OneOf("conditions.applications", "included_applications", "included_user_actions"),
			Unenforceable("conditions.applications.filter", Block(Members{"mode": Text(), "rule": Text()}), "azuread 3.8 has no filter for applications", nil),
			Hooked("no-application-filter"),
			Example("state", "disabled"), Example("conditions.client_app_types", "all"), Example("conditions.applications.included_applications", "All"),
			Example("conditions.users.included_users", "None"), Example("grant_controls.operator", "OR"), Example("grant_controls.built_in_controls", "mfa"), retitled,
		),
		Resource("azuread_named_location", In("conditionalaccess", "Location"), TwoVersions(), AssignedAfter("/identity/conditionalAccess/namedLocations/"),
			named("a location"), Example("ip.ip_ranges", "192.0.2.0/24"), retitled,
		),
		Resource("azuread_authentication_strength_policy", In("policies", "AuthenticationStrengthPolicy"), AssignedAfter("/policies/authenticationStrengthPolicies/"),
			named("an authentication strength"), Example("allowed_combinations", "fido2"), described,
		),
		Resource("azuread_claims_mapping_policy", In("policies", "ClaimsMappingPolicy"), AssignedAfter("/policies/claimsMappingPolicies/"),
			named("a claims mapping policy"), Example("definition", `{"ClaimsMappingPolicy":{"Version":1}}`), retitled,
		),
		// Every group has one for each role. Its create changes that, and its delete does nothing.
		Resource("azuread_group_role_management_policy", In("policies", "GroupRoleManagementPolicy"), AssignedAfter(""), Preexisting(), Hooked("gone-with-parent"),
			objectID("group_id", group), OneOf("activation_rules", "require_multifactor_authentication", "required_conditional_access_authentication_context"),
			Example("role_id", "member"), ExampleUpdate("activation_rules.maximum_duration", "PT1H"),
		),
		Resource("azuread_user_flow_attribute", In("userflows", "Attribute"), AssignedAfter("/identity/userFlowAttributes/"),
			search{in: "/identity/userFlowAttributes", filter: [][2]string{{"displayName", "display_name"}}}.option(), Example("data_type", "string"), described,
		),
	}
}

func governance() []Declaration {
	const service = "identitygovernance"
	byName := Reads(ReadName)
	ofCatalog, ofPackage := Ref("catalog_id", "azuread_access_package_catalog", byName), Ref("access_package_id", "azuread_access_package", byName)
	schedule := func(what string) Option {
		return All(AssignedAfter(""), LookFor(what+" of the principal {principal_id} in the group {group_id}. The ID is that of its schedule"), ExistsWhile(isInForce),
			objectID("group_id", group), objectID("principal_id", user), OneOf("", "duration", "expiration_date"),
			Example("assignment_type", "member"), Example("duration", "P30D"))
	}
	return []Declaration{
		Resource("azuread_access_package_catalog", In(service, "AccessPackageCatalog"), AssignedAfter(""), named("a catalog"), described),
		Resource("azuread_access_package", In(service, "AccessPackage"), AssignedAfter(""), named("an access package"), ofCatalog, described),
		Resource("azuread_access_package_assignment_policy", In(service, "AccessPackageAssignmentPolicy"), AssignedAfter(""), named("a policy of the access package"), ofPackage,
			objectID("approval_settings.approval_stage.alternative_approver.object_id", group), objectID("approval_settings.approval_stage.primary_approver.object_id", group),
			objectID("assignment_review_settings.reviewer.object_id", group), objectID("requestor_settings.requestor.object_id", group),
			OneOf("", "duration_in_days", "expiration_date"), described,
		),
		Resource("azuread_access_package_catalog_role_assignment", In(service, "AccessPackageCatalogRoleAssignment"), AssignedAfter(""),
			LookFor("an assignment of the role {role_id} to {principal_object_id} in the catalog {catalog_id}"),
			ofCatalog, objectID("principal_object_id", group), Example("role_id", "ae79f266-94d4-4dab-b730-feca7e132178"),
		),
		Resource("azuread_access_package_resource_catalog_association", In(service, "AccessPackageResourceCatalogAssociation"),
			FullID("{catalog_id}/{resource_origin_id}"), caselessID, Hooked("gone-with-parent"),
			ofCatalog, objectID("resource_origin_id", group), Example("resource_origin_system", "AadGroup"),
		),
		Resource("azuread_access_package_resource_package_association", In(service, "AccessPackageResourcePackageAssociation"), AssignedID(), Hooked("gone-with-parent"),
			LookFor("a resource role of the access package {access_package_id}. The ID is <package>/<role scope>/<resource's origin>/<access type>"),
			ofPackage, Ref("catalog_resource_association_id", "azuread_access_package_resource_catalog_association", byName),
		),
		Resource("azuread_privileged_access_group_assignment_schedule", In(service, "PrivilegedAccessGroupAssignmentSchedule"), schedule("an active assignment")),
		Resource("azuread_privileged_access_group_eligibility_schedule", In(service, "PrivilegedAccessGroupEligibilitySchedule"), schedule("an eligible assignment")),
	}
}

// isInForce is for a schedule, whose request Graph keeps for weeks after it has been revoked.
func isInForce(observed values.Block) bool {
	status := values.String(observed, "status")
	return status != "Revoked" && status != "Canceled"
}
