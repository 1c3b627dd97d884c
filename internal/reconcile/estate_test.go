package reconcile_test

import (
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/driver/fake"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/reconcile/judge"
)

// These are the rules that a configuration sets for all its objects.

func TestAnObjectWithoutAccessStops(t *testing.T) {
	const elsewhere = "/subscriptions/0a000000-0000-0000-0000-00000000000a/resourceGroups/platform"
	strangers := providerconfig.Spec{AllowedNamespaces: []string{"platform"}}
	inside, outside := providerconfig.Spec{AllowedScopes: []string{"/subscriptions/s/resourceGroups/g"}}, providerconfig.Spec{AllowedScopes: []string{elsewhere}}
	refused := func(tenure record.Tenure, says string) outcome {
		return outcome{tenure: tenure, reason: failure.NotAllowed, says: says}
	}
	checkRules(t, map[string]rule{
		"a namespace that is not listed": {scene: scene{config: strangers}, want: refused(record.Seen, `the namespace "team" is not in spec.allowedNamespaces`)},
		"or no longer":                   {scene: scene{config: strangers, record: owned(), status: seen, azure: has(``)}, want: refused(record.Owned, "stays as it is")},
		"deletes nothing":                {scene: scene{config: strangers, record: owned(), deleted: true, azure: has(``)}, want: refused(record.Owned, managed.OnDelete)},
		"a create in a scope":            {scene: scene{config: inside}, want: outcome{action: create, writes: "create t", tenure: record.Owned}},
		"and outside":                    {scene: scene{config: outside}, want: refused(record.Seen, id+" is outside spec.allowedScopes")},
		"even with no read before it":    {scene: scene{config: outside, declared: declare.Preexisting()}, want: refused(record.Seen, id+" is outside")},
		"or with no ID to go by":         {scene: scene{config: inside, declared: assigned, spec: `"name": "t"`}, want: refused(record.Seen, "not known to be in")},
		"an observer":                    {scene: scene{config: outside, policies: observe, azure: has(``)}, want: refused(record.Seen, id+" is outside")},
		"a record is no licence":         {scene: scene{config: outside, record: owned(), deleted: true, azure: has(``)}, want: refused(record.Owned, id+" is outside")},
		"a spec that names a stranger": {
			scene: scene{config: inside, record: owned(), spec: `"note": "` + elsewhere + `"`, azure: has(``)}, want: refused(record.Owned, "spec.forProvider.note names "+elsewhere),
		},
		"can still be deleted": {
			scene: scene{config: inside, record: owned(), deleted: true, spec: `"note": "` + elsewhere + `"`, azure: has(``)},
			want:  outcome{action: judge.Delete, writes: "delete t", tenure: record.Owned},
		},
		"a template": {scene: scene{config: inside, declared: declare.Deploys()}, want: refused(record.Seen, "its template could reach beyond")},
	})
}

func TestAHomeIsWhereAzureHasIt(t *testing.T) {
	const group, shelf = "/subscriptions/s/resourceGroups/g", "/providers/A.B/shelves/top"
	item := declare.Name("/subscriptions/{$subscription}/resourceGroups/{resource_group_name}" + shelf + "/things/{name}")
	within := func(scope string) providerconfig.Spec { return providerconfig.Spec{AllowedScopes: []string{scope}} }
	created := outcome{action: create, writes: "create t", tenure: record.Owned}
	checkRules(t, map[string]rule{
		"in the group that the ID says": {scene: scene{declared: item, config: within(group), elsewhere: map[string]fake.Resource{group + shelf: {}}}, want: created},
		"or in another, by its name":    {scene: scene{declared: item, config: within(group)}, want: outcome{reason: failure.NotAllowed, says: "/subscriptions/s" + shelf + " is outside"}},
		"which its subscription covers": {scene: scene{declared: item, config: within("/subscriptions/s")}, want: created},
	})
}

func TestDefaultTagsAndIgnoredFields(t *testing.T) {
	defaults := providerconfig.Spec{DefaultTags: map[string]string{"Env": "prod"}}
	ignoring := func(entries ...string) providerconfig.Spec {
		return providerconfig.Spec{DefaultTags: defaults.DefaultTags, IgnoreChanges: entries}
	}
	fixed, tagged := declare.Replaces("tags"), func(tags string) *fake.Resource { return has(`"tags": {` + tags + `}`) }
	for reason, tc := range map[string]struct {
		scene
		want   string
		writes int
	}{
		"a create has them":                      {scene{config: defaults, spec: `"tags": {"a": "1"}`}, `"Env": "prod", "a": "1"`, 1},
		"an own tag prevails in any case":        {scene{config: defaults, spec: `"tags": {"ENV": "dev"}`}, `"ENV": "dev"`, 1},
		"so does one of initProvider, for good":  {scene{config: defaults, init: `"tags": {"env": "a"}`, record: owned(), azure: tagged(`"env": "b"`)}, `"env": "b"`, 0},
		"with no own tags, others stay":          {scene{config: defaults, record: owned(), azure: tagged(`"theirs": "1"`)}, `"Env": "prod", "theirs": "1"`, 1},
		"with own tags, they go":                 {scene{config: defaults, spec: `"tags": {"a": "1"}`, record: owned("tags"), azure: tagged(`"theirs": "1"`)}, `"Env": "prod", "a": "1"`, 1},
		"Azure's spelling is no difference":      {scene{config: defaults, record: owned(), azure: tagged(`"env": "prod"`)}, `"env": "prod"`, 0},
		"drift is repaired":                      {scene{config: defaults, record: owned("tags[env]"), azure: tagged(`"env": "x"`)}, `"env": "prod"`, 1},
		"a former default goes":                  {scene{record: owned("tags[env]"), azure: tagged(`"Env": "prod", "theirs": "1"`)}, `"theirs": "1"`, 1},
		"even if it is the last tag":             {scene{record: owned("tags[env]"), azure: tagged(`"Env": "prod"`)}, ``, 1},
		"removing the own tags leaves them":      {scene{config: defaults, record: owned("tags"), azure: tagged(`"Env": "prod", "a": "1"`)}, `"Env": "prod"`, 1},
		"none replaces a resource":               {scene{config: defaults, declared: fixed, record: owned("tags[old]"), spec: `"tags": {"a": "1"}`, azure: tagged(`"a": "1", "old": "1"`)}, `"a": "1", "old": "1"`, 0},
		"an ignored one is sent on create":       {scene{config: ignoring("tags.env")}, `"Env": "prod"`, 1},
		"and then left":                          {scene{config: ignoring("tags.env"), record: owned("tags[env]"), azure: tagged(`"env": "x"`)}, `"env": "x"`, 0},
		"as all are if the tags are":             {scene{config: ignoring("tags"), record: owned(), azure: tagged(`"a": "1"`)}, `"a": "1"`, 0},
		"a policy's tag stays":                   {scene{config: ignoring("ofAnotherKind, tags.by-*"), spec: `"tags": {"a": "1"}`, record: owned("tags"), azure: tagged(`"by-policy": "1"`)}, `"Env": "prod", "a": "1", "by-policy": "1"`, 1},
		"a resource that lacks one is not taken": {scene{config: defaults, azure: tagged(`"a": "1"`)}, `"a": "1"`, 0},
		"the annotation adds to the list": {
			scene{config: ignoring("tier"), spec: `"tier": "Cool", "tags": {"a": "1"}`, annotations: map[string]string{managed.IgnoreChanges: "tags.*"}, record: owned(), azure: tagged(`"b": "1"`)}, `"b": "1"`, 0,
		},
	} {
		inBubble(t, reason, func(t *testing.T) {
			s := tc.stage(t, kindtest.Schema{})
			writes, err := s.settle()
			if err != nil && (tc.record != nil || failure.From(err).Reason != failure.ResourceExists) {
				t.Error(err)
			}
			if got := s.tags(); len(writes) != tc.writes || !maps.Equal(got, block(tc.want)) {
				t.Errorf("got %v after %q, want {%s} after %d writes", got, writes, tc.want, tc.writes)
			}
		})
	}
}

func TestDefaultTagsThatWouldBeLostAreRefused(t *testing.T) {
	giving := func(tags map[string]string) scene { return scene{config: providerconfig.Spec{DefaultTags: tags}} }
	checkRules(t, map[string]rule{
		"one tag twice":        {scene: giving(map[string]string{"env": "a", "Env": "b"}), want: outcome{reason: failure.InvalidSpec, says: `"Env" and "env" are one tag`}},
		"a key of the library": {scene: giving(map[string]string{"%": "a"}), want: outcome{reason: failure.InvalidSpec, says: "spec.defaultTags of"}},
	})
}

func (s stage) tags() values.Block {
	r, _ := s.azure.Lookup(id)
	tags, _ := r.Values["tags"].(values.Block)
	return tags
}

func TestTagsAreTheOwnOverTheDefaults(t *testing.T) {
	tags := rapid.MapOf(rapid.SampledFrom([]string{"a", "b", "cost.centre", "odd]key[", "two words"}), rapid.SampledFrom([]string{"", "1", "2"}))
	rapid.Check(t, func(r *rapid.T) {
		s := scene{}.stage(t, kindtest.Schema{})
		for range 4 {
			s.azure.Spec.DefaultTags = tags.Draw(r, "defaults")
			own, want := values.Block{}, values.Block{}
			for key, value := range s.azure.Spec.DefaultTags {
				want[key] = value
			}
			for key, value := range tags.Draw(r, "own") {
				own[key], want[key] = value, value
			}
			if s.request.Object.ForProvider()["tags"] = own; len(own) == 0 {
				delete(s.request.Object.ForProvider(), "tags")
			}
			remembered, _, _ := record.Of(s.request.Object)
			if remembered.Repairs = nil; remembered.ID != "" {
				remembered.Put(s.request.Object) // No time passes, so repairs would be paced.
			}
			if writes, err := s.settle(); err != nil || len(writes) > 1 || !maps.Equal(s.tags(), want) {
				r.Fatalf("got %v after %q and %v, want %v", s.tags(), writes, err, want)
			}
		}
	})
}

func TestADryRunSaysWhatItWithholds(t *testing.T) {
	replacing := map[string]string{managed.AllowReplacement: "true"}
	always := providerconfig.Spec{Adoption: providerconfig.Adoption{Policy: providerconfig.AdoptAlways}}
	for reason, tc := range map[string]struct {
		scene
		want   reconcile.Withheld
		says   string
		tenure record.Tenure
	}{
		"nothing":       {scene{record: owned(), azure: has(``)}, reconcile.NoChange, "", record.Owned},
		"a create":      {scene{}, reconcile.WouldCreate, "would create " + id, record.Seen},
		"an update":     {scene{record: owned(), spec: `"tier": "Cool"`, azure: has(``)}, reconcile.WouldUpdate, `spec.forProvider.tier from "Hot" to "Cool"`, record.Owned},
		"of a secret":   {scene{record: owned(), spec: withPassword, password: "hunter2", azure: has(``)}, reconcile.WouldUpdate, "to (sensitive)", record.Owned},
		"a replacement": {scene{record: owned(), annotations: replacing, spec: `"location": "east"`, azure: has(``)}, reconcile.WouldReplace, "with all that it holds", record.Owned},
		"a deletion":    {scene{record: owned(), deleted: true, azure: has(``)}, reconcile.WouldDelete, "would delete " + id, record.Owned},
		"an overwrite":  {scene{config: always, spec: `"tier": "Cool"`, azure: has(``)}, reconcile.WouldUpdate, "would adopt and update", record.Seen},
		"a match":       {scene{azure: has(``)}, reconcile.NoChange, "", record.Matched},
	} {
		inBubble(t, reason, func(t *testing.T) {
			s := tc.stage(t, kindtest.Schema{})
			for range 2 {
				a, err := s.assess()
				if err != nil {
					t.Fatal(err)
				}
				got, err := a.Withhold("it is a test")
				writes := s.carryOut(a)
				remembered, _, _ := record.Of(s.request.Object)
				if got != tc.want || writes != nil || remembered.Tenure != tc.tenure || remembered.Creating || remembered.Updating {
					t.Errorf("got %s with the writes %q and the record %+v", got, writes, remembered)
				}
				if f := failure.From(err); (f == nil) != (tc.says == "") || (f != nil && (f.Reason != failure.DryRun || !strings.Contains(f.Message, tc.says) || strings.Contains(f.Message, "hunter2"))) {
					t.Errorf("it says %v, want %q", err, tc.says)
				}
			}
		})
	}
}
