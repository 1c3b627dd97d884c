// Package authorization declares the kinds of provider-azure-authorization.
package authorization

import (
	"path"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

const (
	inAuthorization = "/providers/Microsoft.Authorization/"
	marketplace     = "/providers/Microsoft.Marketplace"
	reader          = inAuthorization + "roleDefinitions/acdd72a7-3385-48ef-bd42-f606fba81ae7"
	pimAssignment   = "{scope*}|{role_definition_id*}|{principal_id}"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	grant := All(
		Generated("name"), KeyedBy(grantKey), AtCreate(quoteRoleName),
		SameWhen("role_definition_id", sameRole), SameWhen("role_definition_name", strings.EqualFold),
	)
	// Azure's default policy takes no permanent assignment.
	pim := All(FullID(pimAssignment), Example("role_definition_id", reader), Example("schedule.expiration.duration_days", 30))
	pinnedVersions := SentIfConfigured("policy_definition_reference.version")
	return []Declaration{
		Resource("azurerm_role_assignment",
			FullID("{scope*}"+inAuthorization+"roleAssignments/{name}"),
			Ref("role_definition_id", "azurerm_role_definition", Reads("role_definition_resource_id")),
			Ref("principal_id", "azurerm_user_assigned_identity", Reads(ReadPrincipal)),
			Ref("scope", "azurerm_resource_group"),
			RequiredToWrite("principal_id", "scope"),
			grant, FoundBy(findGrant, "scope", "principal_id", "role_definition_id", "role_definition_name"),
			Example("role_definition_name", "Reader"),
		),
		Resource("azurerm_marketplace_role_assignment",
			FullID(marketplace+inAuthorization+"roleAssignments/{name}"),
			Ref("principal_id", "azurerm_user_assigned_identity", Reads(ReadPrincipal)),
			grant, FoundBy(findMarketplaceGrant, "principal_id", "role_definition_id", "role_definition_name"),
			Example("role_definition_name", "Marketplace Admin"),
		),
		Resource("azurerm_role_definition",
			FullID("{scope*}"+inAuthorization+"roleDefinitions/{role_definition_id}|{scope*}"),
			Generated("role_definition_id"), FoundBy(findRole, "name", "scope"), KeyedBy(roleKey), AzureFills("assignable_scopes"),
			Unordered("permissions.actions", "permissions.not_actions"),
		),
		Resource("azurerm_role_management_policy",
			FullID("{role_definition_id*}|{scope*}"),
			Preexisting(),
			Ref("role_definition_id", "azurerm_role_definition"), Respelt(withoutScope, "role_definition_id"),
			Example("role_definition_id", reader), Example("activation_rules.maximum_duration", "PT4H"),
		),
		Resource("azurerm_pim_active_role_assignment", pim, Example("justification", "On call")),
		Resource("azurerm_pim_eligible_role_assignment", pim),
		Resource("azurerm_management_lock", FullID()),
		Resource("azurerm_kubernetes_cluster_trusted_access_role_binding",
			Example("roles", "Microsoft.MachineLearningServices/workspaces/mlworkload"),
		),

		Resource("azurerm_policy_definition", definitionIn("policyDefinitions")),
		Resource("azurerm_policy_set_definition",
			definitionIn("policySetDefinitions"), pinnedVersions,
			MovedTo(Variant{Argument: "management_group_id", Resource: "azurerm_management_group_policy_set_definition", InID: "/managementGroups/"}),
		),
		Resource("azurerm_management_group_policy_set_definition", pinnedVersions),

		Resource("azurerm_management_group_policy_assignment"),
		Resource("azurerm_subscription_policy_assignment", TwoVersions(), InInit("subscription_id")),
		Resource("azurerm_resource_group_policy_assignment", TwoVersions(), InInit("resource_group_id")),
		Resource("azurerm_resource_policy_assignment", TwoVersions(), FullID(), Ref("resource_id", "azurerm_virtual_network"), RequiredToWrite("resource_id")),

		Resource("azurerm_management_group_policy_exemption"),
		Resource("azurerm_subscription_policy_exemption", InInit("subscription_id")),
		Resource("azurerm_resource_group_policy_exemption"),
		Resource("azurerm_resource_policy_exemption",
			FullID(),
			Ref("resource_id", "azurerm_resource_policy_assignment", Reads("resource_id")), Example("resource_id", Any),
			Ref("policy_assignment_id", "azurerm_resource_policy_assignment"),
		),

		Resource("azurerm_resource_management_private_link"),
		Resource("azurerm_resource_management_private_link_association"),
	}
}

// definitionIn places a definition in its management group, else in the subscription.
func definitionIn(collection string) Option {
	tail := inAuthorization + collection + "/{name}"
	return All(
		Name("{management_group_id*}"+tail, "/subscriptions/{$subscription}"+tail),
		InInit("management_group_id"),
		Ref("management_group_id", "azurerm_management_group"),
	)
}

// sameRole compares role definitions by their GUID: Azure answers with the ID
// under the assignment's subscription, whatever scope it was given under.
func sameRole(want, have string) bool {
	return strings.EqualFold(path.Base(want), path.Base(have))
}

// withoutScope drops the scope that ends azurerm's ID of a role definition, which a reference gives.
func withoutScope(id string) string {
	role, _, _ := strings.Cut(id, "|")
	return role
}

// quoteRoleName escapes the name for the OData filter that azurerm pastes it into.
func quoteRoleName(arguments values.Block) {
	if name := values.String(arguments, "role_definition_name"); name != "" {
		arguments["role_definition_name"] = escapeOData(name)
	}
}
