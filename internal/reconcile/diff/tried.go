package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/values"
)

// Tried is about the paths that an update has set for the first time, while it is not
// known whether that update reached Azure. It holds digests of what Azure had before.
// The values given to its methods must hold no secret.
type Tried map[string]string

// With returns t and the paths that it lacks.
func (t Tried) With(paths []string, observed values.Block) Tried {
	with := Tried{}
	for _, path := range paths {
		with[path] = digestAround(path, observed)
	}
	maps.Copy(with, t)
	return with
}

// Reached lists the paths whose values have changed since. They count as set, so
// that taking the edit back undoes it. The others never were the user's in Azure.
func (t Tried) Reached(observed values.Block) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(path string) bool { return t[path] == digestAround(path, observed) })
}

// digestAround takes the whole list for a path inside one.
func digestAround(path string, observed values.Block) string {
	field, _, _ := strings.Cut(path, "[")
	if v := values.Get(observed, field); !values.IsZero(v) {
		return Digest(v)
	}
	return ""
}
