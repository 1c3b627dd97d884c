// Package failure is how a reconcile says what went wrong: a stable reason, a
// message for the user, and what to do about trying again.
package failure

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// A Reason is why the Synced condition is not true. Reasons are a stable API,
// and docs/troubleshooting.md explains each.
type Reason string

// The reasons.
const (
	InvalidSpec            Reason = "InvalidSpec"
	SecretUnavailable      Reason = "SecretUnavailable"
	ConfigMapUnavailable   Reason = "ConfigMapUnavailable"
	CredentialsUnavailable Reason = "CredentialsUnavailable"
	NotAllowed             Reason = "NotAllowed"
	DryRun                 Reason = "DryRun"
	ReferenceUnresolved    Reason = "ReferenceUnresolved"
	ReferenceChanged       Reason = "ReferenceChanged"
	ResourceBusy           Reason = "ResourceBusy"
	ResourceNotFound       Reason = "ResourceNotFound"
	ResourceExists         Reason = "ResourceExists"
	ResourceContested      Reason = "ResourceContested"
	ResourceSoftDeleted    Reason = "ResourceSoftDeleted"
	ResourceNotEmpty       Reason = "ResourceNotEmpty"
	DeletionUndecided      Reason = "DeletionUndecided"
	DeletionBlocked        Reason = "DeletionBlocked"
	DeletionProtected      Reason = "DeletionProtected"
	RemovalImpossible      Reason = "RemovalImpossible"
	SecretLost             Reason = "SecretLost"
	ReplacementRefused     Reason = "ReplacementRefused"
	UpdateIneffective      Reason = "UpdateIneffective"
	DriftRecurring         Reason = "DriftRecurring"
	CreateOutcomeUnknown   Reason = "CreateOutcomeUnknown"
	CreateIneffective      Reason = "CreateIneffective"
	ProvisioningFailed     Reason = "ProvisioningFailed"
	AzureRefused           Reason = "AzureRefused"
	AzureUnavailable       Reason = "AzureUnavailable"
	Throttled              Reason = "Throttled"
	Panicked               Reason = "Panicked"
	SetAside               Reason = "SetAside"
	PluginFailed           Reason = "PluginFailed"
	// ReconcileError is for any other failure.
	ReconcileError Reason = "ReconcileError"
)

// A Retry is when a failure is worth another try. A change of the object, or of
// a Secret or configuration that it uses, always is.
type Retry int

// The ways to retry.
const (
	// Backoff tries again after growing pauses.
	Backoff Retry = iota
	// Soon is Backoff with a low cap, for waits that cost Azure little.
	Soon
	// AtPoll only looks again at the usual interval.
	AtPoll
)

// Retry returns the way to retry a failure of this reason.
func (r Reason) Retry() Retry {
	switch r {
	case ReferenceUnresolved, SecretUnavailable, CredentialsUnavailable, DeletionBlocked:
		return Soon
	case InvalidSpec, ReplacementRefused, UpdateIneffective, DriftRecurring, CreateOutcomeUnknown,
		ResourceExists, ResourceContested, DeletionUndecided, DeletionProtected, RemovalImpossible, SecretLost, ReferenceChanged, SetAside, NotAllowed, DryRun:
		return AtPoll
	default:
		return Backoff
	}
}

// Stalls reports whether a failure of this reason lasts until someone acts.
func (r Reason) Stalls() bool {
	return r.Retry() == AtPoll || r == CreateIneffective || r == ResourceSoftDeleted || r == Panicked
}

// Waits reports whether the reason is no fault: something else has to finish first.
func (r Reason) Waits() bool { return r == ReferenceUnresolved || r == ResourceBusy }

// An Error is a failure as the user reads it.
type Error struct {
	Reason  Reason
	Message string
	// NotBefore, if set, is the earliest time to try again.
	NotBefore time.Time
	// Denied says that Azure answered 403, and Advice is the part of the message
	// that says what to do about its answer.
	Denied bool
	Advice string
}

// New returns an Error with a formatted message.
func New(reason Reason, format string, args ...any) *Error {
	return &Error{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// From returns err as an Error, with the reason of the first Error inside it.
func From(err error) *Error {
	if err == nil {
		return nil
	}
	out := Error{Reason: ReconcileError}
	if inner, ok := errors.AsType[*Error](err); ok {
		out = *inner
	}
	out.Message = oneLine(err.Error())
	return &out
}

// maxMessage bounds a message, in bytes, well under what a condition may hold.
const maxMessage = 4096

var lineBreaks = regexp.MustCompile(`\s*[\r\n]\s*`)

func oneLine(text string) string {
	text = lineBreaks.ReplaceAllString(strings.TrimSpace(text), "; ")
	if len(text) > maxMessage {
		text = strings.ToValidUTF8(text[:maxMessage], "") + "..."
	}
	return text
}

// Invalid gives an error the reason InvalidSpec, unless it is nil or has a reason.
func Invalid(err error) error {
	if _, hasReason := errors.AsType[*Error](err); hasReason || err == nil {
		return err
	}
	return New(InvalidSpec, "%v", err)
}
