package composition

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// templateInput is function-go-templating's input.
type templateInput struct {
	Source string `json:"source"`
	Inline struct {
		Template  string   `json:"template"`
		Templates []string `json:"templates"`
	} `json:"inline"`
	Delims struct {
		Left  string `json:"left"`
		Right string `json:"right"`
	} `json:"delims"`
}

// separator joins the texts of inline.templates, which share their variables and definitions.
const separator = "\n---\n"

// A template is a step's source.
type template struct {
	text string
	// parts are the fields of the Composition that the text is made of.
	parts []part
	// breaks has the offset of each line's end.
	breaks  []int
	written manifest.Object
	lines   map[int]int
}

type part struct {
	at        string
	firstLine int
}

func newTemplate(written manifest.Object, at string, input templateInput) *template {
	t := &template{text: input.Inline.Template, parts: []part{{at: at + ".inline.template"}}, written: written, lines: map[int]int{}}
	if t.text == "" {
		t.text, t.parts = strings.Join(input.Inline.Templates, separator), nil
		line := 0
		for i, text := range input.Inline.Templates {
			t.parts = append(t.parts, part{fmt.Sprintf("%s.inline.templates[%d]", at, i), line})
			line += strings.Count(text+separator, "\n")
		}
	}
	for i := range len(t.text) {
		if t.text[i] == '\n' {
			t.breaks = append(t.breaks, i)
		}
	}
	return t
}

// lineAt returns the file's line for an offset in the text.
func (t *template) lineAt(offset int) int {
	line, _ := slices.BinarySearch(t.breaks, offset)
	return t.fileLine(line)
}

// fileLine returns the file's line for one of the text's, counted from 0.
func (t *template) fileLine(line int) int {
	if _, known := t.lines[line]; !known {
		for _, p := range slices.Backward(t.parts) {
			if p.firstLine <= line {
				t.lines[line] = t.written.LineInText(p.at, line-p.firstLine)
				break
			}
		}
	}
	return t.lines[line]
}

var (
	// ourVersion matches an apiVersion of the family, or its start, outside a comment of YAML's.
	ourVersion   = regexp.MustCompile(`(?m)^[^#\n]*?(\bazure(?:ad)?(?:\.m)?\.upbound\.io/(?:v\d|\W))`)
	comment      = regexp.MustCompile(`(?s)\W\s?/\*.*?\*/`)
	syntaxFaults = regexp.MustCompile(`(?s)^template: [^:]*:(\d+): (.*)$`)
)

func (c *checker) readTemplates(s *step, fields values.Block) {
	input, ok := decode[templateInput](c, s, fields)
	if !ok {
		return
	}
	t := newTemplate(c.written, s.at, input)
	if t.text == "" || (input.Source != "" && input.Source != "Inline") {
		c.skip(s, nil, c.written.LineOf(s.at+".source"), "its template is not inline")
		return
	}
	// A template replaces a whole resource. To change one, it has to read it first.
	s.mayChange = func(field string) bool { return strings.Contains(t.text, "desired") && strings.Contains(t.text, field) }
	tree, defined := parse.New("template"), map[string]*parse.Tree{}
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(t.text, input.Delims.Left, input.Delims.Right, defined); err != nil {
		c.reportSyntax(s, t, err)
		return
	}
	reader := newDocumentReader(t)
	if err := eachVariant(tree, defined, reader.read); errors.Is(err, errTooLarge) {
		c.skip(s, fields, t.lineAt(0), err.Error())
		return
	}
	s.drafts = reader.drafts
	for _, offset := range reader.unread() {
		c.note(t.lineAt(offset), "a part of %s was not checked: it takes the template's actions to tell the kind, or to make it YAML", s)
	}
}

func (c *checker) reportSyntax(s *step, t *template, err error) {
	line, cause := 1, err.Error()
	if m := syntaxFaults.FindStringSubmatch(cause); m != nil {
		line, _ = strconv.Atoi(m[1])
		cause = m[2]
	}
	at := t.fileLine(min(line-1, max(len(t.breaks)-1, 0)))
	if unknown.HasVariable(t.text) || !ourVersion.MatchString(t.text) {
		c.note(at, "%s was not checked: its template can't be parsed: %s", s, cause)
		return
	}
	c.report(Finding{Fault: admission.Fault{Message: fmt.Sprintf("the template of %s can't be parsed: %s", s, cause)}, Line: at})
}
