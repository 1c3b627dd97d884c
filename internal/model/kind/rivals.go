package kind

import (
	"slices"

	"github.com/providerazure/provider-azure/internal/model/values"
)

// Rivals returns the arguments that can't have a value beside a field.
func (k *Kind) Rivals(f *Field) []*Field {
	k.paired.Do(k.pairRivals)
	return k.rivals[f]
}

// pairRivals works both ways, as azurerm states many conflicts on one side only.
func (k *Kind) pairRivals() {
	k.rivals = map[*Field][]*Field{}
	for f := range k.Fields.All() {
		parent, _ := values.Split(f.Path)
		paths := slices.Concat(f.Schema.ConflictsWith, f.Schema.ExactlyOneOf)
		for _, name := range f.Excludes {
			paths = append(paths, values.Join(parent, name))
		}
		for _, path := range paths {
			rival := k.Fields.Find(path)
			if rival != nil && rival != f && rival.Former == nil && f.Former == nil && !slices.Contains(k.rivals[f], rival) {
				k.rivals[f], k.rivals[rival] = append(k.rivals[f], rival), append(k.rivals[rival], f)
			}
		}
	}
}

// RebuiltThrough returns the argument that permits the rebuild that a change of
// a field takes, or "".
func (k *Kind) RebuiltThrough(f *Field) string {
	for path := f.Path; path != ""; path, _ = values.Split(path) {
		if through := k.Fields.Find(path).RebuiltThrough; through != "" {
			return through
		}
	}
	return ""
}
