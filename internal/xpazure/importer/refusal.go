package importer

import (
	"errors"
	"regexp"
	"slices"

	"github.com/providerazure/provider-azure/internal/azure/arm"
	"github.com/providerazure/provider-azure/internal/model/failure"
)

// A meaning is what a failed request says of the children that it asked for.
type meaning int

const (
	// untold children may well exist.
	untold meaning = iota
	// impossible ones are none that the parent can have.
	impossible
	// unlisted ones may exist, but Azure has no listing for them.
	unlisted
)

// refusals are the answers that have a plain meaning, by status, code and message. The first that fits counts.
var refusals = []struct {
	answer *regexp.Regexp
	means  meaning
}{
	{answer(`40[045] InvalidResourceType\b|400 NoRegisteredProviderFound\b`), unlisted},
	{answer(`40[045] .*api[- ]?version`), untold},
	{answer(`40[49] (MissingSubscriptionRegistration|SubscriptionNotRegistered|InvalidResourceNamespace)\b`), impossible},
	{answer(`40[045] (\w*InPricingTier\b|.*(unsupported|not ?support))`), impossible},
	{answer(`405 |404 .*no (HTTP resource was found|route registered)`), unlisted},
}

// unfit is how Azure refuses to read a resource as a kind that it is not of.
var unfit = answer(`40[045] \w|409 (MissingSubscriptionRegistration|SubscriptionNotRegistered)`)

func answer(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)(^|: )(` + pattern + `)`) }

func meaningOf(err error) meaning {
	if failure.From(err).Reason != failure.AzureRefused || errors.Is(err, arm.ErrCutShort) {
		return untold
	}
	for _, r := range refusals {
		if r.answer.MatchString(err.Error()) {
			return r.means
		}
	}
	return untold
}

// isWithheld reports whether a read failed for a cause that says nothing of the resource's sort.
func isWithheld(err error) bool {
	if err == nil {
		return false
	}
	reason := failure.From(err).Reason
	return slices.Contains([]failure.Reason{failure.Throttled, failure.AzureUnavailable}, reason) || (reason == failure.AzureRefused && !unfit.MatchString(err.Error()))
}
