package sdk

import (
	"fmt"
	"maps"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/providerazure/provider-azure/internal/model/values"
)

// azurerm names a write-only argument after its twin, and sends it when its version changes.
const (
	writeOnlySuffix = "_wo"
	versionSuffix   = writeOnlySuffix + "_version"
)

// withSettable returns r with attributes turned into arguments, each with the validator of its write-only twin.
// It fails for a twin that is left out although no argument takes its place.
func withSettable(r *schema.Resource, attributes []string) (*schema.Resource, error) {
	fields := r.SchemaMap()
	if len(attributes) > 0 {
		own := *r
		fields = maps.Clone(fields)
		own.Schema, own.SchemaFunc, r = fields, nil, &own
	}
	for _, name := range attributes {
		twin := fields[name+writeOnlySuffix]
		if twin == nil || fields[name+versionSuffix] == nil || fields[name] == nil || fields[name].Optional || twin.Type != schema.TypeString {
			return nil, fmt.Errorf("%q is declared as settable, but is no attribute with a write-only text and a version beside it; remove the declaration", name)
		}
		fields[name] = &schema.Schema{Type: twin.Type, Optional: true, ValidateFunc: twin.ValidateFunc, ValidateDiagFunc: twin.ValidateDiagFunc}
	}
	for name, s := range fields {
		plain := strings.TrimSuffix(name, writeOnlySuffix)
		if twin := fields[plain]; s.WriteOnly && (twin == nil || twin.WriteOnly || (!twin.Optional && !twin.Required)) {
			return nil, fmt.Errorf("no field would offer the write-only argument %q; declare Settable(%q)", name, plain)
		}
	}
	return r, nil
}

// sendSettable has a diff write the settable attributes that it changes, and no others: azurerm
// takes a new version with no value for the order to clear one.
func (k boundKind) sendSettable(diff *terraform.InstanceDiff, config values.Block) {
	for _, name := range k.Declared.Settable {
		if change := diff.Attributes[name]; change == nil || change.Old == change.New {
			continue
		}
		if value := values.String(config, name); value != "" {
			raw := diff.RawConfig.AsValueMap()
			raw[name+writeOnlySuffix] = cty.StringVal(value)
			diff.RawConfig = cty.ObjectVal(raw)
		}
		diff.Attributes[name+versionSuffix] = &terraform.ResourceAttrDiff{Old: "0", New: "1"}
	}
}
