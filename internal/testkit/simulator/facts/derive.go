package facts

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Derive works out the facts that recordings bear out. Their order doesn't matter.
func Derive(recordings []Recording) Facts {
	byType := map[string][]*sample{}
	for _, r := range recordings {
		for _, s := range r.samples() {
			key := strings.ToLower(s.id.Type)
			byType[key] = append(byType[key], s)
		}
	}
	f := Facts{}
	for _, samples := range byType {
		name := samples[0].id.Type
		t := Type{Stateless: true}
		sightings := map[string][]sighting{}
		for _, s := range samples {
			name = min(name, s.id.Type)
			t.Stateless = t.Stateless && s.read.Get(statePath) == nil
			for _, p := range s.places {
				if p.other != nil {
					sightings[p.path] = append(sightings[p.path], sighting{s, p})
				}
			}
		}
		t.Respells = deriveRespells(sightings)
		for _, path := range slices.Sorted(maps.Keys(sightings)) {
			t.deriveAt(path, sightings[path])
		}
		slices.SortFunc(t.Cases, func(a, b Case) int {
			return strings.Compare(fmt.Sprint(len(a.When), a.Condition), fmt.Sprint(len(b.When), b.Condition))
		})
		f[name] = t
	}
	return f
}

const statePath = "properties.provisioningState"

// A sighting is an object as one resource wrote it and read it back.
type sighting struct {
	*sample
	place
}

// deriveAt adds the fills and withholdings of the members of the object at a path.
func (t *Type) deriveAt(path string, sightings []sighting) {
	keys := map[string]bool{}
	for _, s := range sightings {
		for _, key := range slices.Concat(slices.Collect(maps.Keys(s.object)), slices.Collect(maps.Keys(s.other))) {
			keys[key] = true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		at := join(path, key)
		if !fieldName.MatchString(key) || leftToTheStore(at) {
			continue
		}
		for _, f := range deriveFills(at, sightings) {
			if f.template == "{Location}" && at == "location" {
				// The store compares locations by their canonical names.
				f.template, t.Respells[at] = "{location}", []Respelling{asRegion}
			}
			t.caseOf(f.Condition).Fills[at] = f.template
		}
		if condition, ok := deriveWithholding(at, sightings); ok {
			c := t.caseOf(condition)
			c.Withholds = append(c.Withholds, at)
		}
	}
}

// leftToTheStore tells whether the generic store, or the tenant's own policy, decides a path.
func leftToTheStore(path string) bool {
	return slices.Contains([]string{"id", "name", "type", "tags", "systemData", statePath}, path) || strings.HasPrefix(path, "identity.")
}

func (t *Type) caseOf(condition Condition) *Case {
	i := slices.IndexFunc(t.Cases, func(c Case) bool { return reflect.DeepEqual(c.Condition, condition) })
	if i < 0 {
		i, t.Cases = len(t.Cases), append(t.Cases, Case{Condition: condition, Fills: map[string]any{}})
	}
	return &t.Cases[i]
}

// variantsOf returns the condition that admits the variants that were sighted, as written or as read.
func variantsOf(sightings []sighting) map[string][]string {
	var when map[string][]string
	for _, s := range sightings {
		for _, path := range slices.Concat(slices.Collect(maps.Keys(s.variant)), slices.Collect(maps.Keys(s.otherVariant))) {
			if when[path] != nil {
				continue
			}
			var values []string
			for _, each := range sightings {
				values = append(values, each.variant[path])
				if read := each.otherVariant[path]; read != "" {
					values = append(values, read)
				}
			}
			if when == nil {
				when = map[string][]string{}
			}
			when[path] = slices.Compact(slices.Sorted(slices.Values(values)))
		}
	}
	return when
}

type fill struct {
	Condition
	template any
}

// deriveFills returns what Azure gives for a path that a write leaves out:
// one value if all sightings agree, and otherwise one for each variant in which several do.
func deriveFills(path string, sightings []sighting) []fill {
	_, key := split(path)
	since := ""
	for _, s := range sightings {
		if s.other[key] != nil && (since == "" || s.version < since) {
			since = s.version
		}
	}
	unwritten := slices.DeleteFunc(slices.Clone(sightings), func(s sighting) bool { return member(s.object, key) != nil })
	// An API version that is older than the field is no evidence against it.
	relevant := slices.DeleteFunc(slices.Clone(unwritten), func(s sighting) bool { return s.version < since })
	if len(relevant) == len(unwritten) {
		since = ""
	}
	if template := agreed(path, relevant); shapeOnly(template) {
		return []fill{{Condition{Since: since}, template}}
	} else if template != nil {
		return []fill{{Condition{Since: since, When: variantsOf(relevant)}, template}}
	}
	byVariant := map[string][]sighting{}
	for _, s := range relevant {
		byVariant[fmt.Sprint(s.variant)] = append(byVariant[fmt.Sprint(s.variant)], s)
	}
	var fills []fill
	for _, name := range slices.Sorted(maps.Keys(byVariant)) {
		c := Condition{Since: since, When: variantsOf(byVariant[name])}
		admitted := slices.DeleteFunc(slices.Clone(relevant), func(s sighting) bool { return !c.holds("", s.variant) })
		if template := agreed(path, admitted); template != nil && len(byVariant[name]) > 1 {
			fills = append(fills, fill{c, template})
		}
	}
	return fills
}

// agreed returns the template that all sightings have at a path, or nil.
func agreed(path string, sightings []sighting) (template any) {
	_, key := split(path)
	for i, s := range sightings {
		next, _ := s.generalize(path, s.other[key], s.place)
		if i > 0 {
			next = common(template, next)
		}
		if template = next; template == nil {
			break
		}
	}
	return template
}

// deriveWithholding tells whether a path was written and never read. A
// zero value is no evidence, since many services leave those out.
func deriveWithholding(path string, sightings []sighting) (Condition, bool) {
	_, key := split(path)
	var written []sighting
	secret := true
	for _, s := range sightings {
		if member(s.other, key) != nil || s.doubts(path) {
			return Condition{}, false
		}
		if v := s.object[key]; !isZero(v) {
			written = append(written, s)
			secret = secret && placeholder.MatchString(s.object.Text(key))
		}
	}
	if secret || path == "location" {
		return Condition{}, len(written) > 0
	}
	return Condition{When: variantsOf(written)}, len(written) > 0
}

func isZero(v any) bool {
	switch v := v.(type) {
	case map[string]any:
		return len(v) == 0
	case []any:
		return len(v) == 0
	}
	return v == nil || reflect.ValueOf(v).IsZero()
}
