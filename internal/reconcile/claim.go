package reconcile

import (
	"context"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// Claims returns the object's claim to its resource as it stood before the
// assessment, and as it stands if no rival prevails. Either may be empty.
func (a *Assessment) Claims() (held, gained ownership.Claim) {
	if !a.writes() || a.Presence == Unknown || meta.WasDeleted(a.Object) {
		return held, gained
	}
	held = ownership.NewClaim(a.Kind, a.Object, a.ID, a.heldTenure())
	switch {
	case a.Action == Create:
		gained = ownership.NewClaim(a.Kind, a.Object, a.ID, record.Owned)
	case a.Record.Tenure != record.Seen || (a.Presence == Present && !a.Refused()):
		gained = ownership.NewClaim(a.Kind, a.Object, a.ID, a.Record.Tenure)
	}
	return held, gained
}

func (a *Assessment) heldTenure() record.Tenure {
	if a.recalled.ID != "" && !a.Kind.SameResource(a.recalled.ID, a.ID) || a.recalled.Restored && a.Record.Tenure == record.Seen {
		return record.Seen
	}
	return a.recalled.Tenure
}

// GiveWay takes back all that the assessment would gain or write, as a rival's
// claim prevails. It returns the object's failure.
func (a *Assessment) GiveWay(to ownership.Claim) error {
	a.Action, a.outranked = None, true
	a.Changes, a.Adoption, a.Note, a.Removed = nil, "", "", nil
	if held := a.heldTenure(); held == record.Seen {
		id := a.Record.ID
		a.Record = a.Record.WithoutResource()
		a.Record.ID = id
	} else if a.Presence == Present {
		a.Record.Tenure = held
	}
	return a.finished(a.cannot("manage", to.Refusal(a.ID)))
}

// A Kinship is how a live object stands to the resource of one that is going.
type Kinship int

// The kinships.
const (
	Unrelated Kinship = iota
	// Names is for an object that holds the resource, or whose user named it.
	Names
	// Finds is for one whose spec leads to the resource. Assess tells whether it matches.
	Finds
	// Resembles and Namesake are for one whose spec may lead there once its
	// references are resolved. The latter has the resource's name too.
	Resembles
	Namesake
)

// Kinship compares the object of a request with a resource, without reading it.
func (c *Connection) Kinship(ctx context.Context, r Request, to *Assessment, resolved bool) Kinship {
	a := &Assessment{Request: r, connection: c}
	if a.recall() != nil {
		return Unrelated
	}
	a.decode(ctx)
	a.followRename()
	id := a.heldID()
	if id == "" {
		id, _ = a.namedID() // Whatever keeps a spec from giving an ID, the object says itself.
	}
	bound := id != "" && (a.heldID() != "" || a.named())
	if id == "" && !a.generates() {
		id, _ = a.predictedID(a.arguments)
	}
	switch same := a.Kind.ResourceKey(id) == to.Kind.ResourceKey(to.ID); {
	case same && bound:
		return Names
	case same:
		return Finds
	case id != "" || a.Kind != to.Kind || !a.Kind.Describes(a.arguments, values.Overlay(to.arguments, to.Observed)):
		return Unrelated
	case resolved && a.looksUp():
		return Finds
	case resolved:
		return Unrelated
	case values.String(a.arguments, "name") != "":
		return Namesake
	}
	return Resembles
}

// HandOver makes a successor the owner of what a deleted object owns.
func (a *Assessment) HandOver(k *kind.Kind, successor managed.Object, policy managed.Policy) {
	m, _ := ownership.Recall(k, successor, policy) // An object with a damaged record is nobody's kin.
	if a.Record.Tenure != record.Owned || (m.Tenure == record.Owned && !m.Restored) {
		return
	}
	r := m.Record
	if r.Name == "" {
		if r = renamed(r, k.NameOf(a.ID)); r.Name == "" {
			r = renamed(r, successor.GetName())
		}
	}
	r.ID, r.Tenure, r.Rotation = a.ID, record.Owned, a.Record.Rotation
	r.Creating, r.Updating, r.Inherited = a.Record.Creating, a.Record.Updating, a.Record.Inherited
	r.Secrets, r.Unsent, r.Salt = a.Record.Secrets, a.Record.Unsent, a.Record.SaltOf(a.Object)
	put(successor, r)
	meta.AddFinalizer(successor, managed.Finalizer)
}

// Addresses lists the places under which lies what would go with the resource:
// its ID, and the URLs that Azure gave it.
func (a *Assessment) Addresses() []string {
	if a.Kind.IsPart() {
		return nil
	}
	addresses := []string{a.ID}
	for _, f := range a.Kind.Fields {
		if url := values.String(a.Observed, f.Name); !f.Argument && strings.HasPrefix(url, "https://") {
			addresses = append(addresses, url)
		}
	}
	return addresses
}
