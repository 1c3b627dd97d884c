package diff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

const tagsArgument = "tags"

// DefaultTags are those of a configuration. Each is enforced by itself, so a resource
// whose spec has no tags keeps its others.
type DefaultTags map[string]string

// tagsOf returns the argument that holds a resource's tags, or nil.
func tagsOf(k *kind.Kind) *kind.Field {
	if f := k.Fields.Find(tagsArgument); f != nil && f.Argument && f.Former == nil && f.Schema.Type == schema.TypeMap {
		return f
	}
	return nil
}

// Vet returns why the defaults would not reach a kind's resource as they are written, or nil.
func (d DefaultTags) Vet(k *kind.Kind) error {
	f := tagsOf(k)
	if f == nil {
		return nil
	}
	tags := values.Block{}
	for _, key := range slices.Sorted(maps.Keys(d)) {
		if twin, taken := f.Key(tags, key); taken {
			return fmt.Errorf("%q and %q are one tag to Azure", twin, key)
		}
		tags[key] = d[key]
	}
	return f.Vet(tags)
}

// AddTo gives a create's arguments the defaults that they have no tag for.
func (d DefaultTags) AddTo(k *kind.Kind, arguments values.Block) {
	f := tagsOf(k)
	if f == nil {
		return
	}
	own, _ := arguments[f.Name].(values.Block)
	if tags := d.beside(f, own); len(tags) > 0 {
		maps.Copy(tags, own)
		arguments[f.Name] = tags
	}
}

// beside returns the defaults that no own tag overrides.
func (d DefaultTags) beside(f *kind.Field, own ...values.Block) values.Block {
	tags := values.Block{}
	for _, key := range slices.Sorted(maps.Keys(d)) {
		if !slices.ContainsFunc(own, func(m values.Block) bool { _, has := f.Key(m, key); return has }) {
			tags[key] = d[key]
		}
	}
	return tags
}

// defaults returns the tags that the configuration adds to the spec's.
func (in Intent) defaults(f *kind.Field) values.Block {
	own, _ := in.Spec[f.Name].(values.Block)
	atCreate, _ := in.Init[f.Name].(values.Block)
	if in.Late.Covers(f.Path, own) {
		own = nil
	}
	return in.Tags.beside(f, own, atCreate)
}

// bracketless escapes a key, so that it stays one item of a path.
var bracketless = strings.NewReplacer("%", "%25", "[", "%5B", "]", "%5D")

// tagPath is the path by which the record remembers that a default tag was given.
func tagPath(key string) string {
	return tagsArgument + "[" + bracketless.Replace(strings.ToLower(key)) + "]"
}

func isTagPath(path string) bool { return strings.HasPrefix(path, tagsArgument+"[") }

// defaultPaths lists the default tags that the resource is to have, or can't be rid of.
func (in Intent) defaultPaths() (paths []string) {
	f := tagsOf(in.Kind)
	if f == nil {
		return nil
	}
	for key := range in.defaults(f) {
		paths = append(paths, tagPath(key))
	}
	if in.areFixed(f) {
		paths = append(paths, slices.DeleteFunc(slices.Clone(in.WasSet), func(path string) bool { return !isTagPath(path) })...)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// areFixed reports whether other tags would take another resource. No default is worth that.
func (in Intent) areFixed(tags *kind.Field) bool {
	return tags.Schema.ForceNew || tags.Replaces || in.Kind.Immutable
}

// hasDefaults reports whether a field holds tags to which the configuration adds, or has added.
func (in Intent) hasDefaults(f *kind.Field) bool {
	return f.Path == tagsArgument && f == tagsOf(in.Kind) && (len(in.Tags) > 0 || slices.ContainsFunc(in.WasSet, isTagPath))
}

// withDefaults lays the default tags under the merged ones, and takes out those that are defaults no longer.
func (m *merger) withDefaults(f *kind.Field, merged any) any {
	if m.Elsewhere.Has(f) || slices.Contains(m.Keep, f.Path) {
		return merged
	}
	have, _ := m.top.observed[f.Name].(values.Block)
	own, _ := m.wanted(f, m.top).(values.Block)
	atCreate, _ := m.Init[f.Name].(values.Block)
	tags, _ := merged.(values.Block)
	if merged == nil && !slices.Contains(m.Reset, f.Path) {
		tags = have
	}
	tags, defaults, fixed := values.Overlay(nil, tags), m.defaults(f), m.areFixed(f)
	for key, value := range have {
		_, isOwn := f.Key(own, key)
		_, isInitial := f.Key(atCreate, key)
		_, isDefault := f.Key(defaults, key)
		switch wasDefault := slices.Contains(m.WasSet, tagPath(key)); {
		case isOwn || isInitial || m.Elsewhere.hasKey(f, key):
		case fixed && (isDefault || wasDefault):
			tags[key] = value
		case wasDefault:
			delete(tags, key)
		}
	}
	for key, value := range defaults {
		if spelt, _ := f.Key(have, key); !fixed && !m.Elsewhere.hasKey(f, key) {
			tags[spelt] = value
		}
	}
	if len(tags) == 0 && len(have) == 0 {
		return merged
	}
	return tags
}
