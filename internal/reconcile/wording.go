package reconcile

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// minScrubbed is the shortest secret that is looked for in every message.
// Shorter ones would be found in ordinary words.
const minScrubbed = 4

var (
	// untracedStatus finds Azure's answer in the errors of the clients that bypass the trace.
	untracedStatus = regexp.MustCompile(`(?:unexpected status |StatusCode=)(\d{3})`)
	noConnection   = regexp.MustCompile(`dial tcp|proxyconnect|connection re|HTTP response was nil|EOF|deadline exceeded|giving up after|Bad Gateway`)
	fieldName      = regexp.MustCompile("`[a-z][a-z0-9_.,]*`|\"[a-z][a-z0-9_.]*\"|\\b[a-z][a-z0-9.]*_[a-z0-9_.]*[a-z0-9]\\b")
	alreadyExists  = regexp.MustCompile(`(?s)(?:ID "([^"]+)" )?already exists.*imported`)
	listIndex      = regexp.MustCompile(`\.(\d+|[#%])(\.|$)`)
)

// explain words one of azurerm's errors, by Azure's own answer where the trace has it.
func (a *Assessment) explain(text string, t *trace.Trace) *failure.Error {
	if cause := t.Cause(text); cause != nil {
		return cause.Explain()
	}
	if id := a.obstacleIn(text); id != "" {
		return failure.New(failure.ResourceExists, "Azure already has %s, and this object did not create it. To adopt it, set %s to its ID", id, externalName)
	}
	// A reply that azurerm did not expect is the whole resource, in Azure's terms.
	summary, _, _ := strings.Cut(a.scrub(text), ` with response: {"id":`)
	e := failure.New(failure.ReconcileError, "%s", inManifestTerms(a.Kind, failure.Tidy(summary)))
	switch m := untracedStatus.FindStringSubmatch(text); {
	case strings.Contains(text, credentials.ErrSignIn.Error()):
		e.Reason = failure.CredentialsUnavailable
	case m != nil:
		status, _ := strconv.Atoi(m[1]) // It is three digits.
		if status == 0 || status >= http.StatusBadRequest {
			e.Reason = (&failure.Azure{Status: status}).Explain().Reason
		}
	case noConnection.MatchString(text):
		e.Reason = failure.AzureUnavailable
	}
	if step := failure.NextStep("", text); step != "" {
		e.Reason, e.Message = failure.AzureRefused, strings.TrimSuffix(e.Message, ".")+". "+step
	}
	return e
}

// obstacleIn returns the ID of the resource for which azurerm has refused a create, or "".
func (a *Assessment) obstacleIn(text string) string {
	if m := alreadyExists.FindStringSubmatch(text); m != nil {
		return cmp.Or(m[1], a.ID)
	}
	return ""
}

// inManifestTerms replaces azurerm's field names in a text with manifest paths.
func inManifestTerms(k *kind.Kind, text string) string {
	return fieldName.ReplaceAllStringFunc(text, func(match string) string {
		paths := strings.Split(strings.Trim(match, "`\""), ",")
		for i, path := range paths {
			if k.Fields.Find(withoutIndices(path)) == nil {
				path = onlyFieldNamed(k, path)
			}
			if path == "" || path == "id" {
				return match
			}
			paths[i] = k.ManifestPath(path)
		}
		return strings.Join(paths, ", ")
	})
}

func onlyFieldNamed(k *kind.Kind, name string) string {
	var paths []string
	for f := range k.Fields.All() {
		if f.Name == name && f.Argument && strings.Contains(name, "_") {
			paths = append(paths, f.Path)
		}
	}
	if len(paths) != 1 {
		return ""
	}
	return paths[0]
}

// withoutIndices turns one of the SDK's keys, such as rule.0.name, into a field's path.
func withoutIndices(key string) string {
	for listIndex.MatchString(key) {
		key = listIndex.ReplaceAllString(key, "$2")
	}
	return key
}

// cannot puts the action and the object in front of an error.
func (a *Assessment) cannot(verb string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s %s %q: %w", verb, a.Kind.Name, a.Object.GetName(), err)
}

// finished returns an error as it may leave the engine: without secrets, and
// with fields under the names that the user wrote.
func (a *Assessment) finished(err error) error {
	if err == nil {
		return nil
	}
	e := *failure.From(err)
	e.Message = a.AsWritten(a.scrub(err.Error()))
	return failure.From(&e)
}

// AsWritten names the fields in a text as the manifest does, where it has their
// former names.
func (a *Assessment) AsWritten(text string) string {
	for successor, former := range a.written {
		if !strings.Contains(text, former) {
			text = regexp.MustCompile(regexp.QuoteMeta(successor)+`\b`).ReplaceAllLiteralString(text, former)
		}
	}
	return text
}

func (a *Assessment) scrub(text string) string {
	var secrets []string
	for _, b := range []values.Block{a.arguments, a.Observed, a.Applied} {
		eachSensitive(a.Kind.Fields, b, "", func(_ string, v any) {
			if secret, ok := v.(string); ok && len(secret) >= minScrubbed {
				secrets = append(secrets, secret)
			}
		})
	}
	return redact(text, secrets...)
}

// redact removes secrets from a text, also where Go or JSON has quoted them.
func redact(text string, secrets ...string) string {
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range secrets {
		quoted, encoded := strconv.Quote(secret), values.Format(secret)
		for _, form := range []string{quoted[1 : len(quoted)-1], encoded[1 : len(encoded)-1], secret, strings.TrimSpace(secret)} {
			if form != "" {
				text = strings.ReplaceAll(text, form, "(sensitive)")
			}
		}
	}
	return text
}
