package azurerm

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-helpers/resourcemanager/commonids"
	"github.com/hashicorp/go-azure-helpers/resourcemanager/location"
	"github.com/hashicorp/go-azure-sdk/resource-manager/keyvault/2026-02-01/deletedvaults"
)

// A lookup answers as Client.SoftDeleted does.
type lookup func(ctx context.Context, c *Client, id string, arguments map[string]any) (feature string, on bool, err error)

var lookups = map[string]lookup{
	"vaults":     deletedVault,
	"workspaces": deletedWorkspace,
	"secrets": func(ctx context.Context, c *Client, id string, _ map[string]any) (string, bool, error) {
		host, name := itemIn(id)
		reply, err := c.shared.KeyVault.ManagementClient.GetDeletedSecret(ctx, host, name)
		return inVault("recoverSoftDeletedSecrets", c.shared.Features.KeyVault.RecoverSoftDeletedSecrets, reply.Response.Response, err)
	},
	"keys": func(ctx context.Context, c *Client, id string, _ map[string]any) (string, bool, error) {
		host, name := itemIn(id)
		reply, err := c.shared.KeyVault.ManagementClient.GetDeletedKey(ctx, host, name)
		return inVault("recoverSoftDeletedKeys", c.shared.Features.KeyVault.RecoverSoftDeletedKeys, reply.Response.Response, err)
	},
	"certificates": func(ctx context.Context, c *Client, id string, _ map[string]any) (string, bool, error) {
		host, name := itemIn(id)
		reply, err := c.shared.KeyVault.ManagementClient.GetDeletedCertificate(ctx, host, name)
		return inVault("recoverSoftDeletedCertificates", c.shared.Features.KeyVault.RecoverSoftDeletedCerts, reply.Response.Response, err)
	},
	"hsm-keys": func(ctx context.Context, c *Client, id string, _ map[string]any) (string, bool, error) {
		host, name := itemIn(id)
		reply, err := c.shared.ManagedHSMs.DataPlaneKeysClient.GetDeletedKey(ctx, host, name)
		return inVault("recoverSoftDeletedHardwareSecurityModuleKeys", c.shared.Features.KeyVault.RecoverSoftDeletedHSMKeys, reply.Response.Response, err)
	},
}

// SoftDeletes names the lookups that a declaration can choose from.
func SoftDeletes() []string { return slices.Sorted(maps.Keys(lookups)) }

// SoftDeleted runs a lookup for a deleted resource that holds the name of one that is
// to be created. If there is one, it returns the switch under a configuration's
// features that has it recovered, and whether that is on.
func (c *Client) SoftDeleted(ctx context.Context, lookup, id string, arguments map[string]any) (feature string, on bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	return lookups[lookup](ctx, c, id, arguments)
}

// inVault reads the reply to a request for a deleted vault or item.
func inVault(feature string, on bool, resp *http.Response, err error) (string, bool, error) {
	switch {
	case err == nil:
		return "keyVault." + feature, on, nil
	case resp != nil && (resp.StatusCode == http.StatusNotFound || (!on && resp.StatusCode == http.StatusForbidden)):
		// Where we may not look, Azure still refuses a create that does not ask to recover.
		return "", false, nil
	}
	return "", false, err
}

func deletedVault(ctx context.Context, c *Client, id string, arguments map[string]any) (feature string, on bool, err error) {
	vault, err := commonids.ParseKeyVaultIDInsensitively(id)
	if err != nil {
		return "", false, err
	}
	region, _ := arguments["location"].(string)
	reply, err := c.shared.KeyVault.DeletedVaultsClient.VaultsGetDeleted(ctx, deletedvaults.NewDeletedVaultID(vault.SubscriptionId, location.Normalize(region), vault.VaultName))
	if reply.HttpResponse != nil && reply.HttpResponse.StatusCode == http.StatusForbidden {
		return "", false, nil // azurerm recovers no vault that it may not see.
	}
	return inVault("recoverSoftDeletedKeyVaults", c.shared.Features.KeyVault.RecoverSoftDeletedKeyVaults, reply.HttpResponse, err)
}

func deletedWorkspace(ctx context.Context, c *Client, id string, _ map[string]any) (feature string, on bool, err error) {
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
