package azurerm_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	azurerm "github.com/hashicorp/terraform-provider-azurerm/crossplane"
)

func TestTheWritesToANetworkTakeTurns(t *testing.T) {
	const network = "/subscriptions/s/resourceGroups/G/providers/Microsoft.Network/virtualNetworks/N"
	var running, writes atomic.Int32
	write := func(d *schema.ResourceData, _ any) error {
		defer running.Add(-1)
		if writes.Add(1); running.Add(1) > 1 {
			t.Error("two writes run at once")
		}
		time.Sleep(10 * time.Millisecond)
		d.SetId("written")
		return nil
	}
	var all sync.WaitGroup
	for _, arguments := range []map[string]string{
		{"resource_group_name": "g", "name": "n"},
		{"resource_group_name": "g", "virtual_network_name": "n", "name": "subnet"},
		{"subnet_id": network + "/subnets/subnet"},
		{"id": network},
	} {
		r, plan := &schema.Resource{Schema: map[string]*schema.Schema{}, Create: write, Delete: write}, terraform.NewInstanceDiff()
		for name, v := range arguments {
			r.Schema[name], plan.Attributes[name] = &schema.Schema{Type: schema.TypeString, Optional: true}, &terraform.ResourceAttrDiff{New: v}
		}
		if arguments["id"] != "" {
			plan = &terraform.InstanceDiff{Destroy: true}
		}
		azurerm.Hooks()["write-one-per-network"](r)
		all.Go(func() { r.Apply(t.Context(), &terraform.InstanceState{ID: arguments["id"]}, plan, nil) })
	}
	if all.Wait(); writes.Load() != 4 {
		t.Errorf("%d of 4 writes have run", writes.Load())
	}
}
