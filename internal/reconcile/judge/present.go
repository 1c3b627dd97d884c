package judge

import (
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/desire"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
)

func present(c Case) (v Verdict, err error) {
	if justReplaced(c) {
		v = Open(c)
		v.Presence = locate.Unknown
		return v.waiting("Azure still shows the resource that was deleted to be replaced"), nil
	}
	c.Record.Late, c.Record.Obstacle, c.Record.Vain = c.Late, record.Obstacle{}, record.Vain{}
	if c.Record.Tenure == record.Seen && c.Writes() {
		if v, err := vetSort(c); err != nil || v.isFinal() {
			return v, c.Cannot("create", err)
		}
	}
	phase, finishing := c.Seen.Provisioning.Phase, c.Record.Creating && c.Policy.ShouldCreate()
	whole := c.Seen.Observed() != nil
	switch {
	case phase.Busy() && (c.Record.Creating || c.Record.Updating || !whole || phase == driver.Deleting):
		return Open(c).waitingFor(c.Seen.Provisioning), nil
	case phase == driver.Failed && finishing:
		return create(c)
	case finishing && unverifiable(c):
		return Open(c), c.Cannot("create", failure.New(failure.CreateOutcomeUnknown,
			"it exists, but its create failed or was interrupted, and Azure does not tell whether %s was carried out. "+
				"Check that in Azure, do it there if need be, and remove the field. Or delete the object and create it again", c.Kind.ManifestPath(c.Kind.Declared.Unverifiable)))
	case !whole:
		return Open(c), c.Cannot("observe", c.Seen.Incomplete)
	case c.IsStranger() && asksForParent(c):
		return Open(c).asking(AskParent, "create"), nil
	case finishing || c.Policy.ShouldUpdate():
		v, err = enforce(c)
		v, err = keepRunning(c, v, err)
	default:
		v, err = watchOver(c)
	}
	if err != nil || v.isFinal() {
		return v, err
	}
	switch c.Record = v.Record; {
	case phase == driver.Failed:
		return failed(c, v)
	case phase.Busy() && phase != driver.Changing:
		return v.waitingFor(c.Seen.Provisioning), nil
	}
	v.LateInit, v.Record = desire.LateInit(c.Subject, c.Seen.Observed())
	if _, wanted := c.Object.ConnectionSecret(); wanted && c.Seen.SecretsRefused != nil {
		return v, c.Cannot("read the connection details of", c.Seen.SecretsRefused)
	}
	if c.Changed != nil {
		return v, c.Changed
	}
	return renewPassword(c, v)
}

// unverifiable reports whether the spec asks a create for a step that leaves no sign in Azure.
func unverifiable(c Case) bool {
	path := c.Kind.Declared.Unverifiable
	return path != "" && !values.IsZero(values.Get(c.Spec.Arguments, path))
}

// watchOver is for an object that may not update. It compares only to earn a tenure.
func watchOver(c Case) (Verdict, error) {
	if c.Writes() {
		c.Record.Unsent = desire.Unsent(c.Subject, c.Seen.Observed(), false)
	}
	switch tenure := c.Record.Tenure; {
	case !c.Writes() || tenure == record.Owned || (tenure == record.Matched && !c.Record.Named()):
	case c.Comparison == nil:
		return Open(c).asking(AskComparison, "create"), nil
	case c.Comparison.Err != nil && c.IsStranger():
		return Open(c), c.Cannot("create", c.Comparison.Err)
	}
	v, err := adopt(c)
	if v.Changes, v.Record.Stopped = nil, ""; c.Seen.Provisioning.Phase != driver.Failed {
		v.Record.Creating, v.Record.Updating, v.Record.Replacement = false, false, record.Replacement{}
	}
	return v, err
}

// failed is for a resource that has the spec's values, in a failed state.
func failed(c Case, v Verdict) (Verdict, error) {
	if c.Record.Updating && c.Kind.Declared.Resubmit && c.Policy.ShouldUpdate() && c.Seen.Resubmit != nil {
		v.Action, v.Work = Update, Resubmission{Write: c.Seen.Resubmit}
		return v, nil
	}
	return v, failure.New(failure.ProvisioningFailed, "Azure reports %s for %s %q. Its activity log has the cause; an edit of the spec makes Azure try again",
		c.Seen.Provisioning, c.Kind.Name, c.Object.GetName())
}
