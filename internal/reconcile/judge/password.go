package judge

import (
	"fmt"
	"slices"

	"github.com/providerazure/provider-azure/internal/reconcile/desire"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
)

// A Renewal is the object and its comparison as they would be if the Secret held a new password.
type Renewal struct {
	// Done says that the Secret holds the one for this request already. The rest is then zero.
	Done       bool
	Subject    locate.Subject
	Comparison desire.Comparison
}

// renewPassword answers a request for a new password. It is for a resource that is in order, so a
// password is replaced only once Azure has it, and each request waits for the one before. When the
// new one is in its Secret, it is sent like any that a user has put there, through failures and kills.
func renewPassword(c Case, inOrder Verdict) (Verdict, error) {
	const verb = "rotate the password of"
	request := desire.PasswordRequest(c.Object)
	if request == "" || request == inOrder.Record.PasswordRequest {
		return inOrder, nil
	}
	switch err := desire.RefusesRotation(c.Kind, c.Object, c.Policy); {
	case err != nil:
		return inOrder, c.Cannot(verb, desire.RotationRefused(err))
	case c.Seen.Provisioning.Phase.Busy():
		return inOrder.waitingFor(c.Seen.Provisioning), nil
	case c.Renewal == nil:
		return inOrder.asking(AskRenewal, verb), nil
	case c.Renewal.Done:
		inOrder.Record.PasswordRequest = request
		return inOrder, nil
	}

	c.Subject, c.Comparison = c.Renewal.Subject, &c.Renewal.Comparison
	renewed, err := enforce(c)
	if err != nil {
		return inOrder, err
	}
	argument := c.Kind.Declared.Password.Argument
	change, isChange := renewed.Work.(Change)
	if !isChange || !slices.ContainsFunc(renewed.Changes, func(c diff.Change) bool { return c.Field.Path == argument }) {
		return inOrder, c.Cannot(verb, desire.RotationRefused(fmt.Errorf("no update would send %s, as when changes to it are ignored", c.Kind.ManifestPath(argument))))
	}
	// The verdict's own record is stored even if the work never begins, so only the work's has the request.
	change.InOrder.PasswordRequest = request
	inOrder.Action, inOrder.Work, inOrder.Changes = Update, change, renewed.Changes
	return inOrder, nil
}
