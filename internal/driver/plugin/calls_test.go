package plugin_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/values"
)

func TestWarningsReachTheLogWithoutSecrets(t *testing.T) {
	t.Parallel()
	r := newRig(t, probing())
	_, _ = r.read("a", values.Block{"do": "it has failed with " + unheardOf})
	r.mustRead("a", values.Block{"do": "log", "password": "hunter2"})
	eventually(t, "the last warning is logged", func() bool { return strings.Contains(r.logged(), "it is deprecated") })
	logged := r.logged()
	for _, want := range []string{"with (sensitive), (sensitive) and (sensitive): (sensitive) (sensitive)", "a reply:", "a plain line"} {
		if !strings.Contains(logged, want) {
			t.Errorf("the log lacks %q:\n%s", want, logged)
		}
	}
	for _, unwanted := range []string{unheardOf, "dump", "hunter2", "key-of-a", "from-the-setup", "abcdefgh", "eyJ", "diagnostic"} {
		if strings.Contains(logged, unwanted) {
			t.Errorf("the log has %q:\n%s", unwanted, logged)
		}
	}
}

func TestAnErrorShowsNoSecretOfTheConfiguration(t *testing.T) {
	t.Parallel()
	_, err := newRig(t, probing()).read("a", values.Block{"do": "key-of-a and from-the-setup"})
	wantFailure(t, err, failure.ReconcileError, "(sensitive) and (sensitive)")
}

func TestAFaultInASetShowsNoSecret(t *testing.T) {
	t.Parallel()
	r := newRig(t, probing())
	err := r.Validate(r.kind, values.Block{"login": []any{values.Block{"password": "hunter2"}}}).Err()
	wantFailure(t, err, failure.ReconcileError, "(sensitive) is too weak")
}

func TestOnlyAFirstReadImports(t *testing.T) {
	t.Parallel()
	r := newRig(t, probing())
	for reason, tc := range map[string]struct {
		id              string
		last            values.Block
		imported, fails bool
	}{
		"a first read":            {id: "probe", imported: true},
		"a later one":             {id: "probe", last: values.Block{"id": "probe"}},
		"an import that's denied": {id: "fails: it can't be imported"},
		"one that gets no answer": {id: "fails: dial tcp: connection refused", fails: true},
	} {
		o, err := connect(r.Driver, "a").Read(t.Context(), driver.Target{Kind: r.kind, ID: tc.id, LastObserved: tc.last}, driver.State{})
		if (err != nil) != tc.fails || o.Exists == tc.fails || (o.State.Values["imported"] == "yes") != tc.imported {
			t.Errorf("%s: got %+v and %v", reason, o, err)
		}
	}
}

func TestWhetherAFailedCreateMayHaveWritten(t *testing.T) {
	t.Parallel()
	p := probing()
	p.Late = regexp.MustCompile("no ID in the reply")
	r := newRig(t, p)
	for text, wrote := range map[string]bool{
		"StatusCode: 400, ValidationException":           false,
		"dial tcp 127.0.0.1:1: i/o timeout":              false,
		"Error 409: it has 503 items":                    false,
		"StatusCode: 500, InternalFailure":               true,
		"googleapi: Error 503: try later":                true,
		"POST /things: 502 Bad Gateway":                  true,
		"read: connection reset by peer":                 true,
		"waiting for the table: unexpected state":        true,
		"Provider returned an unknown value after apply": true,
		"there is no ID in the reply":                    true,
		"":                                               true, // The read after the create shows nothing.
	} {
		plan, err := connect(r.Driver, "a").Plan(t.Context(), driver.Proposal{Target: driver.Target{Kind: r.kind}, Config: values.Block{"do": text}})
		if err != nil {
			t.Fatal(err)
		}
		if result := plan.Write.Apply(t.Context(), nil); result.Err == nil || result.Wrote != wrote {
			t.Errorf("%q: got %+v", text, result)
		}
	}
}
