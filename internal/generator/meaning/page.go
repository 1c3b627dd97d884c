package meaning

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// A section is a page's list of the fields of a block, or of the resource itself.
type section struct {
	// names are those that its heading gives the block. The resource's own have none.
	names []string
	// within is the path, or the end of the path, that its heading puts the block in.
	within string
	// attributes says that it stands under "Attributes Reference".
	attributes bool
	entries    []*entry
}

// An entry is what a page says of one field.
type entry struct {
	name, text string
	notes      []string
	// nested are the items of a list inside it: a block's members, or else values.
	nested []*entry
	// afterRule says that a horizontal rule parts it from its section's heading.
	afterRule bool
}

var (
	entryStart = regexp.MustCompile("^`([\\w.]+)`\\s*[-–—:]?\\s*(?:\\((?i:optional|required|computed|string|sensitive|deprecated)[^)]*\\)\\s*[-–:.]?\\s*)*")
	noteStart  = regexp.MustCompile(`(?i)(?:^[-~!]>|[-~!]> ?(?:note|warning)\b)\s*(?:(?:please )?(?:note|warning|important|caution)\b)?\s*:?\s*`)
	// unmarked finds an entry that lacks its bullet.
	unmarked = regexp.MustCompile(" `\\w+` - \\((?:Optional|Required)")
	// blockHeading matches "A `a`, `b` or `c` block" and what follows.
	blockHeading = regexp.MustCompile("(?i)^(?:in addition to [^`]*|(?:an?|the|each|one or more|elements of)\\s+(?:\\(\\w+\\) )?)?((?:`[\\w.]+`(?:,? and |,? or |, ?| / )?)+)(.*)$")
	blockVerb    = regexp.MustCompile(`(?i)\b(?:supports?|exports?|contains?|includes?|following)\b|:$|^ block(?:$| as defined| is used)`)
	blockPlace   = regexp.MustCompile("\\b(?:within|for|inside|in|under|of) (?:the |an? )?`([\\w.]+)`(?: block)? (?:supports|exports)")
	codeSpan     = regexp.MustCompile("`([^`]*)`")
)

// A reader goes through a page from top to bottom.
type reader struct {
	source   []byte
	sections []*section
	// open takes the next entries, and last the next notes. Either may be nil.
	open      *section
	last      *entry
	afterRule bool
}

// parse returns the sections of a page's references of arguments and attributes.
func parse(source []byte) []*section {
	r := reader{source: source}
	for n := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Heading:
			if !r.heading(plain(n, source)) {
				return r.sections
			}
		case *ast.ThematicBreak:
			r.last, r.afterRule = nil, true
		case *ast.Paragraph:
			r.paragraph(plain(n, source))
		case *ast.List:
			r.list(n)
		}
	}
	return r.sections
}

func (r *reader) begin(s *section) {
	r.sections, r.open, r.last, r.afterRule = append(r.sections, s), s, nil, false
}

// heading reports whether fields may still follow.
func (r *reader) heading(title string) bool {
	switch {
	case strings.HasPrefix(title, "Argument"), strings.HasPrefix(title, "Attribute"):
		r.begin(&section{attributes: strings.HasPrefix(title, "Attribute")})
	case len(r.sections) == 0:
	case title == "Timeouts", title == "Import":
		return false
	default:
		r.open, r.last = nil, nil
		r.paragraph(title)
	}
	return true
}

func (r *reader) paragraph(text string) {
	if len(r.sections) == 0 {
		return
	}
	if at := noteStart.FindStringIndex(text); at != nil && at[0] == 0 {
		if r.last != nil {
			r.last.notes = append(r.last.notes, noteStart.Split(text, -1)[1:]...)
		}
		return
	}
	r.last = nil
	if at := unmarked.FindStringIndex(" " + text); at != nil && at[0] == 0 {
		r.add(newEntry(text))
		return
	}
	match := blockHeading.FindStringSubmatch(text)
	if match == nil || !blockVerb.MatchString(match[2]) {
		return
	}
	s := &section{attributes: r.sections[len(r.sections)-1].attributes}
	for _, name := range spans(match[1]) {
		dot := strings.LastIndexByte(name, '.')
		s.names, s.within = append(s.names, name[dot+1:]), name[:max(dot, 0)]
	}
	if place := blockPlace.FindStringSubmatch(match[2]); place != nil {
		s.within = place[1]
	}
	r.begin(s)
}

func (r *reader) list(list *ast.List) {
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		r.add(r.entry(item))
	}
}

func (r *reader) add(e *entry) {
	r.last = nil
	if e.name == "" || r.open == nil {
		return
	}
	e.afterRule = r.afterRule
	r.open.entries, r.last = append(r.open.entries, e), e
	if at := unmarked.FindStringIndex(e.text); at != nil {
		next := newEntry(e.text[at[0]+1:])
		e.text, e.notes, next.notes = e.text[:at[0]], nil, e.notes
		r.add(next)
	}
}

func (r *reader) entry(item ast.Node) *entry {
	var (
		paragraphs []string
		nested     []*entry
	)
	for n := item.FirstChild(); n != nil; n = n.NextSibling() {
		switch n.(type) {
		case *ast.Paragraph, *ast.TextBlock:
			paragraphs = append(paragraphs, plain(n, r.source))
		case *ast.List:
			for inner := n.FirstChild(); inner != nil; inner = inner.NextSibling() {
				nested = append(nested, r.entry(inner))
			}
		}
	}
	e := newEntry(strings.Join(paragraphs, " "))
	e.nested = nested
	return e
}

// newEntry has no name unless the text starts with one.
func newEntry(text string) *entry {
	parts := noteStart.Split(text, -1)
	e := &entry{text: parts[0], notes: parts[1:]}
	if match := entryStart.FindStringSubmatch(e.text); match != nil {
		e.name, e.text = match[1], strings.TrimPrefix(e.text[len(match[0]):], match[0]) // Some say it twice.
	}
	return e
}

// spans returns what a text has between backticks.
func spans(text string) (all []string) {
	for _, match := range codeSpan.FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	return all
}
