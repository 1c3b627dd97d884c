package prune

import (
	"bytes"
	"slices"
)

// A name is something that code can need.
type name struct {
	// in is a package's path, or one of the scopes below.
	in string
	// id is empty for the package itself, which all of its parts need.
	id string
}

// The scopes of names that belong to no package.
const (
	ofMethods   = "methods"
	ofResources = "resources"
)

// A part is a stretch of a file that is kept or blanked as one: a declaration, an
// import, or something within a declaration that azurerm.go singles out.
type part struct {
	// from and to are offsets in the file.
	from, to int
	// It is kept if one of names is needed, and gate too unless that is zero.
	names []name
	gate  name
	needs []name
}

// A reach is what one program needs.
type reach struct {
	parts  map[name][]*part
	needed map[name]bool
	kept   map[*part]bool
}

func (r reach) need(n name) {
	if r.needed[n] {
		return
	}
	r.needed[n] = true
	for _, p := range r.parts[n] {
		open := p.gate == name{} || r.needed[p.gate]
		if r.kept[p] || !open || !slices.ContainsFunc(p.names, func(n name) bool { return r.needed[n] }) {
			continue
		}
		r.kept[p] = true
		for _, next := range p.needs {
			r.need(next)
		}
	}
}

// A file is one Go file, cut into parts.
type file struct {
	// path is relative to its module.
	path string
	text []byte
	// parts are sorted by where they begin. One may lie within another.
	parts []*part
	// imports are the parts that import each path.
	imports map[string][]*part
}

// without returns the text with only the line ends of the parts that are not kept.
func (f *file) without(kept map[*part]bool) []byte {
	var out []byte
	done := 0
	for _, p := range f.parts {
		if kept[p] || p.from < done {
			continue
		}
		out = append(out, f.text[done:p.from]...)
		out = append(out, bytes.Repeat([]byte("\n"), bytes.Count(f.text[p.from:p.to], []byte("\n")))...)
		done = p.to
	}
	return append(out, f.text[done:]...)
}

func (f *file) keepsImport(path string, kept map[*part]bool) bool {
	return slices.ContainsFunc(f.imports[path], func(p *part) bool { return kept[p] })
}
