package reconcile

import (
	"context"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/record"
)

func (a *Assessment) assessPresent(ctx context.Context) error {
	a.Record.Late, a.Record.Obstacle = a.late(), record.Obstacle{}
	if a.Record.Tenure == record.Seen && a.writes() {
		if err := a.refuseOtherSort(ctx); err != nil {
			return a.cannot("create", err)
		}
	}
	finishing := a.Record.Creating && a.Policy.ShouldCreate()
	switch {
	case a.busy() && (a.Record.Creating || a.Record.Updating || a.readErr != nil || a.provisioningIs("Deleting")):
		return a.waitForAzure()
	case a.failed() && finishing:
		a.overwrite = true
		return a.cannot("create", a.planCreate(ctx))
	case a.readErr != nil:
		return a.cannot("observe", a.readErr)
	case finishing || a.Policy.ShouldUpdate():
		if err := a.enforce(ctx); err != nil || a.Action != None {
			return err
		}
	default:
		if err := a.watchOver(ctx); err != nil {
			return err
		}
	}
	if a.failed() {
		return a.assessFailed()
	}
	a.lateInit()
	if _, wanted := a.Object.ConnectionSecret(); wanted && a.keysErr != nil {
		return a.cannot("read the connection details of", a.keysErr)
	}
	return nil
}

// watchOver is for an object that may not update. It compares only to earn a tenure.
func (a *Assessment) watchOver(ctx context.Context) error {
	compared := a.Observed
	if a.writes() {
		compared = a.withholdSecrets(false)
	}
	if tenure := a.Record.Tenure; a.writes() && (tenure == record.Seen || (tenure == record.Matched && a.named())) {
		if _, err := a.compare(ctx, compared); err != nil && a.Refused() {
			return a.cannot("create", err)
		}
	}
	err := a.adopt()
	if a.Changes = nil; !a.failed() {
		a.Record.Creating, a.Record.Updating = false, false
	}
	return err
}

func (a *Assessment) waitForAzure() error {
	return a.wait("Azure reports the provisioning state " + a.provisioning)
}

// assessFailed is for a resource that has the spec's values, in a failed state.
func (a *Assessment) assessFailed() error {
	if a.Record.Updating && a.Kind.Declared.Resubmit && a.Policy.ShouldUpdate() {
		a.Action, a.resubmit = Update, true
		return nil
	}
	return failure.New(failure.ProvisioningFailed, "Azure reports the provisioning state %s for %s %q. Its activity log has the cause; an edit of the spec makes Azure try again",
		a.provisioning, a.Kind.Name, a.Object.GetName())
}
