package crd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/kind"
)

// A Meaning is what a schema can't tell of a field.
type Meaning struct {
	// Sentences start with the one that says what the field is.
	Sentences []string
	// Notes are paragraphs of advice.
	Notes []string
	// TellsValues says that the text names every allowed value, and TellsDefault
	// that it says what an unset field gets.
	TellsValues, TellsDefault bool
}

// Meanings are those of one kind's fields.
type Meanings map[*kind.Field]Meaning

// description tells all in one place: forProvider for an argument, and atProvider
// for an attribute. Elsewhere it only says what the field is.
func (b builder) description(f *kind.Field, in section) string {
	m := b.meanings[f]
	if b.meanings != nil && f.IsBlock() && m.Sentences == nil {
		m.Sentences = contents(f, in)
	}
	text := strings.Join(m.Sentences, " ")
	switch {
	case f.Former != nil:
		return Describe(b.Kind, f)
	case in == forProvider:
		return paragraphs(append([]string{text, facts(b.Kind, f, m)}, m.Notes...))
	case !f.Argument:
		return paragraphs(append([]string{text}, m.Notes...))
	case len(m.Sentences) > 0:
		return m.Sentences[0]
	}
	return ""
}

// maxNamed is how many of a block's members its description names.
const maxNamed = 8

// contents stands in for the meaning of a block, as kubectl explain shows only one level.
func contents(block *kind.Field, in section) []string {
	var names []string
	for _, f := range block.Fields {
		switch {
		case f.Former != nil:
		case in == atProvider && f.InStatus():
			names = append(names, "`"+f.JSON+"`")
		case in == forProvider && f.InSpec(), in == initProvider && f.InSpec() && !f.NoInit:
			names = append(names, "`"+f.SpecName()+"`")
		}
	}
	if len(names) == 0 {
		return nil
	}
	if len(names) > maxNamed+1 {
		names = append(names[:maxNamed], fmt.Sprintf("%d more", len(names)-maxNamed))
	}
	list := names[len(names)-1]
	if len(names) > 1 {
		list = strings.Join(names[:len(names)-1], ", ") + " and " + list
	}
	if block.Single {
		return []string{"Holds " + list + "."}
	}
	return []string{"Each item holds " + list + "."}
}

func paragraphs(texts []string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}
