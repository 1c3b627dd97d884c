package reconcile

import (
	"fmt"
	"strings"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/reconcile/judge"
)

// A Withheld is the work that a dry run has left undone.
type Withheld string

// The sorts of work. They are reasons of a condition, and so a stable API.
const (
	NoChange     Withheld = "NoChange"
	WouldCreate  Withheld = "WouldCreate"
	WouldUpdate  Withheld = "WouldUpdate"
	WouldReplace Withheld = "WouldReplace"
	WouldDelete  Withheld = "WouldDelete"
)

// maxWithheld bounds the changes that a dry run words.
const maxWithheld = 20

// Withhold takes back the assessment's work, and the tenure that would have come with it.
// Its failure says what the work was, and because of which setting it is not done.
func (a *Assessment) Withhold(setting string) (Withheld, error) {
	if a.Work == nil {
		return NoChange, nil
	}
	sort, work := a.describeWork()
	if a.Adoption != "" {
		a.Record = a.Case.Record
	}
	a.Action, a.Work, a.Adoption, a.Recovers, a.NewPassword = judge.None, nil, "", false, nil
	return sort, a.finished(failure.New(failure.DryRun, "nothing is written to Azure, as %s. Otherwise the object would %s", setting, work))
}

func (a *Assessment) describeWork() (Withheld, string) {
	id := a.ID
	if id == "" {
		id = "its resource"
	}
	switch {
	case a.Replaces():
		return WouldReplace, fmt.Sprintf("delete %s with all that it holds, and create it anew: %s", id, a.describeChanges())
	case a.Action == judge.Delete:
		return WouldDelete, fmt.Sprintf("delete %s. To leave that in Azure and let the object go, set the annotation %s to %s", id, managed.OnDelete, providerconfig.OnDeleteKeep)
	case a.Action == judge.Create && a.Recovers:
		return WouldCreate, "recover the soft-deleted " + id
	case a.Action == judge.Create:
		return WouldCreate, "create " + id
	}
	verb := "update"
	if change, _ := a.Work.(judge.Change); a.Adoption != "" {
		verb = "adopt and update"
	} else if change.Rotation.Pool != "" {
		verb = "rebuild a node pool of"
	} else if change.Restart != "" {
		verb = "stop a machine to update"
	}
	return WouldUpdate, fmt.Sprintf("%s %s: %s", verb, id, a.describeChanges())
}

func (a *Assessment) describeChanges() string {
	var changes []string
	for _, c := range a.Changes[:min(len(a.Changes), maxWithheld)] {
		changes = append(changes, c.String())
	}
	switch more := len(a.Changes) - maxWithheld; {
	case more > 0:
		changes = append(changes, fmt.Sprintf("and %d more", more))
	case changes == nil && a.Note != "":
		return a.Note
	case changes == nil:
		return "its last update has failed, and is to be sent again"
	}
	return strings.Join(changes, "; ")
}
