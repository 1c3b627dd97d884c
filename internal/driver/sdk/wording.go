package sdk

import (
	"cmp"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/providerazure/provider-azure/internal/azure/armerror"
	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/driver/tf"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

var (
	// untracedStatus finds Azure's answer in the errors of the clients that bypass the trace.
	untracedStatus = regexp.MustCompile(`(?:unexpected status |StatusCode=)(\d{3})`)
	noConnection   = regexp.MustCompile(`dial tcp|proxyconnect|connection re|HTTP response was nil|EOF|deadline exceeded|giving up after|Bad Gateway`)
	alreadyExists  = regexp.MustCompile(`(?s)(?:ID "([^"]+)" )?already exists.*imported`)
)

func hasUntracedStatus(err error, status int) bool {
	m := untracedStatus.FindStringSubmatch(err.Error())
	return m != nil && m[1] == strconv.Itoa(status)
}

// explain words one of azurerm's errors, by Azure's own answer where the trace has it.
func (c call) explain(text string) *failure.Error {
	if cause := c.trace.Cause(text); cause != nil {
		return cause.Explain()
	}
	if id := c.obstacleIn(text); id != "" {
		return failure.New(failure.ResourceExists, "Azure already has %s, and this object did not create it. To adopt it, set %s to its ID", id, kind.ExternalName)
	}
	e := failure.New(failure.ReconcileError, "%s", tf.InManifestTerms(c.kind.Kind, tf.Tidy(c.kind.Fields.Scrub(text, c.target.Arguments, c.prior))))
	switch m := untracedStatus.FindStringSubmatch(text); {
	case strings.Contains(text, credentials.ErrSignIn.Error()):
		e.Reason = failure.CredentialsUnavailable
	case m != nil:
		status, _ := strconv.Atoi(m[1]) // It is three digits.
		if status == 0 || status >= http.StatusBadRequest {
			answer := (&armerror.Error{Status: status}).Explain()
			e.Reason, e.Denied = answer.Reason, answer.Denied
		}
	case noConnection.MatchString(text):
		e.Reason = failure.AzureUnavailable
	}
	if step := armerror.NextStep("", text); step != "" {
		e.Reason, e.Message = failure.AzureRefused, strings.TrimSuffix(e.Message, ".")+". "+step
	}
	return e
}

// obstacleIn returns the ID of the resource for which azurerm has refused a create, or "".
func (c call) obstacleIn(text string) string {
	if m := alreadyExists.FindStringSubmatch(text); m != nil {
		return cmp.Or(m[1], c.target.ID)
	}
	return ""
}
