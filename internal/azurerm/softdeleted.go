package azurerm

import (
	"context"
	"net/http"
	"strings"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-helpers/resourcemanager/commonids"
	"github.com/hashicorp/go-azure-helpers/resourcemanager/location"
	"github.com/hashicorp/go-azure-sdk/resource-manager/keyvault/2026-02-01/deletedvaults"
)

// SoftDeleted reports whether a deleted resource holds the name of one that is to
// be created. If so, it returns the switch under a configuration's features that
// has it recovered, and whether that is on.
func (c *Client) SoftDeleted(ctx context.Context, resource, id, region string) (feature string, on bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	var resp *http.Response
	switches, items := c.shared.Features.KeyVault, c.shared.KeyVault.ManagementClient
	host, name := itemIn(id)
	switch resource {
	case "azurerm_key_vault":
		vault, parseErr := commonids.ParseKeyVaultIDInsensitively(id)
		if parseErr != nil {
			return "", false, parseErr
		}
		reply, failed := c.shared.KeyVault.DeletedVaultsClient.VaultsGetDeleted(ctx, deletedvaults.NewDeletedVaultID(vault.SubscriptionId, location.Normalize(region), vault.VaultName))
		feature, on, resp, err = "recoverSoftDeletedKeyVaults", switches.RecoverSoftDeletedKeyVaults, reply.HttpResponse, failed
	case "azurerm_key_vault_secret":
		reply, failed := items.GetDeletedSecret(ctx, host, name)
		feature, on, resp, err = "recoverSoftDeletedSecrets", switches.RecoverSoftDeletedSecrets, reply.Response.Response, failed
	case "azurerm_key_vault_key":
		reply, failed := items.GetDeletedKey(ctx, host, name)
		feature, on, resp, err = "recoverSoftDeletedKeys", switches.RecoverSoftDeletedKeys, reply.Response.Response, failed
	case "azurerm_key_vault_certificate":
		reply, failed := items.GetDeletedCertificate(ctx, host, name)
		feature, on, resp, err = "recoverSoftDeletedCertificates", switches.RecoverSoftDeletedCerts, reply.Response.Response, failed
	case "azurerm_key_vault_managed_hardware_security_module_key":
		reply, failed := c.shared.ManagedHSMs.DataPlaneKeysClient.GetDeletedKey(ctx, host, name)
		feature, on, resp, err = "recoverSoftDeletedHardwareSecurityModuleKeys", switches.RecoverSoftDeletedHSMKeys, reply.Response.Response, failed
	case "azurerm_log_analytics_workspace":
		return c.softDeletedWorkspace(ctx, id)
	default:
		return "", false, nil
	}
	switch {
	case err == nil:
		return "keyVault." + feature, on, nil
	case resp != nil && (resp.StatusCode == http.StatusNotFound || (!on && resp.StatusCode == http.StatusForbidden)):
		// Where we may not look, Azure still refuses a create that does not ask to recover.
		return "", false, nil
	case resp != nil && resp.StatusCode == http.StatusForbidden && host == "":
		return "", false, nil // azurerm recovers no vault that it may not see.
	}
	return "", false, err
}

func (c *Client) softDeletedWorkspace(ctx context.Context, id string) (feature string, on bool, err error) {
	reply, err := c.shared.LogAnalytics.DeletedWorkspacesClient.List(ctx, commonids.NewSubscriptionID(c.shared.Account.SubscriptionId))
	for _, workspace := range pointer.From(reply.Model) {
		if strings.EqualFold(pointer.From(workspace.Id), id) {
			return "logAnalyticsWorkspace.recoverSoftDeleted", c.recoverWorkspaces, nil
		}
	}
	return "", false, err
}

// itemIn splits https://host/collection/name, which may go on. It is empty for any other ID.
func itemIn(id string) (vault, name string) {
	segments := strings.Split(id, "/")
	if len(segments) < 5 || segments[0] != "https:" {
		return "", ""
	}
	return "https://" + segments[2], segments[4]
}
