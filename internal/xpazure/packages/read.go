package packages

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// A Source is a file of a composition function.
type Source struct{ File, Text string }

var (
	sourceExtensions = []string{".k", ".py", ".go", ".cue", ".gotmpl", ".tmpl", ".tpl"}
	// borrowed matches libraries and generated models, which name every kind.
	borrowed = regexp.MustCompile(`(^|/)((node_modules|site-packages|models?/io|schemas/\w+/models)/|vendor/.*\.(go|k)$)`)
)

// Read is manifest.Read, and also returns the sources of functions: files with
// their extensions, and files that are no YAML as they are Go templates.
func Read(reader *manifest.Reader, stdin io.Reader, paths []string) (objects []manifest.Object, sources []Source, err error) {
	err = reader.Each(stdin, paths, find, func(file string, content io.Reader) error {
		if !slices.Contains(sourceExtensions, strings.ToLower(filepath.Ext(file))) {
			var read bytes.Buffer
			found, err := reader.Parse(file, io.TeeReader(content, &read))
			if err == nil || errors.As(err, new(*manifest.LimitError)) || !bytes.Contains(read.Bytes(), []byte("{{")) || holdsTemplates.Match(read.Bytes()) {
				objects = append(objects, found...)
				return err
			}
			content = &read
		}
		text, err := reader.Text(file, content)
		sources = append(sources, Source{File: file, Text: string(text)})
		return err
	})
	return objects, sources, err
}

// holdsTemplates matches a Composition. Its braces are those of its functions, and excuse no fault.
var holdsTemplates = regexp.MustCompile(`(?m)^kind: *["']?Composition\b`)

func find(dir string) ([]string, error) {
	files, err := manifest.Find(dir, slices.Concat([]string{".yaml", ".yml", ".json"}, sourceExtensions)...)
	files = slices.DeleteFunc(files, func(file string) bool {
		below, _ := filepath.Rel(dir, file) // Find returns only paths below the folder.
		return borrowed.MatchString(filepath.ToSlash(below))
	})
	if err == nil && len(files) == 0 {
		return nil, fmt.Errorf("the folder %s holds no manifest, and no source of a function", dir)
	}
	return files, err
}
