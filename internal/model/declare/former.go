package declare

import (
	"fmt"

	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// A Former is a field, or a form of a value, that an earlier azurerm had and
// that the API still accepts.
type Former struct {
	Path string
	// Schema is the field's type. Without one it has its successor's.
	Schema *schema.Field
	// Successor is the field that took its place. It equals Path where only
	// the form of the value changed.
	Successor string
	// Ignored says why the field can have no effect.
	Ignored string
	// Values narrows Ignored to these values of a field that azurerm still has.
	Values []string
	// Restricts reports whether an ignored field asks for a restriction, given
	// the block that holds it. It may be nil.
	Restricts func(b values.Block) bool
	// Note describes the field, where its successor or reason doesn't say enough.
	Note string
	// Upgrade gives the successor's value, or nil for none, from the block
	// that holds the field. Without it the value carries over as it is.
	Upgrade func(b values.Block, cloud Cloud) (any, error)
	// Status gives the field's value in status.atProvider. Without it and
	// Upgrade, the successor's value is shown.
	Status Status
}

// A Status gives a former field's value, or nil for none, from the observed
// block that would hold it.
type Status func(observed values.Block, in Setting) any

// A Setting is what surrounds an observed block.
type Setting struct {
	// Spec is the whole spec as its user wrote it.
	Spec values.Block
	Ambient
}

// Was accepts a Former.
func Was(f Former) Option { return func(d *Declaration) { d.Formers = append(d.Formers, f) } }

// Renamed accepts a field under its earlier name.
func Renamed(path, successor string) Option { return Was(Former{Path: path, Successor: successor}) }

// Negated accepts a boolean whose successor means the opposite.
func Negated(path, successor string) Option {
	_, name := values.Split(path)
	_, next := values.Split(successor)
	return Was(Former{
		Path: path, Successor: successor,
		Upgrade: func(b values.Block, _ Cloud) (any, error) { return b[name] != true, nil },
		Status:  func(b values.Block, _ Setting) any { return b[next] != true },
	})
}

// Translated accepts a scalar whose successor says the same in other values. The
// table maps the one's to the other's; a value that it lacks is refused.
func Translated[From, To comparable](path string, s *schema.Field, successor string, table map[From]To) Option {
	_, name := values.Split(path)
	_, next := values.Split(successor)
	return Was(Former{
		Path: path, Schema: s, Successor: successor,
		Upgrade: func(b values.Block, _ Cloud) (any, error) {
			from, _ := b[name].(From)
			if to, ok := table[from]; ok {
				return to, nil
			}
			return nil, fmt.Errorf("%s is not one of its values", values.Format(b[name]))
		},
		Status: func(b values.Block, _ Setting) any {
			for from, to := range table {
				if b[next] == any(to) {
					return from
				}
			}
			return nil
		},
	})
}

// WriteOnly accepts Terraform's write-only twin of a sensitive argument, as plain
// text, and the version that goes with it. Neither shows in the status.
func WriteOnly(argument string) Option {
	twin := argument + "_wo"
	return All(
		Was(Former{
			Path: twin, Schema: Text(), Successor: argument,
			Upgrade: func(b values.Block, _ Cloud) (any, error) { return b[twin], nil },
		}),
		Ignored(twin+"_version", Number(), "a changed value is sent by itself"),
	)
}

// Ignored accepts a field that can no longer have any effect. An object that
// sets it says so, with the reason. The schema is nil for a field that azurerm
// still lists but never sends.
func Ignored(path string, s *schema.Field, reason string) Option {
	return Was(Former{Path: path, Schema: s, Ignored: reason})
}

// Unenforceable is Ignored for a field that can ask for a restriction. No resource
// is created while it does. With a nil test, it does whenever it is not empty or false.
func Unenforceable(path string, s *schema.Field, reason string, restricts func(b values.Block) bool) Option {
	if _, name := values.Split(path); restricts == nil {
		restricts = func(b values.Block) bool { return !values.IsZero(b[name]) }
	}
	return Was(Former{Path: path, Schema: s, Ignored: reason, Restricts: restricts})
}

// IgnoredValues accepts values that azurerm now refuses. The field then counts
// as unset, and the object says so, with the reason.
func IgnoredValues(path, reason string, retired ...string) Option {
	return Was(Former{Path: path, Successor: path, Ignored: reason, Values: retired})
}

// DefaultWas records a default that azurerm has changed, for the table of
// differences. A new resource gets today's.
func DefaultWas(path string, value any) Option {
	return onFields(func(f *Field) { f.FormerDefault = value }, path)
}

// Reported keeps an attribute in status.atProvider that azurerm has dropped.
// A nil status leaves it empty.
func Reported(path string, s *schema.Field, status Status) Option {
	attribute := *s
	attribute.Optional, attribute.Computed = false, true
	return Was(Former{Path: path, Schema: &attribute, Status: status})
}

// Text is the type of a former string.
func Text() *schema.Field { return &schema.Field{Type: schema.TypeString, Optional: true} }

// Attribute is the type of a string in a former block that only Azure sets.
func Attribute() *schema.Field { return &schema.Field{Type: schema.TypeString, Computed: true} }

// Flag is the type of a former boolean.
func Flag() *schema.Field { return &schema.Field{Type: schema.TypeBool, Optional: true} }

// Number is the type of a former number.
func Number() *schema.Field { return &schema.Field{Type: schema.TypeFloat, Optional: true} }

// Secret is the type of a former string that is read from a Secret.
func Secret() *schema.Field {
	return &schema.Field{Type: schema.TypeString, Optional: true, Sensitive: true}
}

// ListOf is the type of a former list of scalars.
func ListOf(item *schema.Field) *schema.Field {
	return &schema.Field{Type: schema.TypeList, Optional: true, Item: item}
}

// SetOf is the type of a former set of scalars.
func SetOf(item *schema.Field) *schema.Field {
	return &schema.Field{Type: schema.TypeSet, Optional: true, Item: item}
}

// Members are the fields of a former block.
type Members = schema.Members

// Blocks is the type of a former list of blocks.
func Blocks(members Members) *schema.Field {
	return &schema.Field{Type: schema.TypeList, Optional: true, Members: members}
}

// Block is the type of a former single block.
func Block(members Members) *schema.Field {
	s := Blocks(members)
	s.Single = true
	return s
}

// A Part is a former block that azurerm has split off as a resource with the
// same ID as its parent.
type Part struct {
	// Block is the former block, at the top level.
	Block string
	// Resource is the resource that it became.
	Resource string
	// Parent is that resource's argument for the parent's ID.
	Parent string
	// Needs is an attribute that is empty when the parent has no such part.
	Needs string
	// Hooks are those that its resource needs.
	Hooks []string
}

// SplitOff accepts a Part. It is read and written only when the spec sets it.
func SplitOff(p Part) Option { return func(d *Declaration) { d.Parts = append(d.Parts, p) } }

// A Variant is a former argument whose use azurerm has moved to a resource that
// is otherwise the same.
type Variant struct {
	Argument, Resource string
	// InID is text that only the IDs of that resource contain.
	InID string
}

// MovedTo accepts a Variant.
func MovedTo(v Variant) Option { return func(d *Declaration) { d.Variant = &v } }
