package sdk

import (
	"path"
	"reflect"
	"runtime"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// spellers are the functions that overlook nothing but letter case and spaces.
var spellers = []string{
	"suppress.CaseDifference", "location.DiffSuppressFunc", "location.StateFunc",
	"schema.HashString", "pluginsdk.HashString", "set.HashStringIgnoreCase",
}

// forgives reports whether a diff may overlook more of a field than its spelling. A set
// has no change while the hashes of its items stay.
func forgives(s *schema.Schema) bool {
	return slices.ContainsFunc([]any{s.DiffSuppressFunc, s.StateFunc, s.Set}, func(function any) bool {
		v := reflect.ValueOf(function)
		return !v.IsNil() && !slices.Contains(spellers, path.Base(runtime.FuncForPC(v.Pointer()).Name()))
	})
}
