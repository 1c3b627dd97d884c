package judge

import (
	"cmp"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/desire"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
)

// A Creation is a create that a driver has planned.
type Creation struct {
	ID      string
	Changes []diff.Change
	Write   driver.Write
	// Remnant is the name that it gives to the kind's declared Remnant, or "".
	Remnant string
	// SoftDeleted is a deleted resource that holds the name. There is no plan unless it may be recovered.
	SoftDeleted driver.SoftDeleted
	// Taken says that another resource has the ID of a successor.
	Taken bool
}

func missing(c Case) (Verdict, error) {
	v, err := rotate(c, Open(c), "update")
	if err != nil || v.isFinal() {
		return v, c.Cannot("update", err)
	}
	vain := vainCreates(c)
	switch c.Record = v.Record; {
	case vain > 0 && c.Now.Before(nextCreate(c, vain)):
		v.Presence = locate.Unknown
		return v, c.Cannot("create", leftNothing(c, vain))
	case locate.NotVisibleYet(c.Subject):
		v.Presence = locate.Unknown
		return v.waiting("Azure has created the resource, but does not show it yet"), nil
	case outcomeUnknown(c) && c.Policy.ShouldCreate():
		v.Presence = locate.Unknown
		return v, c.Cannot("create", askForOutcome(c))
	case mayYetBeFound(c):
		v.Presence = locate.Unknown
		return v.waiting("Azure may not show yet what an earlier create has made"), nil
	case hasRun(c):
		v.Presence = locate.Unknown
		return v, c.Cannot("create", failure.New(failure.ResourceNotFound,
			"Azure no longer has its record of the run %s, and making that anew would repeat the run. To repeat it, delete the object and create it again", c.Recalled.ID))
	case !createInFlight(c) && !mayBeHidden(c):
		// Whatever comes to have this ID is not what the object had.
		c.Subject = locate.Forget(c.Subject, c.Record.ID)
	}
	switch {
	case !c.Policy.ShouldCreate():
		v, err = Open(c), c.Cannot("observe", failure.New(failure.ResourceNotFound,
			"Azure has no resource %s, and spec.managementPolicies does not allow creating it", cmp.Or(c.Seen.ID, "like this")))
	case c.Changed != nil:
		v = Open(c).waiting("The references are resolved again, as the resource is to be made anew")
	default:
		v, err = create(c)
	}
	v.Vanished = vanishedNote(c)
	return v, err
}

// mayBeHidden reports whether the object's resource may only seem missing, for a right that was lost.
func mayBeHidden(c Case) bool {
	return c.Seen.Denied && locate.HeldID(c.Subject) != "" && !c.Record.Creating
}

// createInFlight reports whether a create that has not ended well may yet show its resource.
func createInFlight(c Case) bool {
	return c.Record.Creating && c.Now.Sub(meta.GetExternalCreatePending(c.Object)) < locate.CreateGrace
}

// mayYetBeFound reports whether only a lag may keep a lookup from showing what a create has made.
func mayYetBeFound(c Case) bool {
	since := min(c.Now.Sub(meta.GetExternalCreatePending(c.Object)), c.Now.Sub(meta.GetExternalCreateFailed(c.Object)))
	return c.Record.Creating && c.Record.ID == "" && c.Kind.Declared.Identity.Lookup != nil && since < c.Kind.Family.Lag
}

// outcomeUnknown reports whether a create may have made a resource that can't be found.
func outcomeUnknown(c Case) bool {
	// A create of ours records a generated ID. Another provider's has picked one at random.
	unpredictable := c.Seen.ID == "" || locate.Generates(c.Subject)
	identity := c.Kind.Declared.Identity
	return c.Record.Creating && c.Record.ID == "" && unpredictable && identity.Lookup == nil && !identity.Preexisting &&
		!meta.GetExternalCreatePending(c.Object).IsZero()
}

// askForOutcome is the failure of an object whose user must tell what its create has made.
func askForOutcome(c Case) error {
	var clue string
	if c.Kind.Declared.Identity.Clue != "" {
		clue = fmt.Sprintf(" It began at %s. Look for %s.", meta.GetExternalCreatePending(c.Object).UTC().Format(time.RFC3339), c.Kind.Clue(c.Spec.Arguments))
	}
	return failure.New(failure.CreateOutcomeUnknown, "an earlier create was interrupted, and the ID that it was given is not known.%s "+
		"If the resource exists in Azure, set %s to its ID. If not, remove the annotation %s", clue, kind.ExternalName, meta.AnnotationKeyExternalCreatePending)
}

func create(c Case) (Verdict, error) {
	v := Open(c)
	if c.Creation == nil {
		return v.asking(AskCreation, "create"), nil
	}
	deleted := c.Creation.SoftDeleted
	switch v.ID, v.Changes, v.Recovers = c.Creation.ID, c.Creation.Changes, deleted.On; {
	case deleted.Exists && c.Record.Replacement.ID != "":
		return v, c.Cannot("create", failure.New(failure.ResourceSoftDeleted, "the resource that was deleted to be replaced is soft-deleted, and holds the name. "+
			"To go on, purge it in Azure, or use another name. To go back, recover it in Azure, and restore the spec"))
	case deleted.Blocks():
		recovery := "recover it in Azure"
		if deleted.Feature != "" {
			recovery += ", or set " + values.Join("spec.features", deleted.Feature) + " in the ProviderConfig"
		}
		return v, c.Cannot("create", failure.New(failure.ResourceSoftDeleted, "a soft-deleted one holds the name. To start anew, use another name, or purge the deleted one in Azure. "+
			"To get it back as it was, %s", recovery))
	}
	v.Action, v.Work = Create, Change{Write: c.Creation.Write, InOrder: record.Record{
		Name: c.Record.Name, Filled: c.Record.Filled, ID: v.ID, Tenant: c.Ambient.Tenant, Tenure: record.Owned, Late: c.Late, LateDone: c.Record.LateDone,
		Set: desire.Intent(c.Subject, c.Seen.Observed()).UserPaths(), Secrets: c.Digests, Salt: c.Record.Salt,
		Vain: vainSoFar(c), Asked: asked(c), Sent: desire.Sent(c.Subject), PasswordRequest: v.Record.PasswordRequest,
	}}
	return v, nil
}
