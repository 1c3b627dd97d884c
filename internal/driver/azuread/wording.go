package azuread

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/providerazure/provider-azure/internal/azure/armerror"
	"github.com/providerazure/provider-azure/internal/driver/tf"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

var (
	// answer is how the plugin quotes Graph's: what it was doing, the status, and the code and message or else the body.
	answer        = regexp.MustCompile(`(?s)^(.*?)[: ]*unexpected status ([45]\d\d) \([^)]*\)(?: with error: ([\w.]+): ([^\n]*)| with response: (.*))?`)
	noToken       = regexp.MustCompile(`(?s)failed to request token from metadata endpoint: (?:received HTTP status \d+ with body: )?(.*)`)
	alreadyExists = regexp.MustCompile(`resource with the ID "([^"]+)" already exists`)
	// late is from the plugin's source.
	late = regexp.MustCompile(`(?i)bad API response|API error|model was nil|Adding group|Could not determine key ID|parsing (GroupScheduleId|policy ID)|in a failed state`)
)

// notFound starts the message of a failure that Graph has answered with 404.
const notFound = "404 "

// explain words an error by Graph's own answer.
func explain(text string) *failure.Error {
	if m := noToken.FindStringSubmatch(text); m != nil {
		return failure.New(failure.CredentialsUnavailable, "%s", strings.TrimSpace(m[1]))
	}
	if m := alreadyExists.FindStringSubmatch(text); m != nil {
		return failure.New(failure.ResourceExists, "Azure already has %s, and this object did not create it. To adopt it, set %s to its ID", m[1], kind.ExternalName)
	}
	m := answer.FindStringSubmatch(text)
	if m == nil {
		return nil
	}
	if reason, ok := strings.CutPrefix(m[3], relayed); ok {
		return failure.New(failure.Reason(reason), "%s", m[4])
	}
	status, _ := strconv.Atoi(m[2]) // It is three digits.
	refused := armerror.FromReply(status, nil, []byte(m[5]))
	if m[3] != "" {
		refused.Code, refused.Message = m[3], m[4]
	}
	if step := tf.Tidy(m[1]); step != "" {
		refused.Message = strings.TrimSpace(strings.TrimSuffix(refused.Message, ".") + " (azuread: " + step + ")")
	}
	return refused.Explain()
}
