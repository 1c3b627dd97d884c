// Package edit gives a YAML or JSON document another value by changing as little of its text
// as it can. Comments, order, quoting, blank lines, anchors and line ends stay.
package edit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// maxRounds bounds the work on a text that the edits don't bring nearer to its value.
const maxRounds = 200

// Hints say where new keys go.
type Hints struct {
	// Successors lists, for a key, those that take its place if it goes as they come.
	Successors map[string][]string
	// After names, for a key, the one behind which it is added. Any other goes last.
	After map[string]string
}

// To returns the text with the wanted value. It edits in rounds, each of which reads the text anew
// and makes the changes that don't touch each other, until Kubernetes would read that value.
func To(text []byte, want any, hints Hints) ([]byte, error) {
	want = values.Copy(want)
	for range maxRounds {
		have, err := manifest.Decode(text)
		if err != nil {
			return nil, fmt.Errorf("the edited text would be broken: %w", err)
		}
		if have = values.Copy(have); reflect.DeepEqual(have, want) {
			return text, nil
		}
		d, err := parse(text)
		if err != nil {
			return nil, err
		}
		r := round{document: d, hints: hints}
		r.value(d.root, have, want)
		if len(r.edits) == 0 {
			r.edits = r.expansions
		}
		if len(r.edits) == 0 {
			break
		}
		text = apply(text, r.edits)
	}
	return nil, errors.New("its layout is not one that can be edited; write it without anchors, tags and explicit keys")
}

// A change replaces some of the text.
type change struct {
	span
	with string
}

// An edit is changes, in order, that are made together or not at all.
type edit []change

// apply leaves out each edit that touches an earlier one.
func apply(text []byte, edits []edit) []byte {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a[0].start, b[0].start) })
	var out []byte
	done := -1
	for _, e := range edits {
		if e[0].start <= done {
			continue
		}
		for _, c := range e {
			out = append(append(out, text[max(done, 0):c.start]...), c.with...)
			done = c.end
		}
	}
	return append(out, text[max(done, 0):]...)
}

// A round collects the edits for one reading of the text.
type round struct {
	*document

	hints Hints
	edits []edit
	// expansions write out an alias or a merge. They wait until all else is done, as the edit of an anchor may serve.
	expansions []edit
}

// value edits a node in place. It reports false if the node has to be written anew.
func (r *round) value(n *yaml.Node, have, want any) bool {
	switch {
	case reflect.DeepEqual(have, want):
	case !editable(n, have, want):
		return false
	case n.Kind == yaml.AliasNode:
		r.expansions = append(r.expansions, edit{{r.span(n), r.inline(want)}})
	case n.Kind == yaml.ScalarNode:
		r.edits = append(r.edits, r.rewrite(n, want))
	case n.Kind == yaml.MappingNode:
		r.mapping(n, have.(map[string]any), want.(map[string]any))
	case isMap(want):
		r.edits = append(r.edits, r.unwrap(n))
	default:
		for i, item := range n.Content {
			r.value(item, have.([]any)[i], want.([]any)[i])
		}
	}
	return true
}

func isMap(v any) bool {
	_, is := v.(map[string]any)
	return is
}

func isScalar(v any) bool {
	_, isList := v.([]any)
	return !isList && !isMap(v)
}

// editable reports whether a node's value is near enough in shape to the wanted one.
func editable(n *yaml.Node, have, want any) bool {
	switch {
	case n.Kind == yaml.AliasNode || reflect.DeepEqual(have, want):
		return true
	case n.Kind == yaml.ScalarNode:
		return have != nil && isScalar(want)
	case n.Kind == yaml.MappingNode:
		return isMap(have) && isMap(want) && !values.IsZero(want) && len(n.Content) > 0
	}
	haveItems, _ := have.([]any)
	if isMap(want) {
		return len(haveItems) == 1 && isMap(haveItems[0])
	}
	wantItems, _ := want.([]any)
	if len(wantItems) != len(n.Content) || len(haveItems) != len(n.Content) {
		return false
	}
	for i, item := range n.Content {
		if !editable(item, haveItems[i], wantItems[i]) {
			return false
		}
	}
	return len(wantItems) > 0
}

// mapping renames, adds and removes keys, one sort in a round, and edits the values of the others.
func (r *round) mapping(n *yaml.Node, have, want map[string]any) {
	var added, removed []string
	merged := false
	for _, key := range slices.Sorted(maps.Keys(want)) {
		switch old, had := have[key]; {
		case !had:
			added = append(added, key)
		case reflect.DeepEqual(old, want[key]):
		default:
			if e, written := entryOf(n, key); !written {
				merged = true
			} else if !r.value(e.value(), old, want[key]) {
				r.drop(r.replace(e, want[key]), nested(e.value()))
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(have)) {
		if _, stays := want[key]; !stays {
			removed = append(removed, key)
		}
	}
	switch {
	case r.rename(n, removed, added):
	case len(added) > 0 && !mergesAny(n, removed):
		r.edits = append(r.edits, r.add(n, added[0], want[added[0]]))
		return
	}
	for _, key := range removed {
		if e, written := entryOf(n, key); !written {
			merged = true
		} else if len(added) == 0 && len(n.Content) > 2 {
			r.drop(r.remove(e), slices.Concat(nested(e.key()), nested(e.value())))
		}
	}
	if e, merges := entryOf(n, mergeKey); merges && merged {
		r.unmerge(e, have)
	}
}

// mergesAny reports whether a map has one of the keys only from a merge.
func mergesAny(n *yaml.Node, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		_, written := entryOf(n, key)
		return !written
	})
}

// rename reports whether any key gets its successor's name.
func (r *round) rename(n *yaml.Node, removed, added []string) bool {
	for _, key := range removed {
		for _, successor := range r.hints.Successors[key] {
			if e, written := entryOf(n, key); written && slices.Contains(added, successor) {
				r.edits = append(r.edits, r.rewrite(e.key(), successor))
				return true
			}
		}
	}
	return false
}

// unmerge writes out the keys that a map has from a merge.
func (r *round) unmerge(merge entry, have map[string]any) {
	own := maps.Clone(have)
	maps.DeleteFunc(own, func(key string, _ any) bool {
		_, written := entryOf(merge.in, key)
		return written
	})
	if aliases := r.aliasesOf(nested(merge.value())); len(aliases) > 0 {
		r.expansions = append(r.expansions, aliases...)
		return
	}
	r.expansions = append(r.expansions, r.replaceBy(merge, own))
}

// drop adds an edit that loses some nodes. Aliases of them are written out first.
func (r *round) drop(e edit, nodes []*yaml.Node) {
	if aliases := r.aliasesOf(nodes); len(aliases) > 0 {
		r.edits = append(r.edits, aliases...)
		return
	}
	r.edits = append(r.edits, e)
}

// aliasesOf returns the edits that write out each alias of some nodes.
func (r *round) aliasesOf(nodes []*yaml.Node) (edits []edit) {
	for _, n := range nodes {
		for _, alias := range r.aliases[n] {
			var value any
			if n.Decode(&value) == nil { // Else the text breaks, and To says so.
				edits = append(edits, edit{{r.span(alias), r.inline(value)}})
			}
		}
	}
	return edits
}
