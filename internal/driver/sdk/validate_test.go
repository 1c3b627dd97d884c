package sdk

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"github.com/providerazure/provider-azure/internal/model/values"
)

func TestAFaultDeepInBlocksNamesItsOwnFieldAndItem(t *testing.T) {
	members := map[string]*schema.Schema{"mode": {Type: schema.TypeString, Optional: true, ValidateFunc: validation.StringInSlice([]string{"On"}, false)}}
	for name := range strings.FieldsSeq("a b c d e f g h") {
		members[name] = &schema.Schema{Type: schema.TypeString, Optional: true}
	}
	arguments, field, path := values.Block{"mode": "gold"}, "mode", "mode"
	for range 7 {
		members = map[string]*schema.Schema{"rule": {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: members}}}
		arguments, field, path = values.Block{"rule": []any{arguments, values.Block{}}}, "rule."+field, "rule[0]."+path
		r := thing(nil)
		r.Schema = members
		d, k, _ := setUp(t, r, Provider{})
		if faults := d.Validate(k, arguments); len(faults) != 1 || faults[0].Field != field || !strings.HasPrefix(faults[0].Err.Error(), "spec.forProvider."+path+": ") {
			t.Errorf("got %v, want one fault of %s", faults, path)
		}
	}
}
