package config

import . "github.com/providerazure/provider-azure/internal/model/declare"

func managedIdentity() []Declaration {
	return []Declaration{
		Resource("azurerm_federated_identity_credential",
			InInit("user_assigned_identity_id"),
			Ref("issuer", "azurerm_kubernetes_cluster", Reads("oidc_issuer_url")), RequiredToWrite("issuer"),
			Renamed("parent_id", "user_assigned_identity_id"), Ref("parent_id", "azurerm_user_assigned_identity"), NotInInit("parent_id"),
			Ignored("resource_group_name", Text(), "the identity's ID gives the group"), groupRef,
		),
		Resource("azurerm_user_assigned_identity", FullID()),
	}
}
