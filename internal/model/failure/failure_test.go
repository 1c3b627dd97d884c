package failure_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/model/failure"
)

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
