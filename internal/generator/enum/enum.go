// Package enum finds the lists of values that a spec may give a field.
package enum

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
)

// ReachesValidator reports whether azurerm is given the field's value as it is written.
func ReachesValidator(k *kind.Kind, f *kind.Field) bool {
	return !slices.ContainsFunc(k.Declared.Formers, func(former declare.Former) bool {
		return former.Path == f.Path && former.Values == nil && (former.Upgrade != nil || former.Successor == "")
	})
}

// Former lists the texts that the API still takes for a field, although its validator no longer does.
func Former(k *kind.Kind, f *kind.Field) (texts []string) {
	for _, former := range k.Declared.Formers {
		if former.Path == f.Path {
			texts = append(texts, former.Values...)
		}
	}
	return texts
}

var numberList = regexp.MustCompile(`^[^\n]* to be one of \[([-\d ]+)\], got [-\d]+$`)

// Numbers provokes the validator of a whole number into listing those that it takes. It is nil if there is no list.
func Numbers(f *kind.Field) (allowed []int) {
	if f.ItemType() != schema.TypeInt {
		return nil
	}
	list := numberList.FindStringSubmatch(f.Complaint(float64(math.MinInt32)))
	if list == nil {
		return nil
	}
	for text := range strings.FieldsSeq(list[1]) {
		if n, err := strconv.Atoi(text); err == nil && !slices.Contains(allowed, n) {
			allowed = append(allowed, n)
		}
	}
	return allowed
}
