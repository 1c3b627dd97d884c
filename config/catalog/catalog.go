// Package catalog is the whole family as the generator last saw it, for programs
// that deal in all kinds. A provider imports only its own member's folder.
package catalog

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// Entries returns every shipped kind.
func Entries() kind.Index { return slices.Clone(index) }

// Find returns the shipped kind of that group and name.
func Find(gk schema.GroupKind) (entry kind.Entry, namespaced, ok bool) { return index.Find(gk) }

// Declarations returns what is declared of every shipped kind, with what the
// generator has derived.
func Declarations() (all []declare.Declaration) {
	for _, member := range Members {
		all = append(all, member().Declarations()...)
	}
	return all
}
