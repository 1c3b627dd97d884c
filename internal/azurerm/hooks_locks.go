package azurerm

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-provider-azurerm/internal/locks"
)

// underOwnLock has a resource's update and delete take the lock under which its children
// read it, change it and put it back. Otherwise they may undo the one, or make it again after the other.
func underOwnLock(r *schema.Resource) {
	if r.UpdateContext != nil {
		r.UpdateContext, r.DeleteContext = locking((*schema.ResourceData).Id, r.UpdateContext), locking((*schema.ResourceData).Id, r.DeleteContext)
		return
	}
	lockPlainWrites(r, (*schema.ResourceData).Id)
}

// onePerNetwork keeps apart the writes to a virtual network and to its subnets. azurerm locks the network before its
// security groups and route tables in the first, and after them in the second, so the two can wait for each other for ever.
func onePerNetwork(r *schema.Resource) {
	lockPlainWrites(r, func(d *schema.ResourceData) string {
		subnet, _ := d.Get("subnet_id").(string)
		if segments := strings.Split(cmp.Or(d.Id(), subnet), "/"); len(segments) > 8 {
			return strings.ToLower("network " + segments[4] + "/" + segments[8])
		}
		network, _ := d.Get("virtual_network_name").(string)
		return strings.ToLower(fmt.Sprintf("network %s/%s", d.Get("resource_group_name"), cmp.Or(network, d.Get("name").(string))))
	})
}

// lockPlainWrites has the writes of a resource whose functions take no context hold a lock, unless its key is empty.
//
//nolint:staticcheck // Some resources use the form without a context.
func lockPlainWrites(r *schema.Resource, keyOf func(*schema.ResourceData) string) {
	locked := func(write func(*schema.ResourceData, any) error) func(*schema.ResourceData, any) error {
		if write == nil {
			return nil
		}
		return func(d *schema.ResourceData, meta any) error {
			if key := keyOf(d); key != "" {
				locks.ByID(key)
				defer locks.UnlockByID(key)
			}
			return write(d, meta)
		}
	}
	r.Create, r.Update, r.Delete = locked(r.Create), locked(r.Update), locked(r.Delete)
}

// deletingUnderLockOf is for a child whose delete puts back the parent that an argument names, without its lock.
func deletingUnderLockOf(argument string) func(*schema.Resource) {
	return func(r *schema.Resource) {
		r.DeleteContext = locking(func(d *schema.ResourceData) string { return d.Get(argument).(string) }, r.DeleteContext)
	}
}

// underHubLock is for a child that puts back its IoT hub under another lock than all the others take.
func underHubLock(r *schema.Resource) {
	locked := func(write contextFunc) contextFunc {
		return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			hub := path.Base(d.Get("iothub_id").(string))
			locks.ByName(hub, "azurerm_iothub")
			defer locks.UnlockByName(hub, "azurerm_iothub")
			return write(ctx, d, meta)
		}
	}
	r.CreateContext, r.UpdateContext, r.DeleteContext = locked(r.CreateContext), locked(r.UpdateContext), locked(r.DeleteContext)
}

type contextFunc = func(context.Context, *schema.ResourceData, any) diag.Diagnostics

func locking(idOf func(*schema.ResourceData) string, write contextFunc) contextFunc {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		id := idOf(d)
		locks.ByID(id)
		defer locks.UnlockByID(id)
		return write(ctx, d, meta)
	}
}
