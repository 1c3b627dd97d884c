// Package judge decides what is to be done about a resource, and what to say. It
// makes no request: where it lacks evidence, its verdict is a question.
package judge

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/reconcile/desire"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
)

// A Case is an object, and all that has been learnt of its resource.
type Case struct {
	locate.Subject
	Seen locate.Sighting
	// Poll is the object's poll interval, which paces repairs.
	Poll time.Duration
	// Features are the configuration's.
	Features providerconfig.Features
	// Changed is the failure of a reference that no longer leads to the spec's value, or nil.
	Changed error
	Evidence
}

// Evidence holds the answers to the questions so far. Each is nil until it is asked for.
type Evidence struct {
	// Objection says why the resource is of another sort than its kind, or is empty.
	Objection  *string
	Comparison *desire.Comparison
	// Creation is that of the resource, or of the one that is to replace it.
	Creation *Creation
	Contents *[]driver.Content
	// Pools has the state of each pool that was asked for, by its ID.
	Pools map[string]PoolState
	// Parent is the title of an object whose spec has the resource inline, or is empty.
	Parent *string
	// Power is the state of the machine that an update may stop.
	Power *driver.Provisioning
	// Renewal is the update that would answer a request for a new password.
	Renewal *Renewal
}

// A Topic is a sort of Evidence.
type Topic int

// The topics.
const (
	// Decided is that of a verdict that asks nothing.
	Decided Topic = iota
	AskObjection
	AskComparison
	AskCreation
	AskSuccessor
	AskContents
	AskPool
	AskParent
	AskPower
	AskRenewal
)

// A Question asks for evidence. It is to be answered with the verdict's record.
type Question struct {
	Topic Topic
	// ID is that of the pool for AskPool, and of the machine for AskPower.
	ID string
	// Verb is what can't be done if the answer can't be got.
	Verb string
}

// An Action is what a resource needs next.
type Action string

// The actions. The last three come with Work.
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

// A Verdict is what a resource needs, and what its object is to remember and say.
type Verdict struct {
	Ask    Question
	Action Action
	Work   Work
	// Presence is Unknown for a read that proves nothing yet.
	Presence locate.Presence
	// ID is the resource's, or "" while it is not known.
	ID string
	// Record is to be stored, unless Presence is Unknown.
	Record record.Record
	// Changes are the fields that a create sets, or that differ from Azure's.
	Changes []diff.Change
	// LateInit holds values to add to spec.forProvider.
	LateInit map[string]any
	Remarks
}

// Remarks are what a verdict has to say besides a failure.
type Remarks struct {
	// Note says what a Wait is for, what a Release leaves behind, what an Update
	// does that changes no field, or why a Delete replaces the resource.
	Note string
	// Removed and Ignored explain fields that the spec has dropped, and fields
	// that it sets to no effect.
	Removed, Ignored []string
	// Adoption announces that the object takes over a resource that it did not create.
	Adoption string
	// Vanished warns that something else has deleted the resource.
	Vanished string
	// Recovers says that a Create brings a soft-deleted resource back.
	Recovers bool
	// Orphans says that a Release may leave a resource that nobody knows of.
	Orphans bool
	// Rotating says that a rotation is under way, so a missing resource is not lost.
	Rotating bool
}

// Judge returns the verdict on a resource that was looked for without an error.
// With an error there is no action, and the verdict holds what was learnt.
func Judge(c Case) (Verdict, error) {
	switch {
	case meta.WasDeleted(c.Object):
		v, err := deleted(c)
		return v, c.Cannot("delete", err)
	case c.Seen.Presence == locate.Missing:
		return missing(c)
	}
	return present(c)
}

// Open returns the verdict that does nothing, and keeps what the case has learnt.
func Open(c Case) Verdict {
	if desire.IsNewToResource(c.Subject) {
		c.Record.PasswordRequest = desire.PasswordRequest(c.Object)
	}
	return Verdict{Presence: c.Seen.Presence, ID: c.Seen.ID, Record: c.Record, Remarks: Remarks{Ignored: c.Spec.Ignored}}
}

// isFinal reports whether a step has left nothing for later ones to decide.
func (v Verdict) isFinal() bool { return v.Action != None || v.Ask.Topic != Decided }

func (v Verdict) asking(topic Topic, verb string) Verdict {
	v.Ask = Question{Topic: topic, Verb: verb}
	return v
}

func (v Verdict) waiting(note string) Verdict {
	v.Action, v.Note = Wait, note
	return v
}

func (v Verdict) waitingFor(p driver.Provisioning) Verdict {
	return v.waiting("Azure reports " + p.String())
}

// maxListed bounds the resources or fields that a message names.
const maxListed = 20

func listed(items []string, separator string) string {
	if len(items) > maxListed {
		items = append(slices.Clone(items[:maxListed]), fmt.Sprintf("and %d more", len(items)-maxListed))
	}
	return strings.Join(items, separator)
}
