package lifecycle

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/internal/model/values"
)

// changedPaths returns where two JSON values differ. It names no value, since
// some are secret.
func changedPaths(path string, a, b any) []string {
	blockA, okA := a.(values.Block)
	blockB, okB := b.(values.Block)
	if !okA || !okB {
		if values.Format(a) == values.Format(b) {
			return nil
		}
		return []string{path}
	}
	var paths []string
	for _, key := range sets.List(sets.KeySet(blockA).Union(sets.KeySet(blockB))) {
		paths = append(paths, changedPaths(values.Join(path, key), blockA[key], blockB[key])...)
	}
	return paths
}

// indirect matches the spec's fields that have no namesake in the status.
var indirect = regexp.MustCompile(`(Ref|Refs|Selector)$`)

// unmet describes each value of a merge patch that a status doesn't show. Lists
// match in any order. A removed field is met by anything, as Azure may keep it.
func unmet(path string, want, have any) []string {
	switch want := want.(type) {
	case nil:
		return nil
	case values.Block:
		block, _ := have.(values.Block)
		var found []string
		for _, key := range slices.Sorted(maps.Keys(want)) {
			if !indirect.MatchString(key) {
				found = append(found, unmet(values.Join(path, key), want[key], block[key])...)
			}
		}
		return found
	case []any:
		items, _ := have.([]any)
		lacking := slices.ContainsFunc(want, func(wanted any) bool {
			return !slices.ContainsFunc(items, func(item any) bool { return unmet(path, wanted, item) == nil })
		})
		if !lacking && len(items) == len(want) {
			return nil
		}
	default:
		if values.Format(want) == values.Format(have) || have == nil && values.IsZero(values.Copy(want)) {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is %s in Azure, not %s", path, values.Format(have), values.Format(want))}
}
