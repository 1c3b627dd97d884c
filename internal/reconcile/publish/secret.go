package publish

import (
	"errors"
	"maps"
	"slices"

	"github.com/providerazure/provider-azure/internal/model/kind"
)

// A Secret is the content of a connection Secret.
type Secret struct {
	Data map[string][]byte
	// Chosen are the keys in it that come from spec.publish. No other is ever changed or removed for it.
	Chosen []string
}

var errTaken = errors.New("the connection Secret has that key already, with a value that this object did not put there. Choose another key, or remove that one")

// Into returns a connection Secret with the chosen keys, and without those that are no longer chosen.
// A connection detail is copied from the Secret itself, which may be alone in having it.
func (p Publication) Into(held Secret, status map[string]any) (next Secret, absent Entries, taken []*kind.FieldError) {
	next.Data = map[string][]byte{}
	maps.Copy(next.Data, held.Data)
	last := map[string]string{}
	for _, key := range held.Chosen {
		if value, found := next.Data[key]; found && !isReserved(p.kind, key) {
			last[key] = string(value)
			delete(next.Data, key)
		}
	}
	picked, absent := p.ToSecret.Pick(status, next.Data, last)
	for _, key := range slices.Sorted(maps.Keys(picked)) {
		if other, found := next.Data[key]; found && string(other) != picked[key] {
			taken = append(taken, &kind.FieldError{Path: pathOf(SecretKeysPath, key), Err: errTaken})
			continue
		}
		next.Data[key], next.Chosen = []byte(picked[key]), append(next.Chosen, key)
	}
	return next, absent, taken
}
