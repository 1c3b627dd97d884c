package azurerm

import (
	"errors"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
)

const vaultKey = "azurerm_key_vault_key"

// keepDisabled refuses to update a key that someone has disabled. azurerm has no
// field for that, and each of its updates enables the key.
//
//nolint:staticcheck // The resource uses the form without a context.
func keepDisabled(r *schema.Resource) {
	update := r.Update
	r.Update = func(d *schema.ResourceData, meta any) error {
		vault, name := itemIn(d.Id())
		client := meta.(*clients.Client)
		key, err := client.KeyVault.ManagementClient.GetKey(client.StopContext, vault, name, "")
		if err != nil {
			return err
		}
		if enabled := pointer.From(key.Attributes).Enabled; enabled != nil && !*enabled {
			return errors.New("the key is disabled in Azure, and an update would enable it. Enable it there, or take the edit back")
		}
		return update(d, meta)
	}
}
