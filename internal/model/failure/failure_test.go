package failure_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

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
		if got := failure.FromReply(tc.status, header, []byte(tc.body)).Explain(); got.Reason != tc.reason || got.Message != tc.want {
			t.Errorf("%s: got %s, %q", reason, got.Reason, got.Message)
		}
	}
}

func TestAResourceThatMentionsFailureIsNone(t *testing.T) {
	for _, body := range []string{``, `{"status": "InProgress"}`, `{"tags": {"status": "Failed"}}`, `{"properties": {"provisioningState": "Failed"}}`} {
		if got := failure.FromReply(http.StatusOK, nil, []byte(body)); got != nil {
			t.Errorf("%s: got %v", body, got)
		}
	}
}

func TestTrapsGetANextStep(t *testing.T) {
	for _, tc := range []struct{ code, message, want string }{
		{"AuthorizationFailed", "The client may not perform action 'A.B/things/write' over scope 's'.", "the permission A.B/things/write"},
		{"ScopeLocked", "", "management lock"},
		{"MissingSubscriptionRegistration", "The subscription is not registered to use namespace 'A.B'.", "resource provider A.B"},
		{"ConflictError", "A vault with the same name already exists in deleted state.", "recover or purge"},
		{"", "An existing soft-deleted Key Vault exists with the name", "recover or purge"},
	} {
		if got := failure.NextStep(tc.code, tc.message); !strings.Contains(got, tc.want) {
			t.Errorf("%s %q: got %q, want %q", tc.code, tc.message, got, tc.want)
		}
	}
	if got := failure.NextStep("BadRequest", "The retention of soft delete must be between 7 and 90 days."); got != "" {
		t.Errorf("a refused setting of soft delete got the step %q", got)
	}
}

func TestTidy(t *testing.T) {
	for text, want := range map[string]string{
		"creating Storage Account (Subscription: \"s\"\nResource Group Name: \"g\"\nStorage Account Name: \"logs\"): no": `creating Storage Account "logs": no`,
		`deleting Pool (Subscription: "s" / Name: "p"): <nil>`:                                                           `deleting Pool "p"`,
		"it exists. To be managed via Terraform it needs to be imported.\nSee Azure.":                                    "it exists. See Azure.",
		"unexpected state: &{0xc000123456 false}":                                                                        "unexpected state",
		`the tag "terraform" is too long`:                                                                                `the tag "terraform" is too long`,
	} {
		if got := failure.Tidy(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFromKeepsTheReasonAndTheContext(t *testing.T) {
	got := failure.From(fmt.Errorf("cannot create: %w", errors.Join(failure.New(failure.InvalidSpec, "a"), errors.New("b"))))
	if want := (failure.Error{Reason: failure.InvalidSpec, Message: "cannot create: a; b"}); *got != want {
		t.Errorf("got %#v, want %#v", *got, want)
	}
	if got := failure.From(errors.New("x")); got.Reason != failure.ReconcileError || failure.From(nil) != nil {
		t.Errorf("got %#v and %#v", got, failure.From(nil))
	}
}

func TestEveryMessageFitsACondition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Repeat(rapid.StringN(0, 20, -1).Draw(t, "text"), rapid.IntRange(1, 2000).Draw(t, "times"))
		if got := failure.From(errors.New(text)).Message; len(got) > 4100 || !utf8.ValidString(got) || strings.ContainsAny(got, "\r\n") {
			t.Fatalf("%d bytes: %q", len(got), got)
		}
	})
}
