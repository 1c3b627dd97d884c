package locate

import (
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// A Kinship is how a live object stands to the resource of one that is going.
type Kinship int

// The kinships.
const (
	Unrelated Kinship = iota
	// Names is for an object that holds the resource, or whose user named it.
	Names
	// Finds is for one whose spec leads to the resource. A reconcile tells whether it matches.
	Finds
	// Resembles and Namesake are for one whose spec may lead there once its
	// references are resolved. The latter has the resource's name too.
	Resembles
	Namesake
)

// KinshipOf compares an object with the resource that a leaving one has seen.
func KinshipOf(s Subject, resolved bool, leaving Subject, seen Sighting) Kinship {
	id := HeldID(s)
	if id == "" {
		id, _ = NamedID(s) // Whatever keeps a spec from giving an ID, the object says itself.
	}
	bound := id != "" && (HeldID(s) != "" || s.Record.Named())
	if id == "" && !Generates(s) {
		id, _ = PredictedID(s, s.Spec.Arguments)
	}
	switch same := s.Kind.ResourceKey(id) == leaving.Kind.ResourceKey(seen.ID); {
	case same && bound:
		return Names
	case same:
		return Finds
	case id != "" || s.Kind != leaving.Kind || !s.Kind.Describes(s.Spec.Arguments, values.Overlay(leaving.Spec.Arguments, seen.Observed())):
		return Unrelated
	case resolved && looksUp(s):
		return Finds
	case resolved:
		return Unrelated
	case values.String(s.Spec.Arguments, declare.NameArgument) != "":
		return Namesake
	}
	return Resembles
}
