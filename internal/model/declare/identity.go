package declare

import (
	"regexp"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/values"
)

// Naming says what an object's external name holds.
type Naming int

// The forms of an external name.
const (
	// Undeclared leaves the form to the generator.
	Undeclared Naming = iota
	// ByName is the Azure name, which defaults to the object's name.
	ByName
	// ByID is azurerm's whole ID, which is set once the resource exists.
	ByID
)

// An Identity says how an object names its Azure resource.
//
// A template is text with placeholders:
//
//	{field}        an argument that holds one path segment
//	{field*}       an argument that holds several, such as a parent's ID
//	{field:key}    the segment after "key" in the ID that the argument holds
//	{field:key*}   that ID, up to and with that segment
//	{$subscription}
//	               the configuration's subscription
//	{$suffix}      the cloud's DNS suffix of a Home
//
// The first template whose arguments are all set gives the ID. Where a
// declaration gives none, the generator derives one.
type Identity struct {
	Naming Naming
	// Argument receives the external name, and is left out of the spec.
	Argument  string
	Templates []string
	// InAzure is a template of the ID that Resource Manager has for the resource, if azurerm has another.
	InAzure string
	// Short lists the fields whose values, joined by "/", are the external name
	// in place of the whole ID.
	Short []string
	// Assigned says that no template can predict the ID.
	Assigned bool
	// Prefix, if set, is what an ID has before its last segment. That segment will do as an external name.
	Prefix *string
	// Clue says what to look for after a create whose outcome is not known. It may have {field} placeholders.
	Clue string
	// Generated is an argument that azurerm would fill with a random UUID.
	Generated string
	// Preexisting says that Azure has the resource before it is created.
	Preexisting bool
	// OfParent says that the ID is that of the resource that this one is a setting of.
	OfParent bool
	// DeniedIfMissing says that Azure answers 403 for a resource that does not exist.
	DeniedIfMissing bool
	// ExistsWith is a path of Azure's own representation, without a text at which the resource is missing.
	ExistsWith string
	// ExistsWhile reports whether what a plugin has read is a resource at all. It may be nil.
	ExistsWhile func(observed values.Block) bool
	// Sort tells the resource from others of its ARM type.
	Sort *Sort
	// OtherSorts are those of its ARM type that the resource is not.
	OtherSorts []Sort
	// SortInParent takes the place of Sort for a resource that only its parent shows.
	SortInParent *SortInParent
	// Versioned says that the ID ends in a version, which is no part of what it names.
	Versioned bool
	// Key, if set, gives one spelling for all the IDs of one resource.
	Key func(id string) string
	// ViaDataPlane says that azurerm reads the resource through its home's
	// data plane, although its ID is Resource Manager's.
	ViaDataPlane bool
	// Host is set for an item whose ID only looks like Resource Manager's.
	Host *Host
	// Lookup finds the resource where the spec doesn't give its ID.
	Lookup *Lookup
	// Former matches external names of an earlier form.
	Former *regexp.Regexp
}

// A Sort is a value at a path of Azure's own representation of a resource: a text, one
// of its comma-separated words, or "true" or "false".
type Sort struct{ Path, Value string }

// OfSort is for a resource that shares its ARM type with others. An import
// chooses among them by it, and no object adopts one of another sort.
func OfSort(path, value string) Option {
	return func(d *Declaration) { d.Identity.Sort = &Sort{Path: path, Value: value} }
}

// NotOfSort is OfSort for the resource that is whatever the others are not.
func NotOfSort(path string, others ...string) Option {
	return func(d *Declaration) {
		for _, value := range others {
			d.Identity.OtherSorts = append(d.Identity.OtherSorts, Sort{Path: path, Value: value})
		}
	}
}

// A SortInParent is told by Azure's own representation of a resource's parent.
type SortInParent struct {
	APIVersion string
	// Objection says why the parent's item of a name is of another sort, or is empty.
	Objection func(parent values.Block, name string) string
}

// OfSortInParent keeps an object from adopting an item of another sort.
func OfSortInParent(apiVersion string, objection func(parent values.Block, name string) string) Option {
	return func(d *Declaration) {
		d.Identity.SortInParent = &SortInParent{APIVersion: apiVersion, Objection: objection}
	}
}

// A Lister returns the items of a collection of Resource Manager's, or of Graph's. The OData
// filter may be empty.
type Lister func(path, apiVersion, filter string) ([]values.Block, error)

// Equals is the OData filter for items whose property has a text.
func Equals(property, text string) string {
	return property + " eq '" + strings.ReplaceAll(text, "'", "''") + "'"
}

// SubscriptionKey has the configuration's subscription among the arguments of a Lookup.
const SubscriptionKey = "$subscription"

// A Lookup finds a resource by arguments that Azure keeps unique.
type Lookup struct {
	By []string
	// Find returns azurerm's ID of the resource, or "" if there is none.
	Find func(list Lister, arguments values.Block) (string, error)
}

// FoundBy declares a Lookup.
func FoundBy(find func(Lister, values.Block) (string, error), arguments ...string) Option {
	return func(d *Declaration) { d.Identity.Lookup = &Lookup{By: arguments, Find: find} }
}

// ViaDataPlane sets Identity.ViaDataPlane.
func ViaDataPlane() Option { return func(d *Declaration) { d.Identity.ViaDataPlane = true } }

// A Host is the resource in whose data plane an item lies. Unlike a Home, it is part
// of the item's ID, and azurerm has no cache of it.
type Host struct {
	// Collection precedes its name in the ID, and APIVersion is the one in which it is read.
	Collection, APIVersion string
}

// InDataPlaneOf declares a Host. The item is missing only if Azure says so of it, or of the host.
func InDataPlaneOf(collection, apiVersion string) Option {
	return func(d *Declaration) { d.Identity.Host = &Host{Collection: collection, APIVersion: apiVersion} }
}

// EscapedInID is SpeltInID for an argument that may hold any text, and that the ID percent-encodes.
func EscapedInID(argument string, escape func(value string) string) Option {
	return onFields(func(f *Field) { f.InID, f.Escaped = escape, true }, argument)
}

// KeyedBy is for a resource that has several IDs, which differ by more than letter case.
func KeyedBy(key func(id string) string) Option {
	return func(d *Declaration) { d.Identity.Key = key }
}

// Versioned is for an item whose ID ends in its version.
func Versioned() Option { return func(d *Declaration) { d.Identity.Versioned = true } }

// Name makes the external name the resource's "name" argument.
func Name(templates ...string) Option { return NameIn(NameArgument, templates...) }

// NameIn makes the external name the given argument.
func NameIn(argument string, templates ...string) Option {
	return func(d *Declaration) {
		d.Identity.Naming, d.Identity.Argument, d.Identity.Templates = ByName, argument, templates
	}
}

// Unnamed is for the one child of a parent: its external name defaults to the
// object's name, and plays no part in the ID.
func Unnamed(templates ...string) Option { return NameIn("", templates...) }

// FullID makes the external name azurerm's ID. The templates predict it, so
// that an interrupted create is found again.
func FullID(templates ...string) Option {
	return func(d *Declaration) { d.Identity.Naming, d.Identity.Templates = ByID, templates }
}

// ShortID is FullID with an external name that holds only the values of some
// of the templates' fields, joined by "/". The later ones may be missing.
func ShortID(fields []string, templates ...string) Option {
	return All(FullID(templates...), func(d *Declaration) { d.Identity.Short = fields })
}

// AssignedID is FullID for an ID that can't be known in advance. An
// interrupted create then stops and asks the user.
func AssignedID() Option {
	return All(FullID(), func(d *Declaration) { d.Identity.Assigned = true })
}

// AssignedAfter is AssignedID for an ID that is a prefix, which may be empty, and one segment.
func AssignedAfter(prefix string) Option {
	return All(AssignedID(), func(d *Declaration) { d.Identity.Prefix = &prefix })
}

// LookFor describes what an interrupted create may have left, where nothing proves whose that is.
// Until its user has answered, the object neither creates nor goes.
func LookFor(clue string) Option { return func(d *Declaration) { d.Identity.Clue = clue } }

// SpeltInID is for an argument that the ID holds in another form than the spec.
func SpeltInID(argument string, spell func(value string) string) Option {
	return onFields(func(f *Field) { f.InID = spell }, argument)
}

// Generated fills an unset argument with a UUID that follows from the object,
// in place of azurerm's random one.
func Generated(argument string) Option {
	return func(d *Declaration) { d.Identity.Generated = argument }
}

// Preexisting is for settings that Azure always has: finding them is no sign
// that someone else made them.
func Preexisting() Option { return func(d *Declaration) { d.Identity.Preexisting = true } }

// UnderParentsID is for a setting whose template spells out its parent's ID. An object
// of it and one of the parent then don't count as holding the same resource.
func UnderParentsID() Option { return func(d *Declaration) { d.Identity.OfParent = true } }

// InAzureAt lets an import find a resource whose ID in azurerm is not the one that Azure shows.
// If the template lacks an argument of the ID, azurerm must be able to read it at Azure's.
func InAzureAt(template string) Option { return func(d *Declaration) { d.Identity.InAzure = template } }

// DeniedIfMissing is for a resource that lies in no scope in which a right could be
// held before it exists. A read that Azure forbids then counts as finding none.
func DeniedIfMissing() Option { return func(d *Declaration) { d.Identity.DeniedIfMissing = true } }

// ExistsWith is for a setting under its parent's ID that azurerm's read never calls missing.
// It is, while the parent's representation has no text at the path.
func ExistsWith(path string) Option { return func(d *Declaration) { d.Identity.ExistsWith = path } }

// ExistsWhile is for a plugin's resource that its read never calls missing.
func ExistsWhile(exists func(observed values.Block) bool) Option {
	return func(d *Declaration) { d.Identity.ExistsWhile = exists }
}

// FormerID accepts external names of an earlier form. Each named group of the
// pattern gives the argument of that name.
func FormerID(pattern string) Option {
	return func(d *Declaration) { d.Identity.Former = regexp.MustCompile(pattern) }
}
