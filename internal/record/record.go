// Package record keeps, in an annotation, what the provider must remember of an
// object. It is in the object so that it outlives the process and is backed up
// with it.
package record

import (
	"encoding/json"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Annotation holds the record as JSON.
const Annotation = "azure.upbound.io/record"

// version is the format. Users have it stored, so a change needs a migration.
const version = 1

// A Record is what is known of an object's resource beyond its spec and status.
type Record struct {
	// Name is the external name that the record is about.
	Name string `json:"name,omitempty"`
	// ID is that of the resource that the object has seen or begun to create.
	ID string `json:"id,omitempty"`
	// Creating and Updating say that such an operation may have reached Azure,
	// and is not known to have finished.
	Creating bool `json:"creating,omitempty"`
	Updating bool `json:"updating,omitempty"`
	// Set lists the paths that the user last set.
	Set []string `json:"set,omitempty"`
	// Late holds digests of the late-initialised values, and LateDone says
	// that late initialisation has had its one turn.
	Late     map[string]string `json:"late,omitempty"`
	LateDone bool              `json:"lateDone,omitempty"`
	// Secrets holds digests of the sensitive values that Azure was last given.
	Secrets map[string]string `json:"secrets,omitempty"`
	// Repairs remembers recent updates.
	Repairs Repairs `json:"repairs,omitempty"`
}

type stored struct {
	Version int `json:"v"`
	// Object tells a record from one that was copied with a manifest. It is
	// not the UID, which a restore from backup changes.
	Object string `json:"object"`
	Record
}

// Of returns an object's record, and whether it has one.
func Of(o metav1.Object) (Record, bool, error) {
	text, ok := o.GetAnnotations()[Annotation]
	if !ok {
		return Record{}, false, nil
	}
	var s stored
	if err := json.Unmarshal([]byte(text), &s); err != nil {
		return Record{}, false, fmt.Errorf("the annotation %s is damaged (%w); remove it", Annotation, err)
	}
	if s.Version != version {
		return Record{}, false, fmt.Errorf("the annotation %s has format %d, which this release does not know; upgrade the provider", Annotation, s.Version)
	}
	if s.Object != owner(o) {
		return Record{}, false, nil
	}
	return s.Record, true, nil
}

// Put stores the record in an object's annotations.
func (r Record) Put(o metav1.Object) {
	text, _ := json.Marshal(stored{Version: version, Object: owner(o), Record: r}) // It holds only plain data.
	meta.AddAnnotations(o, map[string]string{Annotation: string(text)})
}

func owner(o metav1.Object) string { return o.GetNamespace() + "/" + o.GetName() }
