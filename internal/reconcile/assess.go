package reconcile

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// readTimeout bounds an assessment, its waits for the request budget included.
const readTimeout = 5 * time.Minute

// A Request is an object to assess. The engine does not modify it.
type Request struct {
	Kind *kind.Kind
	// Object has its references resolved.
	Object  managed.Object
	Policy  managed.Policy
	Secrets kind.SecretReader
	// Poll is the object's poll interval, which paces repairs.
	Poll time.Duration
	// Applied is the result of an operation that the status does not show yet.
	Applied values.Block
	// Fetched holds replies that were just got, and need not be asked for again.
	Fetched trace.Fetched
}

// An Action is what a resource needs next.
type Action string

// The actions. Apply carries out the last three.
const (
	// None is for a resource that is in order, or about which nothing can be done.
	None Action = ""
	// Wait is for a resource that Azure is still working on.
	Wait Action = "wait"
	// Release is for a deleted object that leaves nothing to delete.
	Release Action = "release"
	Create  Action = "create"
	Update  Action = "update"
	Delete  Action = "delete"
)

// Presence is what a read showed.
type Presence int

// The results of a read.
const (
	// Unknown is for a read that failed, can't be trusted or was not made.
	Unknown Presence = iota
	Missing
	Present
)

// An Assessment is what was found of an object's resource, and what it needs.
type Assessment struct {
	Request

	Action Action
	// Note says what a Wait is for, what a Release leaves behind, or what an
	// Update does that changes no field.
	Note     string
	Presence Presence
	// ID is azurerm's, or "" while it is not known.
	ID, ExternalName string
	// Observed holds the resource's values, secrets too, and Status those for
	// status.atProvider. Both are nil unless the whole resource was read.
	Observed values.Block
	Status   map[string]any
	// Changes are the fields that a create sets, or that differ from Azure's.
	Changes []diff.Change
	// Removed and Ignored explain fields that the spec has dropped, and fields
	// that it sets to no effect.
	Removed, Ignored []string
	// Adoption announces that the object takes over a resource that it did not create.
	Adoption string
	// Recovers says that a Create brings a soft-deleted resource back.
	Recovers bool
	// Orphans says that a Release may leave a resource that nobody knows of.
	Orphans bool
	// Repointed says that the object has left its former resource for another.
	Repointed bool
	// LateInit holds values to add to spec.forProvider.
	LateInit map[string]any
	// NewPassword must be stored in its Secret before a Create is applied.
	NewPassword *Password
	// Record is to be stored with ExternalName, unless Presence is Unknown.
	Record record.Record
	// Reads are the requests whose replies the assessment follows from, or nil.
	Reads trace.Reads

	connection *Connection
	inputs
	// recalled is what the object remembered before anything was read.
	recalled ownership.Memory
	settings ownership.Settings
	// matches says that the resource was compared, and has all that the spec sets.
	matches bool
	// outranked says that another object has the better claim to the resource.
	outranked bool
	// known is status.atProvider, if that is about this resource.
	known values.Block
	reading
	// What Apply needs: the diff, or else a representation to send back.
	plan      *terraform.InstanceDiff
	resubmit  bool
	overwrite bool
	// rotationStep goes before the plan, or takes its place if there is none.
	rotationStep rotationStep
	// inOrder is the record for when the operation has succeeded.
	inOrder       record.Record
	differences   []record.Difference
	secretDigests map[string]string
}

// Assess reads an object's resource and works out what it needs. It writes
// nothing. With an error, the Action is None and the rest holds what was learnt.
func (c *Connection) Assess(ctx context.Context, r Request) (*Assessment, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	a := &Assessment{Request: r, connection: c}
	err := a.finished(a.assess(ctx))
	if err != nil {
		a.Action = None
	}
	a.Fetched, a.Secrets = nil, nil
	return a, err
}

// Connection returns the one that made the assessment.
func (a *Assessment) Connection() *Connection { return a.connection }

// Ambient returns the parts of IDs that the assessment's identity gave.
func (a *Assessment) Ambient() kind.Ambient { return a.connection.ambient }

func (a *Assessment) assess(ctx context.Context) (err error) {
	defer recoverInto(ctx, &err)
	if err := a.recall(); err != nil {
		return a.cannot("observe", err)
	}
	a.decode(ctx)
	a.followRename()
	if meta.WasDeleted(a.Object) {
		return a.cannot("delete", a.assessDeleted(ctx))
	}
	if err := a.find(ctx); err != nil {
		return err
	}
	if a.Presence == Missing {
		return a.assessMissing(ctx)
	}
	return a.assessPresent(ctx)
}

// writes reports whether the policies let the spec reach Azure.
func (a *Assessment) writes() bool { return managed.Writes(a.Policy) }

// wasInOrder reports whether Azure is known to have had the spec at some time.
func (a *Assessment) wasInOrder() bool { return len(a.Record.Set) > 0 }

func (a *Assessment) wait(note string) error {
	a.Action, a.Note = Wait, note
	return nil
}
