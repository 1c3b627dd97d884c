package record

import (
	"encoding/json"
	"fmt"
	"maps"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// Annotation holds the record as JSON.
const Annotation = family.Domain + "/record"

// Format is the one that is written. Users have every earlier one stored, so each
// must still be read. Format 1 lacks the UID, and all that tells whose the resource is.
const Format = 2

// MaxSize is the most that a record takes of the 256 KiB that all of an object's
// annotations may hold.
const MaxSize = 128 << 10

// spareRoom is left for the annotations that are set after the record.
const spareRoom = 2 << 10

// Stored is a record as the annotation has it.
type Stored struct {
	Format int `json:"v"`
	// Object and UID are those of the object that it was written to. A manifest
	// that was copied has another name, and one that was restored another UID.
	Object string    `json:"object"`
	UID    types.UID `json:"uid,omitempty"`
	Record
	// References is nil until the object's have been resolved. They outlast its resource.
	References References `json:"references,omitzero"`
	// ConfigMap is the namespace and name of the one that the object may have made. It outlasts its resource too.
	ConfigMap string `json:"configMap,omitempty"`
}

// written is Stored with the paths that lie inside lists in groups.
type written struct {
	Stored
	SetIn   []group `json:"setIn,omitempty"`
	TriedIn []group `json:"triedIn,omitempty"`
}

// IsAbout reports whether the record was written to an object of the same name.
func (s *Stored) IsAbout(o metav1.Object) bool { return s != nil && s.Object == nameOf(o) }

// Read returns what the annotation holds, or nil if there is none.
func Read(o metav1.Object) (*Stored, error) {
	text, ok := o.GetAnnotations()[Annotation]
	if !ok {
		return nil, nil
	}
	var w written
	if err := json.Unmarshal([]byte(text), &w); err != nil {
		return nil, fmt.Errorf("the annotation %s is damaged (%w); remove it", Annotation, err)
	}
	if w.Format < 1 || w.Format > Format {
		return nil, fmt.Errorf("the annotation %s has format %d, which this release does not know; upgrade the provider", Annotation, w.Format)
	}
	w.ungroup()
	return &w.Stored, nil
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

// Put stores the record in an object's annotations, beside the references and the ConfigMap that are there.
func (r Record) Put(o metav1.Object) {
	next := Stored{Format: Format, Object: nameOf(o), UID: o.GetUID(), Record: r}
	if last, _ := Read(o); last.IsAbout(o) { // A damaged record has none.
		next.References, next.ConfigMap = last.References, last.ConfigMap
	}
	next.Store(o)
}

// Store writes the annotation. Where that would be too large, it leaves out what is
// known of the items of lists, the least needed first.
func (s Stored) Store(o metav1.Object) {
	room := validation.TotalAnnotationSizeLimitB - spareRoom
	for name, value := range o.GetAnnotations() {
		if name != Annotation {
			room -= len(name) + len(value)
		}
	}
	w := grouped(s)
	text := w.String()
	for _, shed := range []func(){
		func() { w.TriedIn = nil },
		func() { w.SetIn, w.Partial = nil, w.Partial || w.SetIn != nil },
		func() {
			w.References = maps.Clone(w.References)
			maps.DeleteFunc(w.References, func(_ string, r Reference) bool { return r.Values != nil })
		},
	} {
		if len(text) > min(room, MaxSize) {
			shed()
			text = w.String()
		}
	}
	meta.AddAnnotations(o, map[string]string{Annotation: text})
}

func (w written) String() string {
	text, _ := json.Marshal(w) // It holds only plain data.
	return string(text)
}

func nameOf(o metav1.Object) string { return o.GetNamespace() + "/" + o.GetName() }
