package unknown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Tolerant returns a driver that reports no fault of a stand-in. It is for a plugin, whose validators are out of reach.
// Terraform's own unknown values would not do: they turn off a field's conflicts, and all checks of the block around it.
func Tolerant(d driver.Driver) driver.Driver { return tolerant{d} }

type tolerant struct{ driver.Driver }

func (t tolerant) Validate(k *kind.Kind, arguments values.Block) driver.Faults {
	return slices.DeleteFunc(t.Driver.Validate(k, arguments), func(f driver.Fault) bool { return mayBeOfStandIn(f, arguments) })
}

// mayBeOfStandIn reports whether the real value might not have the fault. A message need not quote
// the value, so that of a field with a stand-in counts only if it is plainly about something else.
func mayBeOfStandIn(f driver.Fault, arguments values.Block) bool {
	if f.Field == "" {
		return false
	}
	parent, name := values.Split(f.Field)
	var held []any
	for _, b := range values.BlocksAt(arguments, parent) {
		held = append(held, b[name])
	}
	text := f.Err.Error()
	quotesKnown := slices.ContainsFunc(held, func(v any) bool {
		return len(values.Blocks(v)) == 0 && slices.ContainsFunc(values.Strings(v), func(known string) bool { return known != "" && strings.Contains(text, known) })
	})
	return In(text) || (In(held) && !quotesKnown && !namesAnotherField(text))
}

var fieldPath = regexp.MustCompile(regexp.QuoteMeta(kind.ForProvider) + `(\.\w+|\[\d+\])+`)

// namesAnotherField reports whether a message, which starts with its field, is of a rule between fields, such as a conflict.
func namesAnotherField(text string) bool {
	paths := fieldPath.FindAllString(text, -1)
	return slices.ContainsFunc(paths, func(path string) bool {
		own, other := index.ReplaceAllString(paths[0], ""), index.ReplaceAllString(path, "")
		return !values.Related(own, other)
	})
}

var index = regexp.MustCompile(`\[\d+\]`)
