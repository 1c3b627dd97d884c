package reconcile_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile"
)

// A server is a stage whose object has a generated password.
type server struct {
	stage
	secret map[string][]byte
	// made has the passwords that were stored, in order.
	made []string
}

func newServer(t *testing.T, schemas kindtest.Schema) *server {
	t.Helper()
	s := &server{secret: map[string][]byte{}, stage: scene{
		declared: declare.GeneratedPassword("password", "make_up"), spec: `"makeUp": true, ` + withPassword, annotations: map[string]string{managed.RotatePassword: "first"},
	}.stage(t, schemas)}
	s.request.Secrets = func(ref kind.SecretRef) (map[string][]byte, error) {
		if s.secret[ref.Key] == nil {
			return nil, failure.New(failure.SecretUnavailable, "there is no Secret")
		}
		return maps.Clone(s.secret), nil
	}
	return s
}

// The points at which a pass may be killed.
const (
	beforeTheSecret = iota
	afterTheSecret
	afterTheRecord
	afterAzure
	never
)

// pass does what a controller would, until it is killed.
func (s *server) pass(killed int) (a *reconcile.Assessment, err error) {
	o := s.request.Object
	s.request.Policy = o.Policy(true)
	if a, err = s.assess(); a.Work == nil || killed == beforeTheSecret {
		a.Remember(o) // As in a dry run.
		a.Show(o)
		return a, err
	}
	if a.NewPassword != nil {
		maps.Copy(s.secret, a.NewPassword.Data())
		s.made = append(s.made, a.NewPassword.Value)
	}
	if killed > afterTheSecret {
		a.Remember(o)
		a.Begin(o)
	}
	if killed > afterTheRecord {
		if out := s.reconciler.Apply(s.Context(), a, func(driver.Progress) {}); killed > afterAzure {
			a.Finish(o, out)
		}
		s.writes()
	}
	return a, nil
}

func (s *server) settle() (err error) {
	for range 4 {
		time.Sleep(time.Minute)
		_, err = s.pass(never)
	}
	return err
}

func (s *server) ask(request string) {
	meta.AddAnnotations(s.request.Object, map[string]string{managed.RotatePassword: request})
}

func (s *server) inAzure() string {
	resource, _ := s.azure.Lookup(id)
	return values.String(resource.Values, "password")
}

func TestWhatRotatesAPassword(t *testing.T) {
	set := func(path string, v any) func(*server) {
		return func(s *server) { values.Set(s.request.Object.Object, path, v); s.ask("second") }
	}
	editRecord := func(edit func(*record.Record)) func(*server) {
		return func(s *server) {
			r, _, _ := record.Of(s.request.Object)
			edited(&r, edit).Put(s.request.Object)
			s.ask("second")
		}
	}
	fromGit := func(s *server) {
		s.request.Object.SetAnnotations(map[string]string{managed.RotatePassword: "second"})
		delete(s.request.Object.Object, "status")
	}
	cases := map[string]struct {
		change    func(*server)
		rotations int
		refusal   string
	}{
		"not the first create":    {change: func(*server) {}},
		"a new value":             {change: func(s *server) { s.ask("second") }, rotations: 1},
		"an earlier one":          {change: func(s *server) { s.ask("second"); _ = s.settle(); s.ask("first") }, rotations: 2},
		"not its removal":         {change: func(s *server) { s.ask("") }},
		"nor its return":          {change: func(s *server) { s.ask(""); _ = s.settle(); s.ask("first") }},
		"the first annotation":    {change: editRecord(func(r *record.Record) { r.PasswordRequest = "" }), rotations: 1},
		"not a takeover":          {change: editRecord(func(r *record.Record) { r.PasswordRequest, r.Inherited, r.Secrets = "", true, nil })},
		"not a restore":           {change: set("metadata.uid", "another")},
		"nor one from Git":        {change: fromGit},
		"but a new value then":    {change: func(s *server) { fromGit(s); _ = s.settle(); s.ask("third") }, rotations: 1},
		"the user's own password": {change: set("spec.forProvider.makeUp", false), refusal: "spec.forProvider.makeUp is not true"},
		"an object that observes": {change: set("spec.managementPolicies", []any{"Observe"}), refusal: "does not allow updates"},
		"one Secret for both":     {change: set("spec.writeConnectionSecretToRef.name", "s"), refusal: "read from the connection Secret"},
		"a kind that has none":    {change: func(s *server) { s.request.Kind.Declared.Password = nil; s.ask("second") }, refusal: "has no generated password"},
		"a password that was given": {
			change:  func(s *server) { s.secret[passwordKey(s)] = []byte("Given-1"); s.ask("second") },
			refusal: `did not generate the one in Secret "team/s"`,
		},
		"an ignored one": {
			change: func(s *server) {
				meta.AddAnnotations(s.request.Object, map[string]string{managed.IgnoreChanges: "passwordSecretRef", managed.RotatePassword: "second"})
			},
			refusal: "no update would send spec.forProvider.passwordSecretRef",
		},
	}
	kindtest.WithAndWithoutFacts(t, func(t *testing.T, schemas kindtest.Schema) {
		for reason, tc := range cases {
			inBubble(t, reason, func(t *testing.T) {
				s := newServer(t, schemas)
				if err := s.settle(); err != nil {
					t.Fatal(err)
				}
				tc.change(s)
				err := s.settle()
				if (err != nil) != (tc.refusal != "") || (err != nil && (failure.From(err).Reason != failure.InvalidSpec || !strings.Contains(err.Error(), tc.refusal))) {
					t.Errorf("got %v, want %q", err, tc.refusal)
				}
				if len(s.made) != 1+tc.rotations || s.inAzure() != string(s.secret[passwordKey(s)]) {
					t.Errorf("it has made %q, Azure has %q and the Secret %s; want %d rotations", s.made, s.inAzure(), s.secret, tc.rotations)
				}
				if s.ask(""); s.settle() != nil {
					t.Errorf("without the annotation it fails with %v", s.settle())
				}
			})
		}
	})
}

func passwordKey(s *server) string {
	return values.String(s.request.Object.ForProvider(), "passwordSecretRef.key")
}

func TestKillsNeitherLoseAPasswordNorMakeAnother(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		kills := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(beforeTheSecret, never), 0, 3), 1, 2).Draw(rt, "the kills of each request")
		s := newServer(t, kindtest.Schema{})
		s.pass(never) //nolint:errcheck // The passwords below tell.
		for i, points := range kills {
			s.ask(strings.Repeat("i", i+1))
			// The next request comes as soon as this one has its password, whether or not Azure has that.
			for step := 0; step < len(points) || len(s.made) < i+2; step++ {
				point := never
				if step < len(points) {
					point = points[step]
				}
				before := s.inAzure()
				a, err := s.pass(point)
				key, shown := passwordKey(s), string(a.Details()["attribute.password"])
				if err != nil || step > 10 || (shown != "" && shown != before) || (s.inAzure() != string(s.secret[key]) && s.inAzure() != string(s.secret[key+".previous"])) {
					rt.Fatalf("got %v in step %d; it publishes %q, Azure had %q and has %q, and the Secret has %s", err, step, shown, before, s.inAzure(), s.secret)
				}
			}
		}
		for range 3 {
			s.pass(never) //nolint:errcheck // The passwords below tell.
		}
		if len(s.made) != 1+len(kills) || s.inAzure() != s.made[len(kills)] {
			rt.Fatalf("it has made %q for %d requests, and Azure has %q", s.made, len(kills), s.inAzure())
		}
	})
}

func TestARequestThatCameWhileTheProviderWasDownIsNoticedAtItsStart(t *testing.T) {
	inBubble(t, "request", func(t *testing.T) {
		s := newServer(t, kindtest.Schema{})
		if err := s.settle(); err != nil || reconcile.SecretsDiffer(s.request) {
			t.Fatalf("it has something to do without a request: %v", err)
		}
		if s.ask("second"); !reconcile.SecretsDiffer(s.request) {
			t.Error("it waits for its poll")
		}
	})
}

func TestANewPasswordThatAzureEchoesIsMasked(t *testing.T) {
	inBubble(t, "echo", func(t *testing.T) {
		s := newServer(t, kindtest.Schema{})
		if err := s.settle(); err != nil {
			t.Fatal(err)
		}
		s.ask("second")
		a, _ := s.assess()
		if err := a.Explain(failure.New(failure.AzureRefused, "%s is too weak", a.NewPassword.Value)); !strings.Contains(err.Error(), "(sensitive) is too weak") {
			t.Errorf("got %v", err)
		}
	})
}
