package locate

import (
	"errors"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// CreateGrace is how long a new resource may take to show in reads.
const CreateGrace = 30 * time.Second

// generated is the namespace of the UUIDs that stand in for a driver's random ones.
var generated = uuid.NewSHA1(uuid.NameSpaceDNS, []byte(family.Domain))

// ErrUnnamed is for an object that can neither create its resource nor tell which it is.
var ErrUnnamed = errors.New(kind.ExternalName + " must be set to the resource's Azure ID: it identifies the resource")

// HeldID returns the ID of the resource that the object is bound to whatever its
// spec says now, or "".
func HeldID(s Subject) string {
	if s.Record.Tenure == record.Seen || s.Recalled.Restored {
		return ""
	}
	return s.Record.ID
}

// NamedID returns the ID that the external name stands for, or "" if it is not set.
func NamedID(s Subject) (string, error) {
	name := s.Record.Name
	switch short := s.Kind.WithShortID(s.Spec.Arguments, name); {
	case short != nil:
		return PredictedID(s, short)
	case !s.Kind.NamedByID() || s.Kind.FormerName(name) != nil:
		return PredictedID(s, s.Spec.Arguments)
	case name != "" && !strings.Contains(name, "/") && s.Kind.Declared.Identity.Prefix != nil:
		return *s.Kind.Declared.Identity.Prefix + name, nil
	case name != "" && !strings.Contains(name, "/"):
		return "", failure.New(failure.InvalidSpec, "%s is %q, but for this kind it holds the resource's whole Azure ID. Correct it, or remove it to create a resource",
			kind.ExternalName, name)
	}
	return name, nil
}

// PredictedID returns the ID that arguments give, or "" if Azure assigns it.
func PredictedID(s Subject, arguments values.Block) (string, error) {
	id, err := s.Kind.ID(arguments, s.Ambient)
	switch {
	case err == nil || errors.Is(err, kind.ErrAssignedID):
		return id, nil
	case s.Spec.UpgradeErr != nil:
		return "", s.Spec.UpgradeErr
	}
	return "", failure.Invalid(err)
}

// Generates reports whether a create fills in a name that the spec leaves open.
func Generates(s Subject) bool {
	argument := s.Kind.Declared.Identity.Generated
	return argument != "" && values.String(s.Spec.Arguments, argument) == "" && s.Policy.ShouldCreate()
}

// CreateArguments returns all that a create is given.
func CreateArguments(s Subject) values.Block {
	arguments := s.Kind.WithCreateDefaults(s.Spec.Arguments)
	s.Rules.DefaultTags.AddTo(s.Kind, arguments)
	if Generates(s) {
		arguments[s.Kind.Declared.Identity.Generated] = uuid.NewSHA1(generated, []byte(s.Object.GetUID())).String()
	}
	return arguments
}

// NotVisibleYet reports whether a create has just made a resource that reads may still miss.
func NotVisibleYet(s Subject) bool {
	if s.Record.ID == "" || s.Record.Tenure != record.Owned {
		return false
	}
	since := s.Now.Sub(meta.GetExternalCreateSucceeded(s.Object))
	if s.Record.Creating && s.Kind.Declared.Identity.Assigned && s.Kind.Family.Lag > 0 {
		// The create has failed, but not before it was given an ID.
		since = s.Now.Sub(meta.GetExternalCreateFailed(s.Object))
	}
	return since < s.Kind.Family.Lag || (len(s.LastObserved) == 0 && since < CreateGrace)
}

// looksUp reports whether the spec has what it takes to search Azure for the resource.
func looksUp(s Subject) bool { return s.Kind.Declared.Identity.Lookup != nil && s.Writes() }
