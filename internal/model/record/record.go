// Package record keeps, in an annotation, what the provider must remember of an
// object. It is in the object so that it outlives the process and is backed up
// with it.
package record

import "time"

// A Tenure is how far a resource is its object's.
type Tenure string

// The tenures.
const (
	// Seen is no tenure at all.
	Seen Tenure = ""
	// Matched is for a resource that was adopted only because it matched the spec.
	Matched Tenure = "matched"
	// Owned is for a resource that goes with its object.
	Owned Tenure = "owned"
)

// A Record is what is known of an object's resource beyond its spec and status.
type Record struct {
	// Name is the external name that the record is about. Filled says that a
	// provider, not the user, put it in the annotation.
	Name   string `json:"name,omitempty"`
	Filled bool   `json:"filled,omitempty"`
	// Copied says that a field manager applies a filled name only because it came
	// with the record, in a copy of an earlier object.
	Copied bool `json:"copied,omitempty"`
	// ID is that of the resource that the object has seen or begun to create.
	ID     string `json:"id,omitempty"`
	Tenure Tenure `json:"tenure,omitempty"`
	// Tenant is the directory that has the resource, if its ID doesn't tell.
	Tenant string `json:"tenant,omitempty"`
	// Obstacle is a resource that only showed when a create ran into it.
	Obstacle Obstacle `json:"obstacle,omitzero"`
	// Creating and Updating say that such an operation may have reached Azure,
	// and is not known to have finished.
	Creating bool `json:"creating,omitempty"`
	Updating bool `json:"updating,omitempty"`
	// Rotation is a rebuild that may have begun, and whose stand-in may be left.
	Rotation Rotation `json:"rotation,omitzero"`
	// Stopped is the ID of a machine that ran before an update, which may have left it stopped.
	Stopped string `json:"stopped,omitempty"`
	// Sent holds digests of the values that Azure was last given for the fields that it moves.
	Sent map[string]string `json:"sent,omitempty"`
	// Set lists the paths that the user last set, and those that the user has
	// removed since, until Azure is seen to lack their values.
	Set []string `json:"set,omitempty"`
	// Tried has further paths, which an update that has not succeeded may have set.
	Tried map[string]string `json:"tried,omitempty"`
	// Late holds digests of the late-initialised values, and LateDone says
	// that late initialisation has had its one turn.
	Late     map[string]string `json:"late,omitempty"`
	LateDone bool              `json:"lateDone,omitempty"`
	// Secrets holds digests of the sensitive values that Azure was last given, and
	// Unsent those of values that it neither returns nor was given.
	Secrets map[string]string `json:"secrets,omitempty"`
	Unsent  map[string]string `json:"unsent,omitempty"`
	// Salt is the object that made those digests, if it has handed its resource over.
	Salt string `json:"salt,omitempty"`
	// Inherited says that another provider gave Azure the spec's sensitive values,
	// and that Secrets does not have them yet.
	Inherited bool `json:"inherited,omitempty"`
	// PasswordRequest is a digest of the last request for a new password that needs no more answer.
	PasswordRequest string `json:"passwordRequest,omitempty"`
	// Repairs remembers recent updates.
	Repairs Repairs `json:"repairs,omitempty"`
	// Vain counts the creates in a row that succeeded and left nothing behind.
	Vain Vain `json:"vain,omitzero"`
	// Replacement is one that has begun, until the new resource is in order.
	Replacement Replacement `json:"replacement,omitzero"`
	// Asked holds digests of the values that the spec had when Azure last had them
	// too. It is kept while replacement is allowed, to tell an edit from drift.
	Asked map[string]string `json:"asked,omitempty"`
	// Partial says that Set lacks the paths inside lists, for want of room.
	Partial bool `json:"partial,omitempty"`
}

// An Obstacle counts for one generation of the spec.
type Obstacle struct {
	ID         string `json:"id"`
	Generation int64  `json:"generation"`
}

// Vain counts for one generation of the spec.
type Vain struct {
	Creates    int   `json:"creates"`
	Generation int64 `json:"generation"`
}

// A Replacement holds the ID of the resource that is to go, and when it went.
type Replacement struct {
	ID      string    `json:"id"`
	Deleted time.Time `json:"deleted,omitzero"`
}

// A Rotation holds the IDs of a pool that is being rebuilt, and of its stand-in.
type Rotation struct {
	Pool    string `json:"pool"`
	StandIn string `json:"standIn"`
}

// WithoutResource returns what the record says of the object alone.
func (r Record) WithoutResource() Record {
	return Record{Name: r.Name, Filled: r.Filled, Copied: r.Copied, Late: r.Late, LateDone: r.LateDone, Replacement: r.Replacement, PasswordRequest: r.PasswordRequest}
}

// Renamed gives the record an external name that its user did not choose.
func (r Record) Renamed(name string) Record {
	if r.Name != name {
		r.Name, r.Filled = name, true
	}
	return r
}

// Named reports whether the user has pointed the object at its resource.
func (r Record) Named() bool { return r.Name != "" && !r.Filled }

// WasInOrder reports whether Azure is known to have had the spec at some time.
func (r Record) WasInOrder() bool { return len(r.Set) > 0 }
