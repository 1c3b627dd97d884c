// Package respell gives the IDs in Resource Manager's replies the letter case that azurerm
// expects. Azure ignores the case of an ID, and returns it in many. Much of azurerm refuses all
// but one, or compares IDs as text and then takes a resource for missing.
package respell

import (
	"slices"
	"strings"
	"sync"
)

// spellings gives azurerm's spellings of a namespace by its lower-case name, and those of a
// segment of a type by "namespace/segment". The first is preferred.
var spellings = sync.OnceValue(func() map[string][]string {
	all := map[string][]string{}
	for namespace, words := range types {
		for word := range strings.FieldsSeq(words) {
			key := strings.ToLower(word)
			if key != namespace {
				key = namespace + "/" + key
			}
			all[key] = append(all[key], word)
		}
	}
	return all
})

// outer are the segments that belong to no namespace.
var outer = map[string]string{"subscriptions": "subscriptions", "resourcegroups": "resourceGroups", "providers": "providers"}

// A Speller knows how one object spells its IDs and names. The zero one knows only azurerm's types.
type Speller struct {
	// written is all that the user wrote, sorted.
	written []string
	// known are the segments of IDs, the firmest first.
	known [][]string
}

// For returns the Speller of a resource with an ID, given the texts in its spec, and those that were last read of it.
func For(id string, written, read []string) Speller {
	s := Speller{written: slices.Sorted(slices.Values(written))}
	for _, text := range slices.Concat([]string{id}, s.written, slices.Sorted(slices.Values(read))) {
		for part := range strings.SplitSeq(text, "|") {
			if isID(part) {
				s.known = append(s.known, strings.Split(part[1:], "/"))
			}
		}
	}
	return s
}

func isID(text string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(text, "/"), "/")
	return strings.HasPrefix(text, "/") && (strings.EqualFold(first, "subscriptions") || strings.EqualFold(first, "providers"))
}

// id changes nothing but the letter case. An ID that the user wrote as it is may be part of a
// document that Azure only stores, and stays.
func (s Speller) id(id string) string {
	if slices.ContainsFunc(s.written, func(text string) bool { return strings.Contains(text, `"`+id+`"`) || text == id }) {
		return id
	}
	segments, known, namespace := strings.Split(id[1:], "/"), slices.Clone(s.known), ""
	for i, given := range segments {
		known = slices.DeleteFunc(known, func(k []string) bool { return len(k) <= i || !strings.EqualFold(k[i], given) })
		own, lower := "", strings.ToLower(given)
		if len(known) > 0 {
			own = known[0][i]
		}
		switch {
		case i%2 == 0 && outer[lower] != "" && (namespace == "" || lower == "providers"):
			segments[i] = outer[lower]
		case i%2 == 0:
			segments[i] = among(spellings()[namespace+"/"+lower], own, given)
		case strings.EqualFold(segments[i-1], "providers"):
			segments[i], namespace = among(spellings()[lower], own, given), lower
		case own != "":
			segments[i] = own
		default:
			segments[i] = s.name(given)
		}
	}
	return "/" + strings.Join(segments, "/")
}

// among returns the object's own spelling or else the given one, if azurerm has it or has none at all.
func among(accepted []string, own, given string) string {
	for _, word := range []string{own, given} {
		if word != "" && (accepted == nil || slices.Contains(accepted, word)) {
			return word
		}
	}
	if accepted == nil {
		return given
	}
	return accepted[0]
}

// name returns the user's spelling of a name, as azurerm fills many fields with a segment of an ID.
func (s Speller) name(given string) string {
	if i := slices.IndexFunc(s.written, func(text string) bool { return strings.EqualFold(text, given) }); i >= 0 && !slices.Contains(s.written, given) {
		return s.written[i]
	}
	return given
}
