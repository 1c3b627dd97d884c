// Package ownership holds the rules for whose a resource is: what an object
// remembers of it, when it adopts one, which of two objects prevails, and what a
// deletion may take with it. Every rule is a function of values.
package ownership

import "github.com/providerazure/provider-azure/internal/model/record"

// An Encounter is an object's view of a resource that exists.
type Encounter struct {
	Tenure record.Tenure
	// Named says that the user gave the external name that led to the resource.
	Named bool
	// Writes and Deletes say what the object's policies allow.
	Writes, Deletes bool
	// Always says that the user has asked to adopt whatever is found.
	Always bool
	// Matches says that the resource has all that the spec sets, and Failed that
	// Azure reports it as broken.
	Matches, Failed bool
}

// Tenure returns the tenure that an object has after an encounter.
func Tenure(e Encounter) record.Tenure {
	switch {
	case e.Always && (e.Writes || e.Deletes):
		return record.Owned
	case e.Tenure == record.Owned || !e.Writes || !e.Matches:
		return e.Tenure
	case !e.Named:
		return record.Matched
	case e.Failed:
		return e.Tenure
	}
	return record.Owned
}

// Trespasses reports whether an object would write to a resource that it was never given.
func Trespasses(e Encounter) bool { return e.Writes && !e.Named && Tenure(e) == record.Seen }

// A Secret is a sensitive value of the spec that Azure neither returns nor is known to have.
type Secret struct {
	// Edited says that the user has added or changed it since the object got the resource.
	Edited bool
	// Fixed says that sending it would take a replacement.
	Fixed bool
}

// Sends reports whether an object that may update gives Azure a secret.
func Sends(e Encounter, s Secret) bool {
	return s.Edited || (!s.Fixed && (e.Tenure == record.Owned || e.Named || e.Always))
}
