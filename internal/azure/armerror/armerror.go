// Package armerror reads and words the failures in the replies of Resource Manager,
// vaults and Graph, which have the same form.
package armerror

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/providerazure/provider-azure/internal/model/failure"
)

// An Error is a request that Azure refused, failed or did not answer.
type Error struct {
	// Status is 0 if there was no reply, and 200 for a failed long operation.
	Status                   int
	Code, Message, RequestID string
	// Host is the one that gave no reply.
	Host string
	// RetryAt is when Azure said to come back, if it did.
	RetryAt time.Time
}

type detail struct {
	Code, Message string
	Details       []detail
}

// FromReply returns the failure in a reply, or nil.
func FromReply(status int, header http.Header, body []byte) *Error {
	return from(status, header, body, func(r reply) string { return r.Status })
}

// FromOperation is FromReply for a long operation's link. Some of those tell of a
// failure in provisioningState, which in any other reply describes a resource.
func FromOperation(status int, header http.Header, body []byte) *Error {
	return from(status, header, body, func(r reply) string {
		return cmp.Or(r.Status, r.ProvisioningState, r.Properties.ProvisioningState)
	})
}

type reply struct {
	detail
	Status, ProvisioningState string
	Error                     detail
	Properties                struct {
		ProvisioningState string
		Error             detail
	}
}

// tellsOfFailure reports whether JSON has a state in which an operation ends badly, in any letter case.
func tellsOfFailure(text []byte) bool {
	text = bytes.ToLower(text)
	return bytes.Contains(text, []byte(`"failed"`)) || bytes.Contains(text, []byte(`"canceled"`)) || bytes.Contains(text, []byte(`"cancelled"`))
}

func from(status int, header http.Header, body []byte, stateOf func(reply) string) *Error {
	if status < http.StatusBadRequest && !tellsOfFailure(body) {
		return nil
	}
	var r reply
	_ = json.Unmarshal(body, &r) // Gateways answer in HTML, and the status still tells.
	state := stateOf(r)
	if status < http.StatusBadRequest && !tellsOfFailure([]byte(`"`+state+`"`)) {
		return nil
	}
	var cause detail
	for _, d := range []detail{r.Error, r.detail, r.Properties.Error} {
		if cause.Code == "" && cause.Message == "" {
			cause = d
		}
	}
	return &Error{
		Status:    status,
		Code:      cmp.Or(cause.Code, state, strings.ReplaceAll(http.StatusText(status), " ", "")),
		Message:   cause.text(),
		RequestID: cmp.Or(header.Get("x-ms-request-id"), header.Get("x-ms-correlation-request-id"), header.Get("request-id")),
	}
}

func (d detail) text() string {
	text := d.Message
	for _, inner := range d.Details {
		if more := inner.text(); !strings.Contains(text, more) {
			text += fmt.Sprintf(" [%s: %s]", inner.Code, more)
		}
	}
	return strings.TrimSpace(text)
}

func (a *Error) Error() string {
	var text string
	switch {
	case a.Status == 0 && a.Host != "":
		return "no reply from Azure at " + a.Host + ": " + a.Message
	case a.Status == 0:
		return "no reply from Azure: " + a.Message
	case a.Status < http.StatusBadRequest:
		text = "the operation ended with " + a.Code
	default:
		text = fmt.Sprintf("%d %s", a.Status, a.Code)
	}
	if a.Message != "" {
		text += ": " + a.Message
	}
	if a.RequestID != "" {
		text += " (request " + a.RequestID + ")"
	}
	return text
}

// Transient reports whether the same request may well succeed later.
func (a *Error) Transient() bool {
	return a.Status == 0 || a.Status == http.StatusRequestTimeout || a.Status == http.StatusTooManyRequests || a.Status >= http.StatusInternalServerError
}

// Explain returns the failure as the user reads it, with a next step if one is known.
func (a *Error) Explain() *failure.Error {
	e := &failure.Error{Reason: failure.AzureRefused, Message: a.Error(), NotBefore: a.RetryAt, Denied: a.Status == http.StatusForbidden}
	switch {
	case a.busy():
		e.Reason = failure.ResourceBusy
	case a.Status == http.StatusTooManyRequests:
		e.Reason = failure.Throttled
	case a.Transient():
		e.Reason = failure.AzureUnavailable
	}
	if e.Advice = NextStep(a.Code, a.Message); e.Advice != "" {
		e.Message += ". " + e.Advice
	}
	return e
}

var (
	deniedAction = regexp.MustCompile(`perform action(?:\(s\))? '([^']+)'`)
	namespace    = regexp.MustCompile(`namespace '([^']+)'`)
	softDeleted  = regexp.MustCompile(`(?i)soft[- ]?delete(d| state)\b|deleted but recoverable|in deleted state`)
)

// NextStep says how to get out of a known trap, or returns "".
func NextStep(code, message string) string {
	quoted := func(pattern *regexp.Regexp, otherwise string) string {
		if m := pattern.FindStringSubmatch(message); m != nil {
			return m[1]
		}
		return otherwise
	}
	switch {
	case code == "LinkedAuthorizationFailed" && strings.Contains(message, "is not authorized to access linked subscription"):
		return "That subscription is in another tenant: add the tenant to the ProviderConfig's spec.auxiliaryTenantIDs."
	case code == "AuthorizationFailed" || code == "LinkedAuthorizationFailed":
		return fmt.Sprintf("Grant the ProviderConfig's identity a role with the permission %s; a new grant can take minutes to apply.", quoted(deniedAction, "that this needs"))
	case code == "Authorization_RequestDenied":
		return "Grant the ProviderConfig's identity the Microsoft Graph permission that azuread's page for the resource lists, with an administrator's consent; a new grant can take minutes to apply."
	case code == "ScopeLocked":
		return "Remove the management lock on that scope, or wait until its owner does."
	case code == "MissingSubscriptionRegistration":
		return fmt.Sprintf("Register the resource provider %s in the subscription: with a ResourceProviderRegistration, or in the ProviderConfig's spec.features.resourceProviders.register.", quoted(namespace, "that it names"))
	case strings.Contains(message, "prevent_volume_destruction"):
		return "To delete the volume with its snapshots, set spec.features.netApp.preventVolumeDestruction to false in the ProviderConfig."
	case strings.Contains(message, "DeleteBackupsOnBackupVaultDestroy"):
		return "Delete the backups, or set spec.features.netApp.deleteBackupsOnBackupVaultDestroy in the ProviderConfig."
	case softDeleted.MatchString(message) && (code != "" || strings.Contains(message, "exist")):
		return softDeletedStep
	}
	return ""
}

// softDeletedStep is the way out when a soft-deleted resource holds the name.
const softDeletedStep = "A soft-deleted resource holds this name: recover or purge it in Azure, or use another name. " +
	"The ProviderConfig's spec.features can purge such resources on deletion."
