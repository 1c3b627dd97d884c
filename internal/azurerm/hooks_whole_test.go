package azurerm_test

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	azurerm "github.com/hashicorp/terraform-provider-azurerm/crossplane"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
)

func TestOnlyAnUpdateByCreateMayOverwrite(t *testing.T) {
	var overwrote []bool
	r := &schema.Resource{CreateContext: func(_ context.Context, _ *schema.ResourceData, meta any) diag.Diagnostics {
		overwrote = append(overwrote, meta.(*clients.Client).Features.SkipImportCheckOnCreateAndAllowOverwritingExistingResources)
		return nil
	}}
	azurerm.Hooks()["update-by-create"](r)
	client := &clients.Client{}
	r.UpdateContext(t.Context(), r.Data(nil), client)
	r.CreateContext(t.Context(), r.Data(nil), client)
	if len(overwrote) != 2 || !overwrote[0] || overwrote[1] {
		t.Errorf("an update and then a create could overwrite: %v", overwrote)
	}
}
