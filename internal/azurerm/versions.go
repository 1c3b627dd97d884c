package azurerm

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
)

// latest stands in the ID of a vault's item for a version that is not known yet.
// azurerm demands one, but always reads the newest.
const latest = "/latest"

// A newestID returns the ID of the newest version of a vault's item.
type newestID func(ctx context.Context, client *clients.Client, vault, name string) (*string, error)

var versioned = map[string]newestID{
	"azurerm_key_vault_secret": func(ctx context.Context, client *clients.Client, vault, name string) (*string, error) {
		secret, err := client.KeyVault.ManagementClient.GetSecret(ctx, vault, name, "")
		return secret.ID, err
	},
	"azurerm_key_vault_certificate": func(ctx context.Context, client *clients.Client, vault, name string) (*string, error) {
		certificate, err := client.KeyVault.ManagementClient.GetCertificate(ctx, vault, name, "")
		return certificate.ID, err
	},
	"azurerm_key_vault_key": func(ctx context.Context, client *clients.Client, vault, name string) (*string, error) {
		key, err := client.KeyVault.ManagementClient.GetKey(ctx, vault, name, "")
		if key.Key == nil {
			return nil, err
		}
		return key.Key.Kid, err
	},
}

// completeVersion has a read replace latest with the version that it stands for.
//
//nolint:staticcheck // These resources use the form without a context.
func completeVersion(r *schema.Resource, newest newestID) {
	read := r.Read
	r.Read = func(d *schema.ResourceData, meta any) error {
		if err := read(d, meta); err != nil || !strings.HasSuffix(d.Id(), latest) {
			return err
		}
		vault, name := itemIn(d.Id())
		client := meta.(*clients.Client)
		id, err := newest(client.StopContext, client, vault, name)
		if err != nil {
			return err
		}
		if id == nil {
			return errors.New("the vault's reply has no ID")
		}
		d.SetId(*id)
		return read(d, meta)
	}
}
