// Package facts holds what recordings show of each resource type: what Azure
// fills in, respells and withholds. It derives those facts, stores them as
// data, and applies them where the simulator's written rules are silent.
package facts

import (
	"bytes"
	_ "embed" // The facts are part of the binary.
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Facts are keyed by resource type.
//
// A path in them is a body's keys joined by dots. "*" stands for each item of
// a list, and "{key}" for the keys of an object that is keyed by IDs.
type Facts map[string]Type

// A Type is what is known of one resource type.
type Type struct {
	// Stateless types report no provisioningState.
	Stateless bool `json:"stateless,omitempty"`
	// Respells gives, by path, how a reply spells what was written.
	Respells map[string][]Respelling `json:"respells,omitempty"`
	Cases    []Case                  `json:"cases,omitempty"`
}

// A Case is what Azure does to the writes that meet a condition.
type Case struct {
	Condition
	// Fills gives, by path, the value of what a write leaves out of an object that it has. Strings are templates.
	Fills map[string]any `json:"fills,omitempty"`
	// Withholds lists the paths that are accepted and never shown.
	Withholds []string `json:"withholds,omitempty"`
}

// A Condition confines facts to the sorts of resource that they were seen in. The zero value always holds.
type Condition struct {
	// Since is the first API version that shows the facts, if an earlier one is known not to.
	Since string `json:"since,omitempty"`
	// When lists, by path, the values that a SKU, kind or type may have, in lower case. "" is none.
	When map[string][]string `json:"when,omitempty"`
}

// holds takes a missing API version for the latest.
func (c Condition) holds(version string, v variant) bool {
	for path, values := range c.When {
		if !slices.Contains(values, v[path]) {
			return false
		}
	}
	return version == "" || version >= c.Since
}

//go:embed facts.json
var committed []byte

// Committed returns the facts that `make facts` last wrote. The caller must not change them.
var Committed = sync.OnceValue(func() Facts {
	var f Facts
	if err := json.Unmarshal(committed, &f); err != nil {
		panic(fmt.Sprintf("malformed facts.json; run `make facts`: %v", err))
	}
	return f
})

// Encode returns the facts as they are committed. Equal facts give equal bytes.
func (f Facts) Encode() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	err := encoder.Encode(f)
	return out.Bytes(), err
}

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

// split returns the path of the enclosing object, and the last key.
func split(path string) (parent, key string) {
	i := strings.LastIndex(path, ".")
	return path[:max(i, 0)], path[i+1:]
}
