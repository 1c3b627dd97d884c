package reconcile_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/driver/fake"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/reconcile/judge"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// settle reconciles until there is nothing to do, and returns the writes.
func (s stage) settle() (writes []string, err error) {
	for range 5 {
		var a *reconcile.Assessment
		a, err = s.assess()
		if writes = append(writes, s.carryOut(a)...); a.Action == judge.None {
			return writes, err
		}
	}
	return writes, errors.New("it does not settle")
}

// Every driver is safe: with no facts and none of the optional interfaces too.
func TestAnySpecSettlesInOneWrite(t *testing.T) {
	changeable := func(f *kind.Field) bool {
		return f.InSpec() && f.Path == f.Name && !f.IsBlock() && !f.Sensitive && !f.Schema.ForceNew && f.Schema.Validator == nil && !strings.HasPrefix(f.Name, "dns_")
	}
	sample := kindtest.Sample()
	kindtest.WithAndWithoutFacts(t, func(t *testing.T, schemas kindtest.Schema) {
		rapid.Check(t, func(r *rapid.T) {
			s := scene{}.stage(t, schemas)
			s.azure.Basic = schemas.NoFacts
			usual := s.request.Object.ForProvider()
			for _, verb := range []string{"create t", "update t", "update t"} {
				spec := sample.ToSpec(kindtest.Values(sample.Fields, changeable).Draw(r, "spec"))
				values.Set(s.request.Object.Object, kind.ForProvider, values.Overlay(usual, spec))
				if writes, err := s.settle(); err != nil || len(writes) > 1 || (writes != nil && writes[0] != verb) {
					r.Fatalf("got %q and %v", writes, err)
				}
			}
		})
	})
}

func TestTheRecordTellsHowAnOperationEnded(t *testing.T) {
	refusal := errors.New("no")
	for reason, tc := range map[string]struct {
		scene
		result driver.Result
		want   func(record.Record) bool
	}{
		"a create that was refused owns nothing": {result: driver.Result{Err: refusal}, want: func(r record.Record) bool { return r.Tenure == record.Seen && !r.Creating }},
		"one that may have got through does": {
			result: driver.Result{Err: refusal, Wrote: true}, want: func(r record.Record) bool { return r.Tenure == record.Owned && r.Creating && r.ID == id },
		},
		"one that ran into something remembers what": {
			result: driver.Result{Err: refusal, Obstacle: other}, want: func(r record.Record) bool { return r.Tenure == record.Seen && r.Obstacle.ID == other },
		},
		"an ID that Azure assigns becomes the name": {
			scene: scene{declared: assigned, spec: `"name": "t"`}, result: driver.Result{ID: other}, want: func(r record.Record) bool { return r.ID == other && r.Name == other && !r.Named() },
		},
		"an update that failed may have set its fields": {
			scene: scene{record: owned(), spec: `"note": "a"`, azure: has(``)}, result: driver.Result{Err: refusal, Wrote: true},
			want: func(r record.Record) bool {
				_, tried := r.Tried["note"]
				return r.Updating && tried && !slices.Contains(r.Set, "note")
			},
		},
		"one that succeeded is counted": {
			scene: scene{record: owned(), spec: `"note": "a"`, azure: has(``)},
			want: func(r record.Record) bool {
				return !r.Updating && slices.Contains(r.Set, "note") && r.Repairs["spec.forProvider.note"].Tries == 1
			},
		},
	} {
		s := tc.stage(t, kindtest.Schema{})
		a, err := s.assess()
		a.Begin(s.request.Object)
		a.Finish(s.request.Object, reconcile.Outcome{Result: tc.result})
		if got, _, _ := record.Of(s.request.Object); err != nil || !tc.want(got) {
			t.Errorf("%s: got %+v and %v", reason, got, err)
		}
	}
}

func TestAnOutrankedObjectGainsAndPublishesNothing(t *testing.T) {
	s := scene{annotations: map[string]string{managed.Adopt: "Always"}, spec: `"note": "a"`, azure: has(`"primary_key": "k"`)}.stage(t, kindtest.Schema{})
	a, _ := s.assess()
	if held, gained := judge.Claims(a.Case.Subject, a.Verdict); held.Tenure != record.Seen || gained.Tenure != record.Owned || a.Details() == nil {
		t.Fatalf("it holds %+v, would gain %+v, and has the details %q", held, gained, a.Details())
	}
	err := a.GiveWay(ownership.Claim{Object: "the rival"})
	writes := s.carryOut(a)
	if got, _, _ := record.Of(s.request.Object); failure.From(err).Reason != failure.ResourceContested || writes != nil || got.Tenure != record.Seen || a.Details() != nil {
		t.Errorf("got %v, the writes %q, the record %+v and the details %q", err, writes, got, a.Details())
	}
}

func TestAPasswordIsMadeUpOnlyForACreate(t *testing.T) {
	for want, azure := range map[bool]*fake.Resource{true: nil, false: has(``)} {
		s := scene{declared: declare.GeneratedPassword("password", "make_up"), record: owned(), spec: `"makeUp": true, ` + withPassword, azure: azure}.stage(t, kindtest.Schema{})
		a, _ := s.assess()
		s.carryOut(a)
		if made, _ := s.azure.Lookup(id); (a.NewPassword != nil) != want || (want && made.Values["password"] != a.NewPassword.Value) {
			t.Errorf("got %+v, and Azure has %v", a.NewPassword, made.Values)
		}
	}
}

func TestAHomeThatWasSeenNeedsNoListing(t *testing.T) {
	byShelf := declare.Was(declare.Former{Path: "shelf", Schema: declare.Text(), Successor: "note", Upgrade: func(b values.Block, cloud declare.Cloud) (any, error) {
		return cloud.Find(kindtest.Shelf, values.String(b, "shelf"))
	}})
	for status, want := range map[string]bool{`"note": "/subscriptions/s/providers/A.B/shelves/TOP/x/y"`: false, `"note": "/shelves/other"`: true, ``: true} {
		s := scene{declared: byShelf, record: owned(), spec: `"shelf": "top"`, status: status, azure: has(``)}.stage(t, kindtest.Schema{})
		conn, _ := s.azure.Connect(driver.Access{})
		if _, err := s.reconciler.Assess(t.Context(), conn, s.request); err != nil || slices.Contains(s.azure.Calls(), "find top") != want {
			t.Errorf("with the status %s: want a listing %t, got %v", status, want, err)
		}
	}
}

func TestKinship(t *testing.T) {
	lookedUp := declare.All(assigned, byNote)
	for reason, tc := range map[string]struct {
		scene
		unresolved bool
		want       locate.Kinship
	}{
		"an object that names the resource": {scene: scene{annotations: named}, want: locate.Names},
		"one whose spec leads there":        {want: locate.Finds},
		"one in another group":              {scene: scene{spec: `"resourceGroupName": "h"`}, want: locate.Unrelated},
		"one whose group is not known yet":  {scene: scene{spec: `"resourceGroupName": ""`}, unresolved: true, want: locate.Namesake},
		"one whose lookup would find it":    {scene: scene{declared: lookedUp, spec: `"note": "n"`}, want: locate.Finds},
		"or might":                          {scene: scene{declared: lookedUp}, unresolved: true, want: locate.Resembles},
		"one whose lookup is for another":   {scene: scene{declared: lookedUp, spec: `"note": "x"`}, want: locate.Unrelated},
	} {
		heir, going := tc.stage(t, kindtest.Schema{}), scene{record: owned(), deleted: true, azure: has(`"note": "n"`)}.stage(t, kindtest.Schema{})
		going.request.Kind = heir.request.Kind
		leaving, _ := going.assess()
		if got := heir.reconciler.Kinship(t.Context(), leaving.Connection, heir.request, !tc.unresolved, leaving); got != tc.want {
			t.Errorf("%s: got %d, want %d", reason, got, tc.want)
		}
	}
}
