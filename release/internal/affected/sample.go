package affected

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// WithSample returns, in the list's order, the chosen members and up to size of the rest.
// One seed always draws the same ones.
func WithSample(members []family.Member, chosen []string, size int, seed string) []string {
	var all []string
	for _, member := range members {
		all = append(all, member.Name)
	}
	rest := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(chosen, name) })
	lot := func(name string) []byte {
		sum := sha256.Sum256([]byte(seed + " " + name))
		return sum[:]
	}
	slices.SortFunc(rest, func(a, b string) int { return bytes.Compare(lot(a), lot(b)) })
	left := rest[min(size, len(rest)):]
	return slices.DeleteFunc(all, func(name string) bool { return slices.Contains(left, name) })
}
