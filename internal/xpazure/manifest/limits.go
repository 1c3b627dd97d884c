package manifest

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

const (
	// MaxBytes limits one file, and one document with its aliases expanded.
	MaxBytes = 64 << 20
	// MaxDepth limits how deeply the maps and lists of a document nest.
	MaxDepth = 200
	// MaxInputBytes limits the text of a whole input, with its aliases expanded.
	MaxInputBytes = 256 << 20
	// MaxInputValues limits the keys and values of a whole input, with its aliases expanded.
	MaxInputValues = 10_000_000
)

// A LimitError says that input was refused for its size.
type LimitError struct{ message string }

func (e *LimitError) Error() string { return e.message }

func overLimit(format string, args ...any) error { return &LimitError{fmt.Sprintf(format, args...)} }

// A size is what has been read of an input.
type size struct{ bytes, values int }

func (s *size) check() error {
	const rest = "; the rest was not read"
	switch {
	case s.bytes > MaxInputBytes:
		return overLimit("with its aliases expanded, the whole input is larger than the limit of %d MiB"+rest, MaxInputBytes>>20)
	case s.values > MaxInputValues:
		return overLimit("with its aliases expanded, the whole input has more than the limit of %d million keys and values"+rest, MaxInputValues/1_000_000)
	}
	return nil
}

func (s *size) addFile(length int) error {
	if length > MaxBytes {
		return overLimit("the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	s.bytes += length
	return s.check()
}

// addDocument counts a document with its aliases expanded. The length of its
// text was counted with its file.
func (s *size) addDocument(root *yaml.Node, length int) error {
	var own size
	var visit func(node *yaml.Node, depth int) error
	visit = func(node *yaml.Node, depth int) error {
		node = resolve(node)
		if depth > MaxDepth {
			return overLimit("the document nests deeper than the limit of %d levels", MaxDepth)
		}
		own.values++
		if own.bytes += len(node.Value) + 1; own.bytes > MaxBytes {
			return overLimit("with its aliases expanded, the document is larger than the limit of %d MiB", MaxBytes>>20)
		}
		for _, child := range node.Content {
			if err := visit(child, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	if err := visit(root, 0); err != nil {
		return err
	}
	s.bytes += max(0, own.bytes-length)
	s.values += own.values
	return s.check()
}
