package unknown

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

const (
	keyed   = mark + "apply, as "
	perhaps = ", or unset)"
)

// Of returns a stand-in for the value that a key determines. Equal keys give equal stand-ins.
func Of(key string) string {
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%s%x)", keyed, sum[:8])
}

// Maybe is Of for a field that may also end up with no value.
func Maybe(key string) string { return strings.TrimSuffix(Of(key), ")") + perhaps }

// IsMaybe reports whether a value is one of Maybe's.
func IsMaybe(v any) bool {
	text, _ := v.(string)
	return strings.HasPrefix(text, keyed) && strings.HasSuffix(text, perhaps)
}

// Is reports whether a value is a text with a stand-in. Unlike In, it does not look into maps and lists.
func Is(v any) bool {
	text, _ := v.(string)
	return strings.Contains(text, mark)
}

// Comparable reports whether a text that equals this one stands for the same value: all its stand-ins have a key.
func Comparable(text string) bool { return strings.Count(text, mark) == strings.Count(text, keyed) }
