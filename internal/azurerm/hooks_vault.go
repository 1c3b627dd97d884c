package azurerm

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-helpers/lang/response"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	"github.com/jackofallops/kermit/sdk/keyvault/7.4/keyvault"
)

// latest stands in the ID of a vault's item for a version that is not known yet.
// azurerm demands one, but always reads the newest.
const latest = "/latest"

// A newestID returns the ID of the newest version of a vault's item.
type newestID func(ctx context.Context, client *clients.Client, vault, name string) (*string, error)

func newestSecret(ctx context.Context, client *clients.Client, vault, name string) (*string, error) {
	secret, err := client.KeyVault.ManagementClient.GetSecret(ctx, vault, name, "")
	return secret.ID, err
}

func newestCertificate(ctx context.Context, client *clients.Client, vault, name string) (*string, error) {
	certificate, err := client.KeyVault.ManagementClient.GetCertificate(ctx, vault, name, "")
	return certificate.ID, err
}

func newestKey(ctx context.Context, client *clients.Client, vault, name string) (*string, error) {
	key, err := client.KeyVault.ManagementClient.GetKey(ctx, vault, name, "")
	if key.Key == nil {
		return nil, err
	}
	return key.Key.Kid, err
}

func completingVersion(newest newestID) func(*schema.Resource) {
	return func(r *schema.Resource) { completeVersion(r, newest) }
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

// keepDisabled refuses to update a key that someone has disabled. azurerm has no
// field for that, and each of its updates enables the key.
//
//nolint:staticcheck // The resource uses the form without a context.
func keepDisabled(r *schema.Resource) {
	update := r.Update
	r.Update = func(d *schema.ResourceData, meta any) error {
		client := meta.(*clients.Client)
		if err := refuseDisabled(client.StopContext, client.KeyVault.ManagementClient, d.Id()); err != nil {
			return err
		}
		return update(d, meta)
	}
}

// keepDisabledInHSM is keepDisabled for a managed HSM's key.
func keepDisabledInHSM(r *schema.Resource) {
	update := r.UpdateContext
	r.UpdateContext = func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		if err := refuseDisabled(ctx, meta.(*clients.Client).ManagedHSMs.DataPlaneKeysClient, d.Id()); err != nil {
			return diag.FromErr(err)
		}
		return update(ctx, d, meta)
	}
}

func refuseDisabled(ctx context.Context, keys *keyvault.BaseClient, id string) error {
	vault, name := itemIn(id)
	key, err := keys.GetKey(ctx, vault, name, "")
	if err != nil {
		return err
	}
	if enabled := pointer.From(key.Attributes).Enabled; enabled != nil && !*enabled {
		return errors.New("the key is disabled in Azure, and an update would enable it. Enable it there, or take the edit back")
	}
	return nil
}

// deleteAccountNotSecret replaces the delete of a vault's storage account. azurerm's
// leaves the account, and deletes the vault's secret of the same name.
func deleteAccountNotSecret(r *schema.Resource) {
	r.Delete = func(d *schema.ResourceData, meta any) error {
		vault, name := itemIn(d.Id())
		client := meta.(*clients.Client)
		reply, err := client.KeyVault.ManagementClient.DeleteStorageAccount(client.StopContext, vault, name)
		if response.WasNotFound(reply.Response.Response) {
			return nil
		}
		return err
	}
}
