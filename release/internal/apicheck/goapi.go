package apicheck

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// GoDir holds, relative to the repository, the module that other programs import.
const GoDir = "apis"

// CompareGo returns one line for each exported name, field, tag or method in the
// released files of GoDir that the current ones change or lack. Files that are
// not a module promise nothing.
//
// A type counts by its names, not its declaration: an alias may become a type of
// its own with the same members, and the other way round.
func CompareGo(released, current map[string][]byte) ([]string, error) {
	goMod := path.Join(GoDir, "go.mod")
	if released[goMod] == nil {
		return nil, nil
	}
	module := modfile.ModulePath(released[goMod])
	if modfile.ModulePath(current[goMod]) != module {
		return []string{fmt.Sprintf("%s: it no longer declares the module %s", goMod, module)}, nil
	}
	before, err := parseGo(module, released)
	if err != nil {
		return nil, err
	}
	after, err := parseGo(module, current)
	if err != nil {
		return nil, err
	}
	var breaks []string
	for _, pkg := range slices.Sorted(maps.Keys(before.exported)) {
		for _, text := range comparePackage(pkg, before, after) {
			breaks = append(breaks, GoDir+strings.TrimPrefix(pkg, module)+": "+text)
		}
	}
	return breaks, nil
}

func comparePackage(pkg string, before, after goAPI) (breaks []string) {
	if after.exported[pkg] == nil {
		return []string{"the package is gone"}
	}
	names := slices.Sorted(slices.Values(before.exported[pkg]))
	// successors has, for what the package's names stood for, what they stand for now.
	successors := map[goName][]goName{}
	for _, name := range names {
		old := before.resolve(goName{pkg, name})
		successors[old] = append(successors[old], after.resolve(goName{pkg, name}))
	}
	same := func(old, now goText) bool {
		return old.shape == now.shape && slices.EqualFunc(old.names, now.names, func(a, b goName) bool {
			a, b = before.resolve(a), after.resolve(b)
			return slices.Contains(successors[a], b) || (successors[a] == nil && a == b)
		})
	}
	for _, name := range names {
		old, now := before.declarations[before.resolve(goName{pkg, name})], after.declarations[after.resolve(goName{pkg, name})]
		if now == nil {
			breaks = append(breaks, name+" was removed")
			continue
		}
		for _, member := range slices.Sorted(maps.Keys(old)) {
			if text, kept := now[member]; !kept {
				breaks = append(breaks, name+member+" was removed")
			} else if !same(old[member], text) {
				breaks = append(breaks, fmt.Sprintf("%s%s changed from %s to %s", name, member, old[member].source, text.source))
			}
		}
	}
	return breaks
}
