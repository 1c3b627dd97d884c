package config

import . "github.com/providerazure/provider-azure/internal/declare"

func managedIdentity() []Declaration {
	return []Declaration{
		Resource("azurerm_federated_identity_credential",
			Ref("parent_id", "azurerm_user_assigned_identity"), groupRef, NotInInit("parent_id"),
			InInit("user_assigned_identity_id"), Renamed("parent_id", "user_assigned_identity_id"),
			Ignored("resource_group_name", Text(), "the identity's ID gives the group"),
		),
		Resource("azurerm_user_assigned_identity", FullID()),
	}
}
