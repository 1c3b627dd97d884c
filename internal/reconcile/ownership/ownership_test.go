package ownership_test

import (
	"cmp"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

const seen, matched, owned = record.Seen, record.Matched, record.Owned

// parse reads the members of a namespaced object.
func parse(t *testing.T, members string) managed.Object {
	t.Helper()
	text, err := yaml.YAMLToJSON([]byte("{apiVersion: things.azure.m.upbound.io/v1beta1, kind: Thing, " + members + "}"))
	u := &unstructured.Unstructured{}
	if err := cmp.Or(err, u.UnmarshalJSON(text)); err != nil {
		t.Fatal(err)
	}
	return managed.Object{Unstructured: u}
}

func TestAdoption(t *testing.T) {
	type e = ownership.Encounter
	for reason, c := range map[string]struct {
		e
		want    record.Tenure
		refused bool
	}{
		"a namesake that differs is refused":      {e{Writes: true}, seen, true},
		"one that matches is adopted, not owned":  {e{Writes: true, Matches: true}, matched, false},
		"and later edits apply to it":             {e{Tenure: matched, Writes: true}, matched, false},
		"a named one may be overwritten":          {e{Writes: true, Named: true}, seen, false},
		"and is owned once it is in sync":         {e{Writes: true, Named: true, Matches: true}, owned, false},
		"but not while it is broken":              {e{Writes: true, Named: true, Matches: true, Failed: true}, seen, false},
		"naming one that matched earns it":        {e{Tenure: matched, Writes: true, Named: true, Matches: true}, owned, false},
		"observing earns nothing":                 {e{Named: true, Matches: true, Deletes: true}, seen, false},
		"and loses nothing":                       {e{Tenure: owned}, owned, false},
		"drift does not cost an owner its tenure": {e{Tenure: owned, Writes: true}, owned, false},
		"Always owns what differs":                {e{Writes: true, Always: true}, owned, false},
		"also where it may only delete":           {e{Deletes: true, Always: true}, owned, false},
		"but not where it may only observe":       {e{Always: true, Matches: true}, seen, false},
	} {
		if got, refused := ownership.Tenure(c.e), ownership.Trespasses(c.e); got != c.want || refused != c.refused {
			t.Errorf("%s: got %q, refused %t", reason, got, refused)
		}
	}
}

func TestWhoSendsASecret(t *testing.T) {
	type (
		e = ownership.Encounter
		s = ownership.Secret
	)
	for reason, c := range map[string]struct {
		e
		s
		want bool
	}{
		"an owner":                          {e{Tenure: owned}, s{}, true},
		"an object that names its resource": {e{Named: true}, s{}, true},
		"but neither through a replacement": {e{Tenure: owned, Named: true}, s{Fixed: true}, false},
		"not one that matched":              {e{Tenure: matched}, s{}, false},
		"until its user edits the value":    {e{Tenure: matched}, s{Edited: true}, true},
	} {
		if got := ownership.Sends(c.e, c.s); got != c.want {
			t.Errorf("%s: got %t", reason, got)
		}
	}
}

func TestFate(t *testing.T) {
	const keep, remove = providerconfig.OnDeleteKeep, providerconfig.OnDeleteDelete
	for reason, c := range map[string]struct {
		tenure     record.Tenure
		annotation string
		config     providerconfig.OnDelete
		want       ownership.Fate
	}{
		"an owner deletes":                          {owned, "", keep, ownership.Delete},
		"unless it is told to keep":                 {owned, "Keep", "", ownership.Keep},
		"no word makes a stranger delete":           {seen, "Delete", remove, ownership.Keep},
		"an object that matched waits":              {matched, "", "", ownership.Undecided},
		"for its configuration":                     {matched, "", remove, ownership.Delete},
		"to say either":                             {matched, "", keep, ownership.Keep},
		"or its annotation, which goes before that": {matched, " keep ", remove, ownership.Keep},
		"in any letter case":                        {matched, "DELETE", keep, ownership.Delete},
	} {
		settings, err := ownership.SettingsOf(map[string]string{managed.OnDelete: c.annotation}, providerconfig.Spec{Adoption: providerconfig.Adoption{OnDelete: c.config}})
		if got := ownership.FateOf(c.tenure, settings); got != c.want || err != nil {
			t.Errorf("%s: got %v, %v", reason, got, err)
		}
	}
}

func TestAnAnnotationOverridesThePolicy(t *testing.T) {
	always := providerconfig.Spec{Adoption: providerconfig.Adoption{Policy: providerconfig.AdoptAlways}}
	for annotation, want := range map[string]bool{"": true, "IfMatching": false, "always": true} {
		if got, err := ownership.SettingsOf(map[string]string{managed.Adopt: annotation}, always); got.Always != want || err != nil {
			t.Errorf("%q: got %+v, %v", annotation, got, err)
		}
	}
	if _, err := ownership.SettingsOf(map[string]string{managed.Adopt: "true"}, always); err == nil {
		t.Error("an unknown word was accepted")
	}
}

func TestWhoPrevails(t *testing.T) {
	type claim = ownership.Claim
	older, younger := time.Unix(1, 0), time.Unix(2, 0)
	for reason, c := range map[string]struct{ winner, loser claim }{
		"the owner, although it is younger":      {claim{Tenure: owned, Created: younger}, claim{Tenure: matched, Created: older}},
		"one that matched, over a newcomer":      {claim{Tenure: matched, Created: younger}, claim{Created: older}},
		"between equals, the older":              {claim{Tenure: owned, Created: older, Object: "b"}, claim{Tenure: owned, Created: younger, Object: "a"}},
		"an heir, over the owner that is going":  {claim{Tenure: owned, Created: younger}, claim{Tenure: owned, Created: older, Deleted: true}},
		"but no newcomer, over one that deletes": {claim{Tenure: owned, Deleted: true, Created: younger}, claim{Created: older}},
	} {
		_, winnerLoses := ownership.Prevailing(c.winner, []claim{c.loser})
		if _, loserLoses := ownership.Prevailing(c.loser, []claim{c.winner}); winnerLoses || !loserLoses {
			t.Errorf("%s: the winner gives way: %t, the loser: %t", reason, winnerLoses, loserLoses)
		}
	}
}

func TestExactlyOneClaimPrevails(t *testing.T) {
	claim := rapid.Custom(func(t *rapid.T) ownership.Claim {
		return ownership.Claim{
			Object: rapid.StringMatching("[a-z]").Draw(t, "object"), Tenure: rapid.SampledFrom([]record.Tenure{seen, matched, owned}).Draw(t, "tenure"),
			Created: time.Unix(rapid.Int64Range(0, 2).Draw(t, "created"), 0), Deleted: rapid.Bool().Draw(t, "deleted"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		claims, winners := rapid.SliceOfNDistinct(claim, 1, 6, func(c ownership.Claim) string { return c.Object }).Draw(t, "claims"), 0
		for _, c := range claims {
			if _, outranked := ownership.Prevailing(c, claims); !outranked {
				winners++
			}
		}
		if winners != 1 {
			t.Fatalf("%d prevail", winners)
		}
	})
}

func TestWhatProtectsAParent(t *testing.T) {
	const exists, keeps = `status: {atProvider: {id: /x}}`, `spec: {managementPolicies: [Observe, Create, Update]}, `
	for members, want := range map[string]bool{
		keeps + exists: true,
		`metadata: {annotations: {azure.upbound.io/on-delete: Keep}}, ` + exists: true,
		exists: false,
		`spec: {managementPolicies: [Observe]}, ` + exists: false,
		keeps + `status: {}`: false,
		keeps + `metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}, ` + exists: false,
	} {
		if o := parse(t, members); ownership.Protects(o, o.Policy(true), providerconfig.Spec{}) != want {
			t.Errorf("%s: want %t", members, want)
		}
	}
}

func TestDeletionProtectionReachesAParent(t *testing.T) {
	const (
		exists, observes = `status: {atProvider: {id: /x}}`, `spec: {managementPolicies: [Observe]}, `
		deleted          = `deletionTimestamp: "2026-01-01T00:00:00Z", finalizers: [` + managed.Finalizer + `]`
	)
	says := func(word string) string { return `annotations: {` + managed.DeletionProtection + `: "` + word + `"}` }
	// The answers are without and with the configuration's default.
	for members, want := range map[string][2]bool{
		``:                                      {false, true},
		`metadata: {` + says("true") + `}, `:    {true, true},
		`metadata: {` + says("false") + `}, `:   {false, false},
		`metadata: {` + says("perhaps") + `}, `: {true, true},
		`metadata: {` + deleted + `}, `:         {false, true},
		observes:                                {false, false},
		observes + `metadata: {` + says("true") + `}, `: {true, true},
	} {
		for i, byDefault := range []bool{false, true} {
			if o := parse(t, members+exists); ownership.Protects(o, o.Policy(true), providerconfig.Spec{DeletionProtection: byDefault}) != want[i] {
				t.Errorf("%s with the default %t: want %t", members, byDefault, want[i])
			}
		}
	}
}

func TestWhatAParentHolds(t *testing.T) {
	addresses := []string{"/subscriptions/s/accounts/a", "https://a.file.example/", "clientId=a"}
	for status, want := range map[string]bool{
		`id: /Subscriptions/s/Accounts/A/containers/c`:                                   true,
		`id: /subscriptions/s/accounts/a`:                                                true,
		`id: "/subscriptions/s/accounts/a|audit"`:                                        true,
		`id: "https://a.file.example/share/directory"`:                                   true,
		`id: "https://a.blob.example/c/b", containerId: /subscriptions/s/accounts/a/c/c`: true,
		`id: /servicePrincipals/p, clientId: A`:                                          true,
		`id: /servicePrincipals/p, clientId: ab`:                                         false,
		`id: /subscriptions/s/accounts/ab`:                                               false,
		`id: /subscriptions/s/backups/b, accountId: /subscriptions/s/accounts/a`:         false,
	} {
		if ownership.Holds(addresses, parse(t, "status: {atProvider: {"+status+"}}")) != want {
			t.Errorf("%s: want %t", status, want)
		}
	}
}
