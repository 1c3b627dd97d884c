// Package schema describes a resource's fields, whichever driver runs it.
package schema

// A Type is that of a field's value.
type Type int

// The types. A list or set holds either items or blocks.
const (
	TypeString Type = iota + 1
	TypeBool
	TypeInt
	TypeFloat
	TypeList
	TypeSet
	TypeMap
)

// A Resource is the schema of a whole resource.
type Resource struct {
	Members Members
	// Immutable says that it is known to have no update at all.
	Immutable bool
}

// Members are the fields of a resource or a block, by name.
type Members map[string]*Field

// A Field is an argument or an attribute. Every driver knows all of it but the Facts.
type Field struct {
	Type Type
	// Item is what a collection of anything but blocks holds.
	Item *Field
	// Members are those of a block. Single says that there is at most one block.
	Members Members
	Single  bool
	// Nullable says that Terraform holds no blocks as null, not as an empty list.
	Nullable bool

	Required, Optional, Computed     bool
	Sensitive, WriteOnly, Deprecated bool

	Facts
	// Opaque says that the Facts are not known, so that the field may have any default or conflict.
	Opaque bool
}

// Facts are what only some drivers know before they plan. They sharpen messages
// and spare requests, but no rule may need them to be safe.
type Facts struct {
	// Default is what a create gives the field if it is unset, or nil.
	Default any
	// ForceNew says that any change takes a replacement.
	ForceNew bool
	// Forgiving says that a plan may find no change between values, of the field or of
	// one inside it, that differ in more than letter case and spaces.
	Forgiving bool
	// The rules between fields name them by their dotted paths.
	ConflictsWith, ExactlyOneOf, AtLeastOneOf, RequiredWith []string
	// Validator is nil if any value of the type may do.
	Validator Validator
}

// A Validator checks a scalar, or an item of a collection. It makes no request.
type Validator interface {
	// Complaint returns what speaks against a value, or "".
	Complaint(v any) string
	// Allowed lists, sorted, the strings that pass. It is nil if more than a list do.
	Allowed() []string
	// WantsJSON reports whether only JSON passes.
	WantsJSON() bool
}

// WithoutFacts returns a copy of the members as a driver would give them that knows no Facts.
func (m Members) WithoutFacts() Members {
	if m == nil {
		return nil
	}
	out := make(Members, len(m))
	for name, f := range m {
		bare := *f
		bare.Facts, bare.Opaque, bare.Members = Facts{}, true, f.Members.WithoutFacts()
		out[name] = &bare
	}
	return out
}
