package sdk

import (
	"strings"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// guarded is a thing whose guard is set as a subnet's security group is. Its writes note what they do to that.
func guarded(did *string) *schema.Resource {
	r := thing(new([]string))
	r.Schema["guard"] = &schema.Schema{Type: schema.TypeString, Computed: true}
	r.Schema["guard_wo"] = &schema.Schema{Type: schema.TypeString, Optional: true, WriteOnly: true, RequiredWith: []string{"guard_wo_version"}}
	r.Schema["guard_wo_version"] = &schema.Schema{Type: schema.TypeInt, Optional: true, RequiredWith: []string{"guard_wo"}}
	write := func(d *schema.ResourceData, _ any) error {
		switch given, _ := d.GetRawConfigAt(cty.GetAttrPath("guard_wo")); {
		case !d.HasChange("guard_wo_version"):
			*did = "leave"
		case given.IsNull():
			*did = "clear"
		default:
			*did = "set " + given.AsString()
		}
		d.SetId("/things/t")
		return nil
	}
	r.Create, r.Update = write, write //nolint:staticcheck // So has azurerm's subnet.
	return r
}

func TestASettableAttributeIsSentOnlyWhenItChanges(t *testing.T) {
	for name, c := range map[string]struct{ prior, config, want string }{
		"a create":              {config: `{"guard": "a"}`, want: "set a"},
		"one without":           {config: `{}`, want: "leave"},
		"an edit":               {`{"guard": "a"}`, `{"guard": "b"}`, "set b"},
		"a repair":              {`{"guard": ""}`, `{"guard": "a"}`, "set a"},
		"a removal":             {`{"guard": "a"}`, `{}`, "clear"},
		"another field's edit":  {`{"guard": "a"}`, `{"guard": "a", "enabled": true}`, "leave"},
		"the same, with no one": {`{"guard": ""}`, `{"enabled": true}`, "leave"},
	} {
		var did string
		_, k, conn := setUp(t, guarded(&did), Provider{}, declare.Settable("guard"))
		config := values.Overlay(kindtest.JSON(`{"name": "t"}`), kindtest.JSON(c.config))
		p := driver.Proposal{Target: driver.Target{Kind: k, ID: "/things/t"}, Config: config, Configured: config}
		if c.prior != "" {
			p.Prior.Values = values.Overlay(kindtest.JSON(`{"id": "/things/t", "name": "t"}`), kindtest.JSON(c.prior))
		}
		plan, err := conn.Plan(t.Context(), p)
		if err == nil {
			err = plan.Write.Apply(t.Context(), func(driver.Progress) {}).Err
		}
		if err != nil || did != c.want {
			t.Errorf("%s: it did %q, want %q: %v", name, did, c.want, err)
		}
	}
}

func TestNoWriteOnlyArgumentIsDroppedUnseen(t *testing.T) {
	for want, attributes := range map[string][]string{`declare Settable("guard")`: nil, "remove the declaration": {"guard", "tier"}} {
		if _, err := withSettable(guarded(nil), attributes); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with %q: got %v, want %q", attributes, err, want)
		}
	}
}
