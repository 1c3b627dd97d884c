package sdk

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Validate implements driver.Driver.
func (d *Driver) Validate(k *kind.Kind, arguments values.Block) (faults driver.Faults) {
	bound, config := d.bind(k), withoutEmptyTexts(k, arguments)
	v, err := bound.toTerraform(config)
	if err != nil {
		return driver.Faults{{Err: &kind.FieldError{Path: kind.ForProvider, Err: err}}}
	}
	for _, d := range bound.resource.Validate(terraform.NewResourceConfigShimmed(v, bound.resource.CoreConfigSchema())) {
		if d.Severity != diag.Error {
			continue
		}
		key := keyOf(d.AttributePath)
		path, text := kind.ForProvider, complaint(k, d, key, config)
		if key != "" {
			path = k.ManifestPath(key)
		}
		faults = append(faults, driver.Fault{Field: pathOf(key), Err: &kind.FieldError{Path: path, Err: errors.New(strings.TrimPrefix(text, path+": "))}})
	}
	// The SDK goes through fields in random order, and a message must not change by itself.
	slices.SortFunc(faults, func(a, b driver.Fault) int { return strings.Compare(a.Err.Error(), b.Err.Error()) })
	return slices.CompactFunc(faults, func(a, b driver.Fault) bool { return a.Err.Error() == b.Err.Error() })
}

// withoutEmptyTexts leaves out the optional strings that are empty. azurerm reads
// them as unset, but many of its validators refuse them.
func withoutEmptyTexts(k *kind.Kind, config values.Block) values.Block {
	out := values.CopyBlock(config)
	for f := range k.Fields.All() {
		if f.Schema.Type != schema.TypeString || !f.Schema.Optional || f.Schema.Default != nil || f.Sensitive {
			continue
		}
		parent, _ := values.Split(f.Path)
		for _, b := range values.BlocksAt(out, parent) {
			if b[f.Name] == "" {
				delete(b, f.Name)
			}
		}
	}
	return out
}

func complaint(k *kind.Kind, d diag.Diagnostic, key string, config values.Block) string {
	text := d.Summary
	switch {
	case strings.Contains(d.Detail, "is required, but no definition was found"):
		return "it must be set"
	case d.Detail != "":
		text = d.Detail
	}
	if f := k.Fields.Find(pathOf(key)); f != nil && f.Sensitive {
		parent, _ := values.Split(f.Path)
		for _, b := range values.BlocksAt(config, parent) {
			text = kind.Redact(text, values.Strings(b[f.Name])...)
		}
	}
	return inManifestTerms(k, tidy(text))
}

// keyOf writes a path as the SDK's keys are written.
func keyOf(path cty.Path) string {
	var key string
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			key = values.Join(key, step.Name)
		case cty.IndexStep:
			if step.Key.Type() == cty.Number {
				key = values.Join(key, fmt.Sprint(step.Key.AsBigFloat()))
			}
		}
	}
	return key
}
