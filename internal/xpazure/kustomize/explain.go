package kustomize

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// rewrites shorten an error of the library, in order. Its errors go on to quote
// files and objects, which may hold a secret.
var rewrites = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`(?s).*external plugins disabled.*`), "it needs a plugin, and xpazure runs no program: " + pipeInstead},
	{regexp.MustCompile("(?s) with config: `\n.*\n`"), ""},
	{regexp.MustCompile(`(?s)literal sources.*`), "a literal must have the form key=value"},
	{regexp.MustCompile(`(?s)(invalid utf8 bytes|key name).*`), "$1"},
	{regexp.MustCompile(`(?s)(\n|\\n| in object|( from)? \[patch: \\*"|\{|map\[|\[\d+ \d+ ).*`), ""},
	// The library tries each resource as a file and then as a folder, and reports both.
	{regexp.MustCompile(`accumulation err='accumulating resources from '[^']*': ` + errFolder.Error() + `': `), ""},
	{regexp.MustCompile(`': must build at directory.*`), ""},
	{regexp.MustCompile(`accumulating (resources|components): |accumulation err='|recursed accumulation of path '[^']*': `), ""},
}

// explain turns the library's error into one that names the cause, and quotes no file.
func (f *files) explain(err error) error {
	for _, path := range f.resources {
		if fault := f.faults[path]; fault != nil {
			return fault
		}
	}
	text := err.Error()
	for _, rewrite := range rewrites {
		text = rewrite.pattern.ReplaceAllString(text, rewrite.with)
	}
	return &manifest.Error{File: f.entry(), Err: fmt.Errorf("cannot build it: %s", strings.TrimRight(text, " :"))}
}

// brokenYAML returns the first fault in a file's syntax, or nil.
func (f *files) brokenYAML(path string) error {
	for _, fault := range manifest.Faults(f.faults[path]) {
		if errors.Is(fault, manifest.ErrBrokenYAML) {
			return fault
		}
	}
	return nil
}
