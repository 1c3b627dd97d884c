package declare

import "github.com/providerazure/provider-azure/internal/model/values"

// Field is what config/ says of one field.
type Field struct {
	Ref *Reference
	// NoRef withholds the reference that the generator would derive.
	NoRef bool
	// Example is the field's value in the generated example.
	Example any

	// InID gives the value's spelling in the resource's ID.
	InID func(value string) string

	// Shape overrides how the API shows a block or a collection.
	Shape Shape
	// InInit overrides whether spec.initProvider has the field.
	InInit *bool
	// RequiredToWrite overrides whether admission demands the field.
	RequiredToWrite *bool
	// CreateDefault is used when a create lacks the field.
	CreateDefault any
	// TenantWhen says when an optional tenant is needed, and may be nil. ForeignTenant says that the configuration's won't do.
	TenantWhen    *Condition
	ForeignTenant bool
	// FormerDefault is the default that an earlier azurerm had.
	FormerDefault any
	// Escaped says that InID percent-encodes the value, so that it may be any text.
	Escaped bool
	// LocalFile says that the value names a file of the provider's pod.
	LocalFile bool

	// AzureOwns says when Azure's value wins over the spec's. It may be nil.
	AzureOwns *Condition
	// Raised narrows AzureOwns to the values of Azure's for which it holds.
	Raised func(want, have any) bool
	// AzureMoves says that the spec's value is sent only when it is new, and MovesOften that an adoption doesn't send it.
	AzureMoves, MovesOften bool
	// AzureAdds starts the items or keys that Azure puts in a collection itself.
	AzureAdds string
	// AzureFills says that Azure chooses a collection's items when none is given.
	AzureFills bool
	// Excludes lists the siblings that can't stand beside the field, where
	// azurerm's schema doesn't say so.
	Excludes []string
	// Empty is what Azure must be sent in place of an empty list.
	Empty any
	// SentIfConfigured says that an update leaves the field out unless the user wrote it.
	SentIfConfigured bool

	// Secrecy overrides what azurerm says of the field.
	Secrecy Secrecy
	// GivenOnce says when Azure tells the value in reply to a write, and never again.
	GivenOnce *Condition
	// NotReturned says that no read tells the value, although it is not sensitive.
	NotReturned bool

	// Same says whether Azure's value satisfies the wanted one.
	Same func(want, have string) bool
	// Respell gives the spelling in which a string of the spec is validated and sent.
	Respell func(string) string
	// Refuses says why a string would not reach Azure as it is written, or returns nil.
	Refuses func(string) error
	// Unordered says that the order of a list means nothing, although azurerm keeps it.
	Unordered bool
	// ItemKey is the member that tells the blocks of a list apart, if that is not their name.
	ItemKey string
	// Implied is the field's value when Azure leaves its block out.
	Implied any
	// NoLateInit keeps Azure's value out of the spec.
	NoLateInit bool
	// RebuiltThrough is the argument that lets azurerm rebuild the resource
	// to change this field.
	RebuiltThrough string
	// Replaces says that a change needs a replacement, although azurerm plans an update.
	Replaces bool
	// RefusesChange says why Azure's value must not be changed into the wanted one, or returns nil.
	RefusesChange func(have, want any) error
}

// Shape is how the API shows a field, where azurerm's schema would give
// another form than the released one.
type Shape int

// The shapes that can be declared.
const (
	// DerivedShape follows azurerm's schema.
	DerivedShape Shape = iota
	// Object shows a block as one object.
	Object
	// List shows a block as a list.
	List
	// Set merges a list of scalars by value under server-side apply.
	Set
	// Atomic replaces a list of scalars whole under server-side apply.
	Atomic
	// Keyed merges a list of blocks by their MergeKey under server-side apply.
	Keyed
)

// MergeKey is the field that tells the items of a Keyed list apart. Azure never sees it.
const MergeKey = "index"

func onFields(set func(*Field), paths ...string) Option {
	return func(d *Declaration) {
		for _, path := range paths {
			if d.Fields[path] == nil {
				d.Fields[path] = &Field{}
			}
			set(d.Fields[path])
		}
	}
}

// Shaped gives fields a shape.
func Shaped(shape Shape, paths ...string) Option {
	return onFields(func(f *Field) { f.Shape = shape }, paths...)
}

// KeyedByIndex gives lists of blocks the shape Keyed, and their items a MergeKey.
func KeyedByIndex(paths ...string) Option {
	options := []Option{Shaped(Keyed, paths...), NoLateInit(paths...)}
	for _, path := range paths {
		options = append(options, Was(Former{Path: values.Join(path, MergeKey), Schema: Text()}))
	}
	return All(options...)
}

// InInit offers fields in spec.initProvider although they are part of the ID.
func InInit(paths ...string) Option {
	return onFields(func(f *Field) { f.InInit = new(true) }, paths...)
}

// NotInInit leaves fields out of spec.initProvider.
func NotInInit(paths ...string) Option {
	return onFields(func(f *Field) { f.InInit = new(false) }, paths...)
}

// RequiredToWrite has admission demand fields, or a reference for them, when
// the policies allow Create or Update.
func RequiredToWrite(paths ...string) Option {
	return onFields(func(f *Field) { f.RequiredToWrite = new(true) }, paths...)
}

// NotRequired has admission accept an object without fields that azurerm requires.
func NotRequired(paths ...string) Option {
	return onFields(func(f *Field) { f.RequiredToWrite = new(false) }, paths...)
}

// CreateDefault keeps a field optional that azurerm has made required: a create
// without it gets the value.
func CreateDefault(path string, value any) Option {
	return onFields(func(f *Field) { f.CreateDefault = value }, path)
}

// LocalFile marks a field that names a file. Namespaced objects may not set it
// unless the operator allows that.
func LocalFile(path string) Option {
	return onFields(func(f *Field) { f.LocalFile = true }, path)
}

// SameWhen says which of Azure's values satisfy a wanted string. The field is
// never late-initialised.
func SameWhen(path string, same func(want, have string) bool) Option {
	return onFields(func(f *Field) { f.Same, f.NoLateInit = same, true }, path)
}

// Respelt is for fields where azurerm or Azure takes only one of a value's spellings.
func Respelt(respell func(string) string, paths ...string) Option {
	return onFields(func(f *Field) { f.Respell = respell }, paths...)
}

// Refuses rejects the strings that azurerm accepts for fields, and then garbles.
// The error must not quote a sensitive one.
func Refuses(why func(string) error, paths ...string) Option {
	return onFields(func(f *Field) { f.Refuses = why }, paths...)
}

// Unordered is for lists whose order means nothing, where no convention says so.
func Unordered(paths ...string) Option {
	return onFields(func(f *Field) { f.Unordered = true }, paths...)
}

// UnorderedBy is Unordered for a list of blocks that a member other than a name tells apart.
func UnorderedBy(member, path string) Option {
	return onFields(func(f *Field) { f.Unordered, f.ItemKey = true, member }, path)
}

// Implied gives the value that a field has when azurerm reports no block for it.
func Implied(path string, value any) Option {
	return onFields(func(f *Field) { f.Implied = value }, path)
}

// NoLateInit keeps Azure's values of fields out of the spec.
func NoLateInit(paths ...string) Option {
	return onFields(func(f *Field) { f.NoLateInit = true }, paths...)
}

// RebuiltThrough lists fields that azurerm changes by deleting the resource and
// building it again. That is refused unless the spec sets the given argument.
func RebuiltThrough(argument string, paths ...string) Option {
	return onFields(func(f *Field) { f.RebuiltThrough, f.NoLateInit = argument, true }, paths...)
}
