package crd

import (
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

func paragraphs(texts []string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}
