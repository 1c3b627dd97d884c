package lives

import (
	"bytes"
	"crypto/sha256"
	"maps"
	"slices"
)

// Touched returns, sorted, the examples of which the record has no result that still counts.
func (r Record) Touched(fingerprints map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(fingerprints)), func(name string) bool { return r[name].Fingerprint == fingerprints[name] })
}

// Draw returns up to size of the names. One seed always draws the same ones.
func Draw(names []string, size int, seed string) []string {
	lot := func(name string) []byte {
		sum := sha256.Sum256([]byte(seed + " " + name))
		return sum[:]
	}
	return slices.SortedFunc(slices.Values(names), func(a, b string) int { return bytes.Compare(lot(a), lot(b)) })[:min(size, len(names))]
}
