// Package managedidentity declares the kinds of provider-azure-managedidentity.
package managedidentity

import (
	"github.com/providerazure/provider-azure/config/conventions"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_federated_identity_credential",
			InInit("user_assigned_identity_id"),
			Ref("issuer", "azurerm_kubernetes_cluster", Reads("oidc_issuer_url")), RequiredToWrite("issuer"),
			Renamed("parent_id", "user_assigned_identity_id"), Ref("parent_id", "azurerm_user_assigned_identity"), NotInInit("parent_id"),
			Ignored("resource_group_name", Text(), "the identity's ID gives the group"), conventions.GroupRef,
		),
		Resource("azurerm_user_assigned_identity", FullID()),
	}
}
