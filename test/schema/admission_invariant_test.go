package schema

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/generator/admission"
	"github.com/providerazure/provider-azure/internal/generator/enum"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
	"github.com/providerazure/provider-azure/internal/reconcile/spec"
)

var refusal = regexp.MustCompile(`^spec\.(?:for|init)Provider\.(\S+) (must be one of|cannot change from)`)

// A blame is the field that a policy's message names, and whether that is for a change.
type blame struct {
	field   *kind.Field
	changed bool
}

func blameIn(t failer, k *kind.Kind, message string) blame {
	t.Helper()
	m := refusal.FindStringSubmatch(message)
	if m == nil {
		t.Fatal(k.Resource, "has a message that names no field:", message)
	}
	return blame{field: fieldAt(k, strings.Split(m[1], ".")), changed: m[2] == "cannot change from"}
}

func fieldAt(k *kind.Kind, path []string) (f *kind.Field) {
	fields := k.Fields
	for _, name := range path {
		f = fields[slices.IndexFunc(fields, func(f *kind.Field) bool { return f.SpecName() == name })]
		fields = f.Fields
	}
	return f
}

func manifestPath(k *kind.Kind, f *kind.Field) string {
	return strings.TrimPrefix(k.ManifestPath(f.Path), kind.ForProvider+".")
}

// An answer is the controller's to an object that a policy has refused.
type answer string

const (
	// agrees is for a refusal of the same field, for the same reason.
	agrees answer = "agrees"
	// failsEarlier is for one that comes before the controller looks at the field, as from a rule between fields.
	failsEarlier answer = "fails earlier"
	disagrees    answer = "disagrees"
)

func (r *rig) answer(b blame, a *reconcile.Assessment, err error) answer {
	about := func(path string) bool { return values.Related(path, b.field.Path) }
	var faults driver.Faults
	switch c := a.Case.Comparison; {
	case err == nil, b.changed && a.Case.Settings.Replace:
		return disagrees
	case a.Case.Seen.Presence != locate.Present && a.Case.Spec.Err == nil && a.Case.Policy.ShouldCreate() && !b.changed:
		// The create may have failed for an ID that a reference would give, so this is the step after that.
		faults = r.reconciler.Driver.Validate(a.Case.Kind, locate.CreateArguments(a.Case.Subject))
	case c == nil || c.Err != nil:
		return failsEarlier
	case !b.changed:
		faults = c.Faults
	case slices.ContainsFunc(c.Changes, func(c diff.Change) bool { return c.Replaces && about(c.Field.Path) }):
		return agrees
	}
	switch fault := faults.About(about).Err(); {
	case fault == nil:
		return disagrees
	case strings.Contains(fault.Error(), "to be one of"):
		return agrees
	}
	return failsEarlier
}

// usual returns two values of a field's type, which are allowed if it has a list. They are the same if that has only one.
func usual(f *kind.Field) (first, second any) {
	var allowed []any
	for _, text := range f.Allowed() {
		allowed = append(allowed, text)
	}
	for _, n := range enum.Numbers(f) {
		allowed = append(allowed, float64(n))
	}
	allowed = slices.DeleteFunc(allowed, func(v any) bool { return values.IsZero(v) || v == "0" })
	switch {
	case len(allowed) > 0:
		return allowed[0], allowed[len(allowed)-1]
	case f.ItemType() == schema.TypeBool:
		return false, true
	case f.ItemType() == schema.TypeString:
		return "north europe", "westeurope"
	}
	return 1.0, 2.0
}

// unlisted returns a value of a field's type that no list has.
func unlisted(f *kind.Field) any {
	switch f.ItemType() {
	case schema.TypeBool:
		return true
	case schema.TypeString:
		return "unlisted"
	}
	return 7777.0
}

// TestEveryRuleRefusesWhatTheControllerDoes makes each rule's plain mistake.
func TestEveryRuleRefusesWhatTheControllerDoes(t *testing.T) {
	t.Parallel()
	r, tally := theRig(t), map[answer]int{}
	var allowed, fixed, unsettled int
	for _, k := range r.kinds {
		example, variants, rules := exampleOf(t, k), variantsOf(k), admission.RulesOf(k)
		allowed, fixed = allowed+len(rules.Allowed), fixed+len(rules.Fixed)
		check := func(v variant, want blame, sent managed.Object, stored *managed.Object, resource values.Block) {
			messages := r.refusals(t, v, sent, stored)
			if !slices.ContainsFunc(messages, func(message string) bool { return blameIn(t, k, message) == want }) {
				t.Errorf("%s: %s is not refused in %s: %q", k.Resource, want.field.Path, values.Format(sent.ForProvider()), messages)
			}
			a, err := r.assess(t, k, sent, world{resource: resource})
			got := r.answer(want, a, err)
			if tally[got]++; got == disagrees {
				t.Errorf("%s: the policy says %q, but the controller %v", k.Resource, messages, err)
			}
		}
		edit := func(v variant, want blame, from, to any) {
			before := with(k, example, want.field, from)
			stored, resource := v.object(k.ToSpec(before)), createdFrom(k, before)
			if !r.store(t, k, stored, world{resource: resource}) {
				unsettled++
				return
			}
			check(v, want, edited(stored, k.ToSpec(with(k, before, want.field, to))), &stored, resource)
		}
		for i, rule := range rules.Allowed {
			v, f := variants[i%len(variants)], fieldAt(k, rule.Path)
			first, _ := usual(f)
			if i == 0 || rule.CreateOnly {
				check(v, blame{field: f}, v.object(k.ToSpec(with(k, example, f, unlisted(f)))), nil, nil)
			}
			if !rule.CreateOnly {
				edit(v, blame{field: f}, first, unlisted(f))
			}
		}
		for i, rule := range rules.Fixed {
			v, f := variants[i%len(variants)], fieldAt(k, rule.Path)
			first, second := usual(f)
			if strings.EqualFold(fmt.Sprint(first), fmt.Sprint(second)) {
				first = unlisted(f)
			}
			edit(v, blame{field: f, changed: true}, first, second)
			if f.ItemType() == schema.TypeBool {
				edit(v, blame{field: f, changed: true}, second, first)
			}
		}
	}
	t.Logf("%d fields have a list, and %d are fixed. The controller: %v. Never in order: %d", allowed, fixed, tally, unsettled)
	if doubtful := tally[failsEarlier] + unsettled; doubtful > tally[agrees]/20 || allowed < 1500 || fixed < 2500 {
		t.Error("too few rules were held against the controller")
	}
}

// A story draws an object, what Azure has, and a write, all about a few fields of one kind.
type story struct {
	*rapid.T
	// dice are even, where rapid would keep to the first few of a thousand kinds.
	dice *rand.Rand
	variant
	// fields are the ones that vary. They need have no rule.
	fields []*kind.Field
}

// sometimes holds in about one story of n.
func (s story) sometimes(n int) bool { return s.dice.IntN(n) == 0 }

func pick[T any](s story, from ...T) T { return from[s.dice.IntN(len(from))] }

// scalar draws from few values, so that the spec, the edit and Azure often have the same, in some spelling.
func (s story) scalar(f *kind.Field) any {
	first, second := usual(f)
	v := pick(s, first, first, second, second, unlisted(f), unlisted(f), nil)
	switch text, isText := v.(string); {
	case isText && s.sometimes(3):
		odd := []string{
			strings.ToUpper(text), strings.ToLower(text), strings.ReplaceAll(text, " ", ""), "", "É", "é",
			"2030-01-01T01:00:00+01:00", "2030-01-01T00:00:00Z", `{"a":1,"b":2}`, `{"b":2,"a":1}`,
		}
		return pick(s, append(odd, enum.Former(s.Kind, f)...)...)
	case v == 1.0 && s.sometimes(3):
		return 0.0
	}
	return v
}

// vary gives some of the fields other values, and some lists a further item or another order.
func (s story) vary(arguments values.Block, oneIn int) values.Block {
	out := values.CopyBlock(arguments)
	for _, f := range s.fields {
		if !s.sometimes(oneIn) {
			continue
		}
		before := out
		out = with(s.Kind, out, f, s.scalar(f))
		for path := f.Path; path != ""; path, _ = values.Split(path) {
			list := s.Fields.Find(path)
			had, _ := blockOf(s.Kind, before, list)[list.Name].([]any)
			b := blockOf(s.Kind, out, list)
			if has, _ := b[list.Name].([]any); len(had) > 0 && len(has) > 0 && values.Format(had[0]) != values.Format(has[0]) && s.sometimes(3) {
				b[list.Name] = pick(s, []any{has[0], had[0]}, []any{had[0], has[0]})
			}
		}
	}
	return out
}

// entry names one of the fields, or its block, as ignore-changes takes it.
func (s story) entry() string {
	path := pick(s, s.fields...).Path
	if parent, _ := values.Split(path); parent != "" && s.sometimes(2) {
		path = parent
	}
	for _, former := range s.Declared.Formers {
		if former.Successor == path && s.sometimes(2) {
			path = former.Path
		}
	}
	return pick(s, "", " ", "spec.forProvider.", ",\n") + manifestPath(s.Kind, s.Fields.Find(path)) + pick(s, "", " ,", "\n")
}

// twist sometimes changes what an object says beside forProvider.
func (s story) twist(o managed.Object, example values.Block) {
	annotate := func(name, value string) { meta.AddAnnotations(o, map[string]string{name: value}) }
	twists := map[string]func(){
		"ignore-changes":    func() { annotate(managed.IgnoreChanges, s.entry()) },
		"as-found":          func() { annotate(managed.AsFound, s.entry()) },
		"allow-replacement": func() { annotate(managed.AllowReplacement, pick(s, "true", " True", "false")) },
		"no record":         func() { meta.RemoveAnnotations(o, record.Annotation) },
		"deleted":           func() { o.SetDeletionTimestamp(&metav1.Time{Time: time.Unix(1, 0)}) },
		"initProvider":      func() { values.Set(o.Object, "spec.initProvider", s.ToSpec(s.vary(example, 1))) },
		"policies": func() {
			values.Set(o.Object, "spec.managementPolicies", pick(s,
				[]any{"Observe"}, []any{"Observe", "LateInitialize"}, []any{"Observe", "Create", "Delete"}, []any{"Observe", "Update"}, []any{"Observe", "Create", "Update"}))
		},
		"rotation": func() {
			if through := s.RebuiltThrough(s.fields[0]); through != "" {
				values.Set(o.Object, s.ManifestPath(through), "standin")
			}
		},
	}
	for _, name := range slices.Sorted(maps.Keys(twists)) {
		if s.sometimes(12) {
			twists[name]()
		}
	}
}

// variableFields are those whose values a story can draw.
func variableFields(k *kind.Kind) (fields []*kind.Field) {
	for f := range k.Fields.All() {
		plain := f.InSpec() && !f.IsBlock() && !f.Sensitive && f.Schema.Type != schema.TypeMap && (f.Schema.Item == nil || f.Schema.Item.Item == nil)
		if plain && (f.Schema.ForceNew || f.Replaces || k.RebuiltThrough(f) != "" || f.Former != nil || f.Allowed() != nil || enum.Numbers(f) != nil) {
			fields = append(fields, f)
		}
	}
	return fields
}

// TestPoliciesRefuseOnlyWhatTheControllerDoes has one exception, which no policy can
// avoid: a new object that says nothing of its resource is taken to have none.
func TestPoliciesRefuseOnlyWhatTheControllerDoes(t *testing.T) {
	t.Parallel()
	const storiesPerCheck = 60
	r, tally := theRig(t), map[string]int{}
	examples, fields := map[*kind.Kind]values.Block{}, map[*kind.Kind][]*kind.Field{}
	var weighted []*kind.Kind
	for _, k := range r.kinds {
		examples[k], fields[k] = exampleOf(t, k), variableFields(k)
		weighted = append(weighted, slices.Repeat([]*kind.Kind{k}, len(fields[k]))...)
	}
	tell := func(s story) {
		k := pick(s, weighted...)
		s.variant = pick(s, variantsOf(k)...)
		s.fields = []*kind.Field{pick(s, fields[k]...), pick(s, fields[k]...)}
		arguments := s.vary(examples[k], 1)
		sent := s.object(k.ToSpec(arguments))
		s.twist(sent, examples[k])
		var stored *managed.Object
		w := world{resource: createdFrom(k, s.vary(arguments, 8))}
		if s.sometimes(10) {
			w.config.IgnoreChanges = []string{"tags.owner", "noSuchField", s.entry()}
		}
		switch pick(s, "new", "adopting", "waiting", "existing", "existing", "existing", "existing", "existing") {
		case "new":
			w.resource = nil
		case "adopting":
			meta.SetExternalName(sent, ownName)
		case "waiting":
			stored, w.resource = &sent, nil
		default:
			stored = &sent
			r.store(s, k, sent, w)
			if s.sometimes(6) {
				arguments = s.vary(arguments, 2)
				if sent = edited(sent, k.ToSpec(arguments)); s.sometimes(2) {
					r.reconcile(s, k, sent, w)
				}
			}
		}
		if stored != nil {
			stored = new(sent)
			sent = edited(sent, k.ToSpec(s.vary(arguments, 2)))
			s.twist(sent, examples[k])
			if s.sometimes(12) {
				meta.SetExternalName(sent, meta.GetExternalName(sent)+"2")
				w.resource = createdFrom(k, spec.Part(k, sent.ForProvider()))
			}
		}

		messages := r.refusals(s, s.variant, sent, stored)
		a, err := r.assess(s, k, sent, w)
		if len(messages) == 0 {
			tally[fmt.Sprint("admitted, and the controller accepts: ", err == nil)]++
		}
		for _, message := range messages {
			b := blameIn(s, k, message)
			got := r.answer(b, a, err)
			if tally["refused, and the controller "+string(got)]++; got == disagrees {
				s.Fatalf("%s: the policy says %q, but the controller %v\nstored: %s\nsent: %s\nAzure: %s", k.Resource, message, err, values.Format(stored), values.Format(sent), values.Format(w.resource))
			}
			if stored != nil && valuesOf(k, *stored, b.field) == valuesOf(k, sent, b.field) {
				s.Fatalf("%s: the policy says %q to a write that leaves the field alone", k.Resource, message)
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		dice := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "stream")))
		for range storiesPerCheck {
			tell(story{T: t, dice: dice})
		}
	})
	t.Log(tally)
	if tally["refused, and the controller agrees"] < 300 || tally["admitted, and the controller accepts: true"] < 2000 {
		t.Error("too few stories show anything")
	}
}

// valuesOf writes what an object's forProvider and initProvider have for a field.
func valuesOf(k *kind.Kind, o managed.Object, f *kind.Field) string {
	var found []any
	parent, _ := values.Split(f.Path)
	for _, section := range []map[string]any{o.ForProvider(), o.InitProvider()} {
		arguments, _ := k.FromSpec(section, kind.ForProvider, nil)
		for _, b := range values.BlocksAt(arguments, parent) {
			found = append(found, b[f.Name])
		}
	}
	return values.Format(slices.DeleteFunc(found, func(v any) bool { return v == nil }))
}
