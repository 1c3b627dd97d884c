package azurerm

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-provider-azurerm/internal/clients"
)

// shortenWaitForMissing is for a read that asks for nearly two minutes before it believes a 404.
// It then ends in an error, which the driver takes for absence as Azure has said 404.
func shortenWaitForMissing(r *schema.Resource) {
	const patience = 15 * time.Second
	read := r.Read
	r.Read = func(d *schema.ResourceData, meta any) error {
		client := *meta.(*clients.Client)
		ctx, cancel := context.WithTimeout(client.StopContext, patience)
		defer cancel()
		client.StopContext = ctx
		return read(d, &client)
	}
}
