package facts

import (
	"maps"
	"slices"
	"strings"
)

// A spelling is one scalar as it was written and as it was read.
type spelling struct {
	*sample
	written, read any
}

// deriveRespells returns, by path, each respelling that some value shows and none contradicts.
func deriveRespells(sightings map[string][]sighting) map[string][]Respelling {
	spellings := map[string][]spelling{}
	for path, all := range sightings {
		for _, s := range all {
			s.addSpellings(path, spellings)
		}
	}
	respells := map[string][]Respelling{}
	for path, all := range spellings {
		var shown []Respelling
		for _, s := range all {
			shown = append(shown, s.shows()...)
		}
		shown = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(shown))), func(r Respelling) bool {
			return slices.ContainsFunc(all, func(s spelling) bool { return r.apply(s.read, s.id) != s.read })
		})
		if slices.Contains(shown, asLower) {
			shown = []Respelling{asLower}
		}
		if len(shown) > 0 {
			respells[path] = shown
		}
	}
	return respells
}

func (s sighting) addSpellings(path string, to map[string][]spelling) {
	add := func(path string, written, read any) {
		if isScalar(written) && isScalar(read) {
			to[path] = append(to[path], spelling{s.sample, written, read})
		}
	}
	for key, written := range s.object {
		for other := range s.other {
			if isID(key) && strings.EqualFold(key, other) {
				add(join(path, anyKey), key, other)
			}
		}
		if !fieldName.MatchString(key) {
			continue
		}
		add(join(path, key), written, s.other[key])
		items, _ := written.([]any)
		if read, _ := s.other[key].([]any); len(read) == len(items) {
			for i := range items {
				add(join(path, key)+".*", items[i], read[i])
			}
		}
	}
}

func isScalar(v any) bool {
	switch v.(type) {
	case string, bool, float64:
		return true
	}
	return false
}

// shows returns the respellings that bring the written value to the read one, or a part of the way in letter case.
func (s spelling) shows() []Respelling {
	if s.written == s.read {
		return nil
	}
	written, _ := s.written.(string)
	read, _ := s.read.(string)
	candidates := append(slices.Collect(maps.Keys(respellers)), asText)
	if segments := strings.Split(read, "/"); isID(read) {
		for i, segment := range segments {
			if isTypeSegment(segments, i) || singleton(segment) {
				candidates = append(candidates, Respelling(segmentPrefix+segment))
			}
		}
	} else if word.MatchString(read) && asRegion.apply(written, s.id) != read {
		candidates = append(candidates, Respelling(wordPrefix+read))
	}
	return slices.DeleteFunc(candidates, func(r Respelling) bool {
		respelt := r.apply(s.written, s.id)
		return respelt == s.written || respelt != s.read && (!isID(read) || !strings.EqualFold(written, read))
	})
}
