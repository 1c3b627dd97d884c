package plugin

import (
	"regexp"

	"github.com/providerazure/provider-azure/internal/driver/tf"
	"github.com/providerazure/provider-azure/internal/model/failure"
)

var (
	// unanswered matches the errors of a request that got no answer, or none that tells what became of it.
	unanswered = regexp.MustCompile(`(?i)connection (may have been )?reset|response was nil|\bEOF\b|deadline exceeded|context canceled|giving up after|` +
		`time(d )?out|broken pipe|(status ?(code)?|\bhttp|\berror)[:= ]+(5\d\d|408)\b|internal server error|bad gateway|service unavailable`)
	// unsent matches those of a request that never left.
	unsent = regexp.MustCompile(`dial tcp|proxyconnect`)
	// afterwards matches those of the wait that follows a write, and those of HashiCorp's libraries about its result.
	afterwards = regexp.MustCompile(`(?i)\bwaiting (for|on)\b|after (apply|create)\b|value conversion error`)
)

// explain words a reply's errors, or returns nil if it has none.
func (c connection) explain(p *process, k typed, reply diagnosed) error {
	text := p.log.redact(reply.text())
	if len(reply.errors()) == 0 {
		return nil
	}
	if explain := c.driver.plugin.Explain; explain != nil {
		if e := explain(text); e != nil {
			return e
		}
	}
	e := failure.New(failure.ReconcileError, "%s", tf.InManifestTerms(k.Kind, tf.Tidy(text)))
	if isOutage(text) {
		e.Reason = failure.AzureUnavailable
	}
	return e
}

func isOutage(text string) bool { return unanswered.MatchString(text) || unsent.MatchString(text) }

// leavesDoubt reports whether a create that has failed so may have made its resource all the same.
func (d *Driver) leavesDoubt(text string) bool {
	return afterwards.MatchString(text) || (unanswered.MatchString(text) && !unsent.MatchString(text)) || (d.plugin.Late != nil && d.plugin.Late.MatchString(text))
}

func invalidID(id string, err error) error {
	if err == nil {
		return nil
	}
	return failure.New(failure.InvalidSpec, "the ID %q is not valid: %v", id, err)
}
