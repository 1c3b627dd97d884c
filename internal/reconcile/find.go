package reconcile

import (
	"context"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// heldID returns the ID of the resource that the object is bound to whatever its
// spec says now, or "".
func (a *Assessment) heldID() string {
	if a.Record.Tenure == record.Seen || a.recalled.Restored {
		return ""
	}
	return a.Record.ID
}

// find reads the resource that the object holds or names, and failing that the
// one that a create would make or run into.
func (a *Assessment) find(ctx context.Context) error {
	id := a.heldID()
	if id == "" || !a.writes() {
		var err error
		if id, err = a.namedID(); err != nil {
			return a.cannot("observe", err)
		}
	}
	if id != "" {
		if err := a.refuseOtherSubscription(id); err != nil {
			return a.cannot("observe", err)
		}
		if err := a.read(ctx, id); err != nil || a.Presence == Present || a.notVisibleYet() || (a.namedByID() && !a.Policy.ShouldCreate()) {
			return a.cannot("observe", err)
		}
	}
	if err := a.findPredicted(ctx, id); err != nil || a.Presence == Present {
		return err
	}
	return a.cannot("observe", a.findObstacle(ctx))
}

func (a *Assessment) findPredicted(ctx context.Context, tried string) error {
	creates := a.Policy.ShouldCreate()
	id, err := a.predictedID(a.createArguments())
	switch {
	case !creates && id == "" && a.looksUp():
		a.Presence = Missing
		return nil
	case tried == "" && !creates && id == "":
		return a.cannot("observe", failure.New(failure.InvalidSpec, "%s must be set to the resource's Azure ID: it identifies the resource", externalName))
	case err != nil:
		return a.cannot("create", err)
	case id == "" || strings.EqualFold(id, tried) || (creates && a.Kind.Declared.Identity.Preexisting):
		a.Presence, a.ID = Missing, id
		return nil
	}
	if err := a.readUnnamed(ctx, id); err != nil {
		return a.cannot("observe", err)
	}
	if a.Presence == Present && a.generates() {
		a.Record.Tenure = record.Owned // Nothing else has a name that follows from this object's UID.
	}
	return nil
}

// readUnnamed is read for an ID that the spec gives, and the external name may not.
func (a *Assessment) readUnnamed(ctx context.Context, id string) error {
	if err := a.read(ctx, id); err != nil || a.Presence != Present || !a.namedByID() {
		return err
	}
	a.rename(a.Kind.ExternalName(a.ID))
	return nil
}

// looksUp reports whether the spec has what it takes to search Azure for the resource.
func (a *Assessment) looksUp() bool { return a.Kind.Declared.Identity.Lookup != nil && a.writes() }

// findObstacle reads the resource that has another ID than a create would give,
// and would be in its way.
func (a *Assessment) findObstacle(ctx context.Context) error {
	var id string
	if obstacle := a.recalled.Obstacle; obstacle.Generation == a.Object.GetGeneration() {
		id = obstacle.ID
	}
	// A create that is bound to be refused needs no search.
	if a.looksUp() && a.inputErr == nil && len(Validate(a.Kind, a.createArguments())) == 0 {
		var err error
		if id, err = a.Kind.Declared.Identity.Lookup.Find(a.lister(ctx), a.arguments); err != nil {
			a.Presence = Unknown
			return err
		}
	}
	if id == "" {
		return nil
	}
	predicted := a.ID
	err := a.readUnnamed(ctx, id)
	if a.Presence == Missing {
		a.ID = predicted
	}
	return err
}

func (a *Assessment) lister(ctx context.Context) declare.Lister {
	return func(path, apiVersion, filter string) ([]values.Block, error) {
		if err := a.checkID(path); err != nil {
			return nil, err
		}
		return a.connection.search(ctx, path, apiVersion, filter)
	}
}
