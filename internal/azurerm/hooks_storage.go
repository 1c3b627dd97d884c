package azurerm

import (
	"context"

	"github.com/hashicorp/go-azure-helpers/resourcemanager/commonids"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
	storage "github.com/hashicorp/terraform-provider-azurerm/internal/services/storage/client"
)

// A correction amends what azurerm has read of a storage account's settings.
type correction func(context.Context, *schema.ResourceData, *storage.Client, storage.AccountDetails) error

func correcting(amend correction) func(*schema.Resource) {
	return func(r *schema.Resource) { correct(r, amend) }
}

func correct(r *schema.Resource, amend correction) {
	read := r.ReadContext
	r.ReadContext = func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		if diags := read(ctx, d, meta); diags.HasError() || d.Id() == "" {
			return diags
		}
		id, err := commonids.ParseStorageAccountID(d.Id())
		if err != nil {
			return diag.FromErr(err)
		}
		client := meta.(*clients.Client).Storage
		account, err := client.GetAccount(ctx, *id)
		if err != nil {
			return diag.FromErr(err)
		}
		return diag.FromErr(amend(ctx, d, client, *account))
	}
}

func dropDisabledMetrics(ctx context.Context, d *schema.ResourceData, client *storage.Client, account storage.AccountDetails) error {
	queues, err := client.QueuesDataPlaneClient(ctx, account, client.DataPlaneOperationSupportingAnyAuthMethod())
	if err != nil {
		return err
	}
	settings, err := queues.GetServiceProperties(ctx)
	if err != nil || settings == nil {
		return err
	}
	for block, enabled := range map[string]bool{
		"hour_metrics":   settings.HourMetrics != nil && settings.HourMetrics.Enabled,
		"minute_metrics": settings.MinuteMetrics != nil && settings.MinuteMetrics.Enabled,
	} {
		if !enabled && err == nil {
			err = d.Set(block, nil)
		}
	}
	return err
}

func dropDisabledWebsite(ctx context.Context, d *schema.ResourceData, client *storage.Client, account storage.AccountDetails) error {
	blobs, err := client.AccountsDataPlaneClient(ctx, account, client.DataPlaneOperationSupportingAnyAuthMethod())
	if err != nil {
		return err
	}
	settings, err := blobs.GetServiceProperties(ctx, account.StorageAccountId.StorageAccountName)
	if err == nil && (settings.StaticWebsite == nil || !settings.StaticWebsite.Enabled) {
		d.SetId("")
	}
	return err
}
