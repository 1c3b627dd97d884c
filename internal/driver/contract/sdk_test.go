package contract

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
)

// serveSDK is the plugin of protocol 5.
func serveSDK() {
	plugin.Serve(&plugin.ServeOpts{ProviderFunc: func() *schema.Provider {
		return &schema.Provider{
			Schema:       map[string]*schema.Schema{"endpoint": {Type: schema.TypeString, Required: true}},
			ResourcesMap: map[string]*schema.Resource{resourceName: sdkWidget()},
			ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
				return api{endpoint: d.Get("endpoint").(string), transport: http.DefaultTransport}, nil
			},
		}
	}})
}

func sdkWidget() *schema.Resource {
	return &schema.Resource{
		CreateContext: sdkWrite, UpdateContext: sdkWrite, ReadContext: sdkRead,
		DeleteContext: func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			_, err := meta.(api).send(ctx, http.MethodDelete, d.Id(), nil)
			return diag.FromErr(err)
		},
		Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		Schema: map[string]*schema.Schema{
			"name":      {Type: schema.TypeString, Required: true, ForceNew: true},
			"disk_size": {Type: schema.TypeInt, Optional: true, ValidateFunc: validation.IntAtLeast(1)},
			"enabled":   {Type: schema.TypeBool, Optional: true, Default: true},
			"purge":     {Type: schema.TypeBool, Optional: true, Default: true},
			"password": {Type: schema.TypeString, Optional: true, Sensitive: true, ValidateFunc: func(v any, _ string) ([]string, []error) {
				if strings.Contains(v.(string), " ") {
					return nil, []error{fmt.Errorf("%q has a space", v)}
				}
				return nil, nil
			}},
			"tags":   {Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
			"serial": {Type: schema.TypeString, Computed: true},
			"network": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
				"mode":    {Type: schema.TypeString, Required: true, ForceNew: true},
				"address": {Type: schema.TypeString, Computed: true},
			}}},
			"rule": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
				"port":   {Type: schema.TypeInt, Required: true},
				"active": {Type: schema.TypeBool, Optional: true, Default: true},
				"label":  {Type: schema.TypeString, Computed: true},
			}}},
		},
	}
}

func sdkWrite(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	w := widget{Name: d.Get("name").(string), Enabled: d.Get("enabled").(bool), Tags: map[string]string{}}
	if size, ok := d.GetOk("disk_size"); ok {
		w.Size = new(int64(size.(int)))
	}
	if password, ok := d.GetOk("password"); ok {
		w.Password = new(password.(string))
	}
	for key, value := range d.Get("tags").(map[string]any) {
		w.Tags[key] = value.(string)
	}
	if mode, ok := d.GetOk("network.0.mode"); ok {
		w.Network = &network{Mode: mode.(string)}
	}
	for _, item := range d.Get("rule").(*schema.Set).List() {
		r := item.(map[string]any)
		w.Rules = append(w.Rules, rule{Port: int64(r["port"].(int)), Active: r["active"].(bool)})
	}
	if err := meta.(api).put(ctx, w); err != nil {
		return diag.FromErr(err)
	}
	d.SetId(idOf(w.Name))
	return sdkRead(ctx, d, meta)
}

func sdkRead(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	w, err := meta.(api).send(ctx, http.MethodGet, d.Id(), nil)
	if err != nil {
		return diag.FromErr(err)
	}
	if w == nil {
		d.SetId("")
		return nil
	}
	var networks, rules []any
	if n := w.Network; n != nil {
		networks = append(networks, map[string]any{"mode": n.Mode, "address": n.Address})
	}
	for _, r := range w.Rules {
		rules = append(rules, map[string]any{"port": int(r.Port), "active": r.Active, "label": r.Label})
	}
	for name, v := range map[string]any{"name": w.Name, "disk_size": w.Size, "enabled": w.Enabled, "tags": w.Tags, "serial": w.Serial, "network": networks, "rule": rules} {
		if err := d.Set(name, v); err != nil {
			return diag.FromErr(err)
		}
	}
	return nil
}
