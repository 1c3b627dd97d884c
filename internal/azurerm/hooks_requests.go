package azurerm

import (
	"context"
	"fmt"
	"net/http"

	"github.com/hashicorp/go-azure-sdk/sdk/client"
	"github.com/hashicorp/go-azure-sdk/sdk/client/resourcemanager"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
)

// patchingTags is for a resource whose update leaves its tags out, or puts the former ones back.
// They are sent first, so that whatever the update reads and returns has them.
func patchingTags(apiVersion string) func(*schema.Resource) {
	patch := func(ctx context.Context, d *schema.ResourceData, meta any) error {
		if !d.HasChange("tags") {
			return nil
		}
		ctx, cancel := context.WithTimeout(ctx, d.Timeout(schema.TimeoutUpdate))
		defer cancel()
		if err := request(ctx, meta, http.MethodPatch, d.Id(), apiVersion, map[string]any{"tags": d.Get("tags")}, nil); err != nil {
			return fmt.Errorf("cannot update the tags: %w", err)
		}
		return nil
	}
	return func(r *schema.Resource) {
		if update := r.UpdateContext; update != nil {
			r.UpdateContext = func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
				if err := patch(ctx, d, meta); err != nil {
					return diag.FromErr(err)
				}
				return update(ctx, d, meta)
			}
			return
		}
		update := r.Update
		r.Update = func(d *schema.ResourceData, meta any) error {
			if err := patch(meta.(*clients.Client).StopContext, d, meta); err != nil {
				return err
			}
			return update(d, meta)
		}
	}
}

// readUnknownType is for Data Factory's custom datasets and linked services. azurerm reports
// a type that its SDK does not know as the base type, which would call for a replacement.
func readUnknownType(r *schema.Resource) {
	read := r.Read
	r.Read = func(d *schema.ResourceData, meta any) error {
		if err := read(d, meta); err != nil || d.Id() == "" || (d.Get("type") != "Dataset" && d.Get("type") != "LinkedService") {
			return err
		}
		ctx, cancel := context.WithTimeout(meta.(*clients.Client).StopContext, d.Timeout(schema.TimeoutRead))
		defer cancel()
		var reply struct{ Properties struct{ Type string } }
		if err := request(ctx, meta, http.MethodGet, d.Id(), "2018-06-01", nil, &reply); err != nil {
			return fmt.Errorf("cannot read the type: %w", err)
		}
		return d.Set("type", reply.Properties.Type)
	}
}

// request sends a body to Resource Manager and waits for its operation, or else decodes the reply.
// It borrows a client that every provider has, as a service's own would be linked into them all.
func request(ctx context.Context, meta any, method, id, apiVersion string, body, reply any) error {
	all := meta.(*clients.Client)
	arm, err := resourcemanager.NewClient(all.Account.Environment.ResourceManager, "resources", apiVersion)
	if err != nil {
		return err
	}
	arm.Client = all.KeyVault.DeletedVaultsClient.Client.Client
	req, err := arm.NewRequest(ctx, client.RequestOptions{
		ContentType: "application/json; charset=utf-8", ExpectedStatusCodes: []int{http.StatusOK, http.StatusAccepted}, HttpMethod: method, Path: id,
	})
	if err == nil && body != nil {
		err = req.Marshal(body)
	}
	if err != nil {
		return err
	}
	resp, err := req.Execute(ctx)
	switch {
	case err != nil:
		return err
	case body == nil:
		return resp.Unmarshal(reply)
	}
	poller, err := resourcemanager.PollerFromResponse(resp, arm)
	if err != nil {
		return err
	}
	return poller.PollUntilDone(ctx)
}
