// Package record keeps, in an annotation, what the provider must remember of an
// object. It is in the object so that it outlives the process and is backed up
// with it.
package record

import (
	"encoding/json"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// Annotation holds the record as JSON.
const Annotation = family.Domain + "/record"

// Format is the one that is written. Users have every earlier one stored, so each
// must still be read. Format 1 lacks the UID, and all that tells whose the resource is.
const Format = 2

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
	// ID is that of the resource that the object has seen or begun to create.
	ID     string `json:"id,omitempty"`
	Tenure Tenure `json:"tenure,omitempty"`
	// Obstacle is a resource that only showed when a create ran into it.
	Obstacle Obstacle `json:"obstacle,omitzero"`
	// Creating and Updating say that such an operation may have reached Azure,
	// and is not known to have finished.
	Creating bool `json:"creating,omitempty"`
	Updating bool `json:"updating,omitempty"`
	// Rotation is a rebuild that may have begun, and whose stand-in may be left.
	Rotation Rotation `json:"rotation,omitzero"`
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
	// Repairs remembers recent updates.
	Repairs Repairs `json:"repairs,omitempty"`
}

// An Obstacle counts for one generation of the spec.
type Obstacle struct {
	ID         string `json:"id"`
	Generation int64  `json:"generation"`
}

// A Rotation holds the IDs of a pool that is being rebuilt, and of its stand-in.
type Rotation struct {
	Pool    string `json:"pool"`
	StandIn string `json:"standIn"`
}

// WithoutResource returns what the record says of the object alone.
func (r Record) WithoutResource() Record {
	return Record{Name: r.Name, Filled: r.Filled, Late: r.Late, LateDone: r.LateDone}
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

// Stored is a record as the annotation has it.
type Stored struct {
	Format int `json:"v"`
	// Object and UID are those of the object that it was written to. A manifest
	// that was copied has another name, and one that was restored another UID.
	Object string    `json:"object"`
	UID    types.UID `json:"uid,omitempty"`
	Record
}

// IsAbout reports whether the record was written to an object of the same name.
func (s *Stored) IsAbout(o metav1.Object) bool { return s != nil && s.Object == nameOf(o) }

// Read returns what the annotation holds, or nil if there is none.
func Read(o metav1.Object) (*Stored, error) {
	text, ok := o.GetAnnotations()[Annotation]
	if !ok {
		return nil, nil
	}
	var s Stored
	if err := json.Unmarshal([]byte(text), &s); err != nil {
		return nil, fmt.Errorf("the annotation %s is damaged (%w); remove it", Annotation, err)
	}
	if s.Format < 1 || s.Format > Format {
		return nil, fmt.Errorf("the annotation %s has format %d, which this release does not know; upgrade the provider", Annotation, s.Format)
	}
	return &s, nil
}

// Of returns an object's record as it is stored, and whether it has one.
// ownership.Recall says how much of it counts.
func Of(o metav1.Object) (Record, bool, error) {
	s, err := Read(o)
	if !s.IsAbout(o) {
		return Record{}, false, err
	}
	return s.Record, true, nil
}

// Put stores the record in an object's annotations.
func (r Record) Put(o metav1.Object) {
	text, _ := json.Marshal(Stored{Format: Format, Object: nameOf(o), UID: o.GetUID(), Record: r}) // It holds only plain data.
	meta.AddAnnotations(o, map[string]string{Annotation: string(text)})
}

func nameOf(o metav1.Object) string { return o.GetNamespace() + "/" + o.GetName() }
