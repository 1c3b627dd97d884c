package armerror_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/azure/armerror"
	"github.com/providerazure/provider-azure/internal/model/failure"
)

func TestRepliesAreExplained(t *testing.T) {
	header := http.Header{"X-Ms-Request-Id": {"7f3c"}}
	for reason, tc := range map[string]struct {
		status int
		body   string
		reason failure.Reason
		want   string
	}{
		"Resource Manager's envelope": {400, `{"error": {"code": "Bad", "message": "No."}}`, failure.AzureRefused, "400 Bad: No. (request 7f3c)"},
		"AKS sends none":              {400, `{"code": "Bad", "message": "No."}`, failure.AzureRefused, "400 Bad: No. (request 7f3c)"},
		"details that say more": {
			400, `{"error": {"code": "A", "message": "No.", "details": [{"code": "B", "message": "No."}, {"code": "C", "message": "Quota."}]}}`,
			failure.AzureRefused, "400 A: No. [C: Quota.] (request 7f3c)",
		},
		"a gateway's page":   {502, `<html>`, failure.AzureUnavailable, "502 BadGateway (request 7f3c)"},
		"throttling":         {429, ``, failure.Throttled, "429 TooManyRequests (request 7f3c)"},
		"a failed operation": {200, `{"status": "Failed", "error": {"code": "Quota", "message": "No."}}`, failure.AzureRefused, "the operation ended with Quota: No. (request 7f3c)"},
		"a cancelled one":    {200, `{"status": "Canceled"}`, failure.AzureRefused, "the operation ended with Canceled (request 7f3c)"},
	} {
		if got := armerror.FromReply(tc.status, header, []byte(tc.body)).Explain(); got.Reason != tc.reason || got.Message != tc.want {
			t.Errorf("%s: got %s, %q", reason, got.Reason, got.Message)
		}
	}
}

func TestAResourceThatMentionsFailureIsNone(t *testing.T) {
	for _, body := range []string{``, `{"status": "InProgress"}`, `{"tags": {"status": "Failed"}}`, `{"properties": {"provisioningState": "Failed"}}`} {
		if got := armerror.FromReply(http.StatusOK, nil, []byte(body)); got != nil {
			t.Errorf("%s: got %v", body, got)
		}
	}
}

func TestTrapsGetANextStep(t *testing.T) {
	for _, tc := range []struct{ code, message, want string }{
		{"AuthorizationFailed", "The client may not perform action 'A.B/things/write' over scope 's'.", "the permission A.B/things/write"},
		{"LinkedAuthorizationFailed", "however the current tenant 'a' is not authorized to access linked subscription 'b'.", "spec.auxiliaryTenantIDs"},
		{"ScopeLocked", "", "management lock"},
		{"MissingSubscriptionRegistration", "The subscription is not registered to use namespace 'A.B'.", "resource provider A.B"},
		{"ConflictError", "A vault with the same name already exists in deleted state.", "recover or purge"},
		{"", "deleting NetApp Volume is not allowed due to prevent_volume_destruction feature flag", "spec.features.netApp.preventVolumeDestruction"},
		{"", "due to missing DeleteBackupsOnBackupVaultDestroy feature set as true", "spec.features.netApp.deleteBackupsOnBackupVaultDestroy"},
		{"", "An existing soft-deleted Key Vault exists with the name", "recover or purge"},
	} {
		if got := armerror.NextStep(tc.code, tc.message); !strings.Contains(got, tc.want) {
			t.Errorf("%s %q: got %q, want %q", tc.code, tc.message, got, tc.want)
		}
	}
	if got := armerror.NextStep("BadRequest", "The retention of soft delete must be between 7 and 90 days."); got != "" {
		t.Errorf("a refused setting of soft delete got the step %q", got)
	}
}
