package azurerm

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
)

// updateByCreate is for a resource whose update replaces it in Azure, but leaves out
// arguments that have not changed. Its create makes the same request with all of them.
func updateByCreate(r *schema.Resource) {
	create := r.CreateContext
	r.UpdateContext = func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		overwriting := *meta.(*clients.Client)
		overwriting.Features.SkipImportCheckOnCreateAndAllowOverwritingExistingResources = true
		return create(ctx, d, &overwriting)
	}
}
