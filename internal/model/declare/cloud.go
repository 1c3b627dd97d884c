package declare

import (
	"errors"
	"maps"
	"path"
)

// Ambient holds the parts of an ID that come from the ProviderConfig.
type Ambient struct {
	Subscription string
	// Tenant is the directory that holds the resources, if their IDs don't tell.
	Tenant string
	// OwnTenant is the one that the configuration signs in to. It fills the tenants that a spec leaves unset.
	OwnTenant string
	// Suffixes are the cloud's DNS suffixes, by the names that homes give them.
	Suffixes map[string]string
}

// Equal reports whether two configurations give the same IDs.
func (a Ambient) Equal(b Ambient) bool {
	return a.Subscription == b.Subscription && a.Tenant == b.Tenant && a.OwnTenant == b.OwnTenant && maps.Equal(a.Suffixes, b.Suffixes)
}

// A Home is a sort of resource whose data plane holds items, which are reached by
// the home's name and a DNS suffix.
type Home struct {
	// Noun is what messages call it, and Resource is azurerm's name for it.
	Noun, Resource string
	// Type is its ARM type, and APIVersion the one in which it is read and listed.
	Type, APIVersion string
	// Suffix names its DNS suffix, which a template takes as {$suffix}.
	Suffix string
	// Borrowed says that azurerm may look one up for any resource that mentions it.
	Borrowed bool
	// ChecksNames says that its resource provider tells whether a name is in use anywhere.
	ChecksNames bool
	// DeletedType, if it is set, lists the subscription's soft-deleted ones. No other home can have the name of one.
	DeletedType string
}

// Collection is the segment that precedes a home's name in its ID.
func (h Home) Collection() string { return path.Base(h.Type) }

// A Cloud answers what an upgrade needs to know of Azure.
type Cloud struct {
	Ambient
	// Find returns the ID of the subscription's home of a name.
	Find func(h Home, name string) (string, error)
}

// Offline is a cloud of which nothing is known.
func Offline() Cloud {
	return Cloud{Find: func(Home, string) (string, error) { return "", errors.ErrUnsupported }}
}
