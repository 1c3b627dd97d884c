package reconcile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Validate applies azurerm's rules to the arguments of a create, offline. Each
// error is a *kind.FieldError, and none shows a secret.
func Validate(k *kind.Kind, arguments values.Block) []error {
	return validate(k, arguments, func(string) bool { return true })
}

func validate(k *kind.Kind, config values.Block, counts func(path string) bool) []error {
	config = withoutEmptyTexts(k, config)
	v, err := k.ToTerraform(config)
	if err != nil {
		return []error{&kind.FieldError{Path: kind.ForProvider, Err: err}}
	}
	var faults []error
	for _, d := range k.Terraform.Validate(terraform.NewResourceConfigShimmed(v, k.Terraform.CoreConfigSchema())) {
		key := keyOf(d.AttributePath)
		if d.Severity != diag.Error || (key != "" && !counts(withoutIndices(key))) {
			continue
		}
		path, text := kind.ForProvider, complaint(k, d, key, config)
		if key != "" {
			path = k.ManifestPath(key)
		}
		faults = append(faults, &kind.FieldError{Path: path, Err: errors.New(strings.TrimPrefix(text, path+": "))})
	}
	// The SDK goes through fields in random order, and a message must not change by itself.
	slices.SortFunc(faults, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return slices.CompactFunc(faults, func(a, b error) bool { return a.Error() == b.Error() })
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
	if f := k.Fields.Find(withoutIndices(key)); f != nil && f.Sensitive {
		parent, _ := values.Split(f.Path)
		for _, b := range values.BlocksAt(config, parent) {
			eachString(b[f.Name], func(secret string) { text = redact(text, secret) })
		}
	}
	return inManifestTerms(k, failure.Tidy(text))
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
