package declare

// What a reference can read besides an attribute of its target.
const (
	// ReadID reads the target's Azure ID.
	ReadID = "id"
	// ReadName reads the target's external name.
	ReadName = "external-name"
	// ReadPrincipal reads the principal of an identity, the object ID of a principal
	// in Entra, or any other target's system-assigned identity.
	ReadPrincipal = "principal_id"
	// ReadPath has no usual value, so each use gives a fieldPath.
	ReadPath = "field-path"
)

// A Reference lets a field take its value from another object.
type Reference struct {
	// Resource is the target, when the family ships it.
	Resource string
	// Member and Kind are the target's place in the API. They are declared
	// for a target outside the family, and follow from Resource otherwise.
	Member, Kind string
	// Group is the target's, as its entry has it.
	Group string
	// Reads is ReadID, ReadName or an attribute of the target.
	Reads string
	// RefField and SelectorField override the two fields' JSON names.
	RefField, SelectorField string
	// Incidental says that the target is only where the value often comes from. Admission still
	// demands a required field or its reference, an example gives a value, and the target is not taken for a parent.
	Incidental bool
}

// Open reports whether there is no usual target, so that each use names a kind.
func (r *Reference) Open() bool { return r.Resource == "" && r.Kind == "" }

// Firm returns the reference, or nil if there is none or it is incidental.
func (r *Reference) Firm() *Reference {
	if r == nil || r.Incidental {
		return nil
	}
	return r
}

// A RefOption refines a Reference.
type RefOption func(*Reference)

// Ref fills a field with the ID of an object of the given resource.
func Ref(path, resource string, options ...RefOption) Option {
	return reference(path, Reference{Resource: resource}, options)
}

// OutsideRef is Ref for a kind that the family does not ship.
func OutsideRef(path, service, kind string, options ...RefOption) Option {
	return reference(path, Reference{Member: service, Kind: kind}, options)
}

// NoRef withholds the references that the generator would derive for fields. A Source may still give one.
func NoRef(paths ...string) Option {
	return onFields(func(f *Field) { f.NoRef = true }, paths...)
}

// Reads takes ReadName or an attribute from the target, in place of its ID. A secret
// attribute is never read: its field must be Sensitive, and an object that uses the
// reference is told which key of the target's connection Secret to use.
func Reads(what string) RefOption { return func(r *Reference) { r.Reads = what } }

// Fields gives the JSON names of the reference and the selector.
func Fields(ref, selector string) RefOption {
	return func(r *Reference) { r.RefField, r.SelectorField = ref, selector }
}

func reference(path string, r Reference, options []RefOption) Option {
	r.Reads = ReadID
	for _, option := range options {
		option(&r)
	}
	return onFields(func(f *Field) { f.Ref = new(r) }, path)
}
