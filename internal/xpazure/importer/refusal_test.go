package importer

import (
	"fmt"
	"testing"

	"github.com/providerazure/provider-azure/internal/azure/arm"
	"github.com/providerazure/provider-azure/internal/azure/armerror"
)

func TestWhatARefusedListingMeans(t *testing.T) {
	for answer, want := range map[armerror.Error]meaning{
		{Status: 400, Code: "ResourceTypeNotSupported"}:                                      impossible,
		{Status: 400, Code: "FeatureNotSupportedForAccount"}:                                 impossible,
		{Status: 400, Code: "MethodNotAllowedInPricingTier"}:                                 impossible,
		{Status: 400, Code: "BadRequest", Message: "The type does not support settings."}:    impossible,
		{Status: 409, Code: "MissingSubscriptionRegistration"}:                               impossible,
		{Status: 404, Code: "InvalidResourceType", Message: "Not found for api version '1'"}: unlisted,
		{Status: 404, Code: "NotFound", Message: "No HTTP resource was found"}:               unlisted,
		{Status: 405, Code: "MethodNotAllowed"}:                                              unlisted,
		{Status: 400, Code: "UnsupportedApiVersion"}:                                         untold,
		{Status: 400, Code: "BadRequest"}:                                                    untold,
		{Status: 404, Code: "ParentResourceNotFound"}:                                        untold,
		{Status: 403, Code: "AuthorizationFailed", Message: "It is not supported."}:          untold,
		{Status: 500, Code: "NotSupported"}:                                                  untold,
	} {
		if got := meaningOf(answer.Explain()); got != want {
			t.Errorf("%v: got %d, want %d", &answer, got, want)
		}
		if got := meaningOf(fmt.Errorf("%w: %w", arm.ErrCutShort, answer.Explain())); got != untold {
			t.Errorf("%v for a later page: got %d", &answer, got)
		}
	}
}
