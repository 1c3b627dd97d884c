package locate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// A Source is where the ID of a Lead comes from. They are tried in this order.
type Source int

// The sources.
const (
	// Nowhere ends a search.
	Nowhere Source = iota
	// Own is the resource that the object holds or names.
	Own
	// Predicted is the one that a create would make.
	Predicted
	// Obstacle is one with another ID that would be in a create's way.
	Obstacle
)

// A Lead is where to look next.
type Lead struct {
	Source Source
	ID     string
	// Search has the kind's lookup give the ID. The search ends if it finds none.
	Search bool
	// Skip has the resource count as missing without a read.
	Skip bool
}

// Presence is what a read showed.
type Presence int

// The results of a read.
const (
	// Unknown is for a read that failed, can't be trusted or was not made.
	Unknown Presence = iota
	Missing
	Present
)

// A Sighting is what the last lead showed. That of a search that has not begun is zero.
type Sighting struct {
	Source   Source
	Presence Presence
	driver.Observation
}

// Observed holds the resource's values, secrets too. It is nil unless all were read.
func (seen Sighting) Observed() values.Block {
	if seen.Presence != Present || seen.Incomplete != nil {
		return nil
	}
	return seen.State.Values
}

// Sort returns the value at a path of Azure's own representation of the resource, or "".
func (seen Sighting) Sort(path string) string {
	var body map[string]any
	if json.Unmarshal(seen.Representation, &body) != nil {
		return ""
	}
	switch value, _ := fieldpath.Pave(body).GetValue(path); value.(type) { // Other sorts may lack the path.
	case string, bool:
		return fmt.Sprint(value)
	}
	return ""
}

// IsOfSort reports whether the resource is known to be of a sort.
func (seen Sighting) IsOfSort(sort declare.Sort) bool {
	whole := seen.Sort(sort.Path)
	return slices.ContainsFunc(append(strings.Split(whole, ","), whole), func(word string) bool { return strings.EqualFold(word, sort.Value) })
}

// Next returns the lead that follows a sighting. Creatable is asked whether a
// create's arguments are valid: one that is bound to be refused needs no search.
func Next(s Subject, last Sighting, creatable func(arguments values.Block) bool) (Lead, error) {
	deleted := meta.WasDeleted(s.Object)
	switch {
	case last.Source == Nowhere && inOtherTenant(s):
		return Lead{}, s.Cannot("observe", failure.New(failure.ReplacementRefused,
			"the resource is in tenant %s, but spec.providerConfigRef now leads to tenant %s. Restore the reference or the ProviderConfig", s.Record.Tenant, s.Ambient.Tenant))
	case deleted && last.Source == Nowhere:
		lead, err := toDelete(s)
		return lead, s.Cannot("delete", err)
	case deleted || last.Presence == Present || last.Source == Obstacle:
		return Lead{}, nil
	case last.Source == Nowhere:
		return own(s)
	case last.Source == Predicted:
		return obstacle(s, creatable), nil
	case NotVisibleYet(s) || (s.Kind.NamedByID() && !s.Policy.ShouldCreate()):
		return Lead{}, nil
	}
	return predicted(s, last.ID)
}

// inOtherTenant reports whether the object's resource would seem to be missing only because of where it is looked for.
func inOtherTenant(s Subject) bool {
	holds := s.Record.Tenure != record.Seen && !s.Recalled.Restored
	leaves := meta.WasDeleted(s.Object) && ownership.FateOf(s.Record.Tenure, s.Settings) == ownership.Keep
	return holds && !leaves && s.Record.Tenant != "" && !strings.EqualFold(s.Record.Tenant, s.Ambient.Tenant)
}

func own(s Subject) (Lead, error) {
	id := HeldID(s)
	if id == "" || !s.Writes() {
		var err error
		if id, err = NamedID(s); err != nil {
			return Lead{}, s.Cannot("observe", err)
		}
	}
	// A name that only defaults to the object's is no claim to a setting that always exists.
	if id == "" || (s.Kind.Declared.Identity.Preexisting && s.IsStranger() && s.Policy.ShouldCreate()) {
		return predicted(s, "")
	}
	if in := kind.Segment(id, "subscriptions"); s.Kind.UsesSubscription() && in != "" && !strings.EqualFold(in, s.Ambient.Subscription) {
		return Lead{}, s.Cannot("observe", failure.New(failure.ReplacementRefused,
			"the resource is in subscription %s, but spec.providerConfigRef now leads to subscription %s. Restore the reference or the ProviderConfig", in, s.Ambient.Subscription))
	}
	return Lead{Source: Own, ID: id}, nil
}

func predicted(s Subject, tried string) (Lead, error) {
	creates := s.Policy.ShouldCreate()
	id, err := PredictedID(s, CreateArguments(s))
	switch {
	case !creates && id == "" && looksUp(s):
		return Lead{Source: Predicted, ID: tried, Skip: true}, nil
	case !creates && err != nil && failure.From(err).Reason == failure.ResourceNotFound:
		return Lead{}, s.Cannot("observe", err) // Its parent is missing, and no name would help.
	case !creates && id == "" && tried == "":
		return Lead{}, s.Cannot("observe", failure.Invalid(ErrUnnamed))
	case err != nil:
		return Lead{}, s.Cannot("create", err)
	}
	return Lead{Source: Predicted, ID: id, Skip: id == "" || strings.EqualFold(id, tried) || (creates && s.Kind.Declared.Identity.Preexisting)}, nil
}

func obstacle(s Subject, creatable func(values.Block) bool) Lead {
	switch met := s.Recalled.Obstacle; {
	case looksUp(s) && s.Spec.Err == nil && creatable(CreateArguments(s)):
		return Lead{Source: Obstacle, Search: true}
	case met.ID != "" && met.Generation == s.Object.GetGeneration():
		return Lead{Source: Obstacle, ID: met.ID}
	}
	return Lead{}
}

// toDelete leads nowhere if the object has no resource, or leaves it alone.
func toDelete(s Subject) (Lead, error) {
	if ownership.FateOf(s.Record.Tenure, s.Settings) == ownership.Keep {
		return Lead{}, nil
	}
	id := HeldID(s)
	var err error
	if id == "" {
		id, err = NamedID(s)
	}
	switch f := failure.From(err); {
	case f != nil && (f.Reason == failure.ResourceNotFound || (f.Reason == failure.InvalidSpec && len(s.LastObserved) == 0)):
		return Lead{}, nil // Its parent is gone, or it could never have been created.
	case err != nil:
		return Lead{}, err
	case id != "":
		return Lead{Source: Own, ID: id}, nil
	case s.Record.Creating && s.Kind.Declared.Identity.Lookup != nil:
		return Lead{Source: Own, Search: true}, nil
	case s.Record.Creating && s.Record.ID != "":
		return Lead{Source: Own, ID: s.Record.ID}, nil
	}
	return Lead{}, nil
}

// Skipped returns the sighting of a lead that needs no read.
func Skipped(last Sighting, lead Lead) Sighting {
	last.Source, last.Presence, last.ID = lead.Source, Missing, lead.ID
	return last
}

// Toward prepares for the read of an ID: what is known of another resource doesn't count.
func Toward(s Subject, id string) Subject {
	if s.Record.ID != "" && !s.Kind.SameResource(s.Record.ID, id) {
		return Forget(s, "")
	}
	return s
}

// Unread returns the sighting of a read that failed. Azure may never allow the read of
// a resource that it would delete, so a deleted object takes its own to be there.
func Unread(s Subject, lead Lead, prior driver.State, err error) (Sighting, error) {
	o := driver.Observation{ID: lead.ID, State: prior}
	switch f := failure.From(err); {
	case !meta.WasDeleted(s.Object) || f.Reason != failure.AzureRefused:
	case f.Denied && lead.ID == HeldID(s):
		o.Exists, o.Incomplete = true, err
		return Sighting{Source: lead.Source, Presence: Present, Observation: o}, nil
	default:
		// After any other refusal, a delete's 404 would prove nothing.
		f.Message = strings.TrimSuffix(f.Message, ".") + ". " + ownership.LetGo
		err = f
	}
	return Sighting{Observation: o}, err
}

// Saw takes in what the read of a lead has shown.
func Saw(s Subject, last Sighting, lead Lead, o driver.Observation) (Subject, Sighting) {
	seen := Sighting{Source: lead.Source, Presence: Present, Observation: o}
	if !o.Exists {
		if seen.Presence = Missing; lead.Source == Obstacle {
			seen.ID = last.ID // A create is still about the predicted ID.
		}
		return s, seen
	}
	seen.Provisioning = realState(s, seen)
	if s.Record.ID, s.Record.Tenant = o.ID, s.Ambient.Tenant; s.Kind.NamedByID() && (s.Record.Creating || lead.Source != Own) {
		s.Record = s.Record.Renamed(s.Kind.ExternalName(o.ID))
	}
	if s.Recalled.Restored && !s.Kind.Describes(s.Spec.Arguments, seen.Observed()) {
		s = Forget(s, o.ID)
	}
	if lead.Source == Predicted && Generates(s) {
		s.Record.Tenure = record.Owned // Nothing else has a name that follows from this object's UID.
	}
	return s, seen
}
