// Package lives keeps the record of what `make test-generated` has seen of each generated
// example. A result counts only while the example and its kind's declaration stay as they were.
package lives

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// File is the record's path in the repository.
const File = "test/examples/lives.txt"

const header = "# Written by make test-generated. DO NOT EDIT.\n# The example, its fingerprint, and its life on plain and on mangled replies.\n"

// An Outcome is how a life ended.
type Outcome string

// The outcomes.
const (
	Complete Outcome = "complete"
	Failed   Outcome = "failed"
)

// A Result is what one run saw of one example.
type Result struct {
	Fingerprint    string
	Plain, Mangled Outcome
}

// Complete reports whether both lives were.
func (r Result) Complete() bool { return r.Plain == Complete && r.Mangled == Complete }

// A Record has the latest result of each example, by its path under examples/generated.
type Record map[string]Result

// Parse reads what Format has written.
func Parse(text []byte) (Record, error) {
	record := Record{}
	for i, line := range strings.Split(string(text), "\n") {
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0] == "#":
		case len(words) != 4:
			return nil, fmt.Errorf("line %d of %s is damaged; remove it, and run `make test-touched`", i+1, File)
		default:
			record[words[0]] = Result{Fingerprint: words[1], Plain: Outcome(words[2]), Mangled: Outcome(words[3])}
		}
	}
	return record, nil
}

// Format returns the content of File.
func (r Record) Format() []byte {
	text := bytes.NewBufferString(header)
	for _, name := range slices.Sorted(maps.Keys(r)) {
		fmt.Fprintln(text, name, r[name].Fingerprint, r[name].Plain, r[name].Mangled)
	}
	return text.Bytes()
}
