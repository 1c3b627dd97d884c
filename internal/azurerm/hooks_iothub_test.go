package azurerm_test

import (
	"context"
	"maps"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	azurerm "github.com/hashicorp/terraform-provider-azurerm/crossplane"
)

func TestADeleteClearsTheFileUpload(t *testing.T) {
	sent := map[string]any{}
	r := &schema.Resource{Schema: map[string]*schema.Schema{
		"connection_string": optionalText, "container_name": optionalText, "identity_id": optionalText, "authentication_type": optionalText,
		"sas_ttl": optionalText, "notifications_enabled": {Type: schema.TypeBool, Optional: true},
	}}
	r.UpdateContext = func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		for name := range r.Schema {
			if d.HasChange(name) {
				sent[name] = d.Get(name)
			}
		}
		return nil
	}
	azurerm.Hooks()["clear-file-upload"](r)
	diags := r.DeleteContext(t.Context(), r.Data(&terraform.InstanceState{ID: "/id", Attributes: map[string]string{
		"container_name": "uploads", "identity_id": "/identity", "authentication_type": "identityBased", "sas_ttl": "PT2H", "notifications_enabled": "true",
	}}), nil)
	want := map[string]any{"connection_string": "", "container_name": "", "identity_id": "", "authentication_type": "keyBased", "notifications_enabled": false}
	if diags.HasError() || !maps.Equal(sent, want) {
		t.Errorf("sent %v, with %v", sent, diags)
	}
}
