package admission

import (
	"slices"
	"strconv"
	"strings"

	"github.com/providerazure/provider-azure/internal/generator/enum"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// A Rule is about one field of a kind. All its names are the manifest's.
type Rule struct {
	// Path leads from forProvider to the field, through every item of a list.
	Path []string
	// FormerNames are those in the paths of the former fields that fill this one.
	FormerNames []string

	// Values are the allowed ones. FormerValues pass too, but no message offers them.
	Values, FormerValues []string
	// CreateOnly says that the controller may find no change in an edit to another value.
	CreateOnly bool

	// Links are the dotted paths of the reference and the selector with which the provider
	// writes the field, and Through that of the argument which permits a rebuild.
	Links, Through []string
}

// Rules are a kind's.
type Rules struct {
	// Allowed are for the fields that have a list of values, and Fixed for
	// those that only a replacement or a rebuild can change.
	Allowed, Fixed []Rule
}

// RulesOf returns a rule wherever the object alone shows what the controller would refuse.
func RulesOf(k *kind.Kind) (rules Rules) {
	for f := range k.Fields.All() {
		lineage := lineageOf(k, f)
		if f.IsBlock() || !isTakenAsWritten(k, lineage) {
			continue
		}
		about := Rule{Path: strings.Split(pathOf(k, f.Path), "."), FormerNames: formerNames(k, f)}
		// A reference could bring any text.
		if rule := about; f.Ref == nil {
			rule.CreateOnly = !isEnforced(k, lineage)
			if rule.Values, rule.FormerValues = allowedValues(f), enum.Former(k, f); rule.Values != nil {
				rules.Allowed = append(rules.Allowed, rule)
			}
		}
		if rule := about; isEnforced(k, lineage) && isFixed(k, lineage) {
			if through := k.RebuiltThrough(f); through != "" {
				rule.Through = []string{pathOf(k, through)}
			}
			rule.Links = linksOf(k, f)
			rules.Fixed = append(rules.Fixed, rule)
		}
	}
	return rules
}

// lineageOf returns a field, and then the blocks around it.
func lineageOf(k *kind.Kind, f *kind.Field) (lineage []*kind.Field) {
	for path := f.Path; path != ""; path, _ = values.Split(path) {
		lineage = append(lineage, k.Fields.Find(path))
	}
	return lineage
}

func pathOf(k *kind.Kind, path string) string {
	return strings.TrimPrefix(k.ManifestPath(path), kind.ForProvider+".")
}

// isTakenAsWritten reports whether a create gives azurerm a field's value as the spec shows it.
func isTakenAsWritten(k *kind.Kind, lineage []*kind.Field) bool {
	return !slices.ContainsFunc(lineage, func(f *kind.Field) bool {
		unknown := f.Schema.Opaque || f.Sensitive || !f.InSpec() || f.Schema.Type == schema.TypeMap
		return unknown || f.Former != nil || f.Respell != nil || f.Empty != nil || isUpgradedInPlace(k, f)
	})
}

// isEnforced reports whether a field's value is a change whenever it differs from
// the status in more than letter case and spaces.
func isEnforced(k *kind.Kind, lineage []*kind.Field) bool {
	return !slices.ContainsFunc(lineage, func(f *kind.Field) bool {
		forgiven := f.Same != nil || f.Schema.Forgiving || (f.Schema.Item != nil && f.Schema.Item.Forgiving)
		// A part is read only while the spec has it, so the status may not show Azure's.
		isPart := slices.ContainsFunc(k.Declared.Parts, func(p declare.Part) bool { return p.Block == f.Path })
		return forgiven || isPart || f.AzureOwns != nil || f.AzureMoves
	})
}

// isUpgradedInPlace reports whether a former field's upgrade may put another value in place of the written one.
func isUpgradedInPlace(k *kind.Kind, f *kind.Field) bool {
	return !enum.ReachesValidator(k, f) || slices.ContainsFunc(k.Declared.Formers, func(former declare.Former) bool {
		return former.Upgrade != nil && former.Successor == f.Path && strings.HasPrefix(former.Path+".", f.Path+".")
	})
}

func allowedValues(f *kind.Field) []string {
	allowed := slices.DeleteFunc(slices.Clone(f.Allowed()), func(text string) bool { return text == "" })
	for _, n := range enum.Numbers(f) {
		allowed = append(allowed, strconv.Itoa(n))
	}
	if len(allowed) == 0 {
		return nil
	}
	return allowed
}

// isFixed reports whether every change of a field takes a replacement or a rebuild. A field
// in a list's items never counts, as no policy can tell which of Azure's items is the spec's.
func isFixed(k *kind.Kind, lineage []*kind.Field) bool {
	f := lineage[0]
	isJSON := f.Schema.Validator != nil && f.Schema.Validator.WantsJSON()
	if isJSON || f.ItemType() == schema.TypeFloat || f.AzureAdds != "" || enum.Former(k, f) != nil || slices.ContainsFunc(lineage[1:], (*kind.Field).IsList) {
		return false
	}
	return k.Immutable || f.Schema.ForceNew || slices.ContainsFunc(lineage, func(f *kind.Field) bool { return f.Replaces || f.RebuiltThrough != "" })
}

func linksOf(k *kind.Kind, f *kind.Field) []string {
	if f.Ref == nil {
		return nil
	}
	block := strings.TrimSuffix(pathOf(k, f.Path), f.SpecName())
	ref, selector := f.RefNames()
	return []string{block + ref, block + selector}
}

func formerNames(k *kind.Kind, f *kind.Field) (names []string) {
	for _, former := range k.Declared.Formers {
		if former.Successor != "" && former.Successor != former.Path && values.Related(former.Successor, f.Path) {
			names = append(names, strings.Split(pathOf(k, former.Path), ".")...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
