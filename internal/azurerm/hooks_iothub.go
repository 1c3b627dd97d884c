package azurerm

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
)

// clearFileUpload deletes an IoT hub's file upload by an update to the values of a hub that
// has none. azurerm's delete puts the hub back as it is.
func clearFileUpload(r *schema.Resource) {
	update := r.UpdateContext
	r.DeleteContext = func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		cleared := &terraform.InstanceDiff{Attributes: map[string]*terraform.ResourceAttrDiff{
			"connection_string": {}, "container_name": {}, "identity_id": {},
			"authentication_type": {New: "keyBased"}, "notifications_enabled": {New: "false"},
		}}
		// The update sends only what changes, and a delete need not know the connection string.
		state := d.State()
		state.Attributes["connection_string"] = "unknown"
		shown, err := schema.InternalMap(r.SchemaMap()).Data(state, cleared)
		if err != nil {
			return diag.FromErr(err)
		}
		return update(ctx, shown, meta)
	}
}
