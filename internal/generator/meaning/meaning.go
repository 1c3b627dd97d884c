// Package meaning reads what each field means from azurerm's docs, and puts that in
// the API's terms. The prose is azurerm's, under its licence, and is never committed.
package meaning

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// Docs are azurerm's pages, and the kinds that ship in place of its resources.
type Docs struct {
	// Pages is azurerm's website/docs/r.
	Pages fs.FS
	// Kinds are by resource.
	Kinds map[string]*kind.Kind
}

// Of returns the meanings of those of a kind's fields that the pages explain.
func (d Docs) Of(k *kind.Kind) (crd.Meanings, error) {
	// A part's block and a variant's argument are on the pages of their own resources.
	explains := map[string]kind.Fields{}
	own := slices.Clone(k.Fields)
	for _, part := range k.Declared.Parts {
		block := k.Fields.Find(part.Block)
		explains[part.Resource], own = block.Fields, slices.DeleteFunc(own, func(f *kind.Field) bool { return f == block })
	}
	if v := k.Declared.Variant; v != nil {
		explains[v.Resource] = kind.Fields{k.Fields.Find(v.Argument)}
	}
	explains[k.Declared.Resource] = own

	entries := map[*kind.Field]*entry{}
	for _, resource := range k.Declared.Uses() {
		page, err := fs.ReadFile(d.Pages, strings.TrimPrefix(resource, "azurerm_")+".html.markdown")
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("cannot read azurerm's page on %s: %w", resource, err)
		}
		maps.Copy(entries, match(parse(page), explains[resource]))
	}
	meanings := crd.Meanings{}
	for f, e := range entries {
		if m := (scope{kinds: d.Kinds, kind: k, field: f}).adapt(e); len(m.Sentences)+len(m.Notes) > 0 {
			meanings[f] = m
		}
	}
	return meanings, nil
}

// FromProse returns the meanings of a plugin's kind, given the plugin's own descriptions by path.
func (d Docs) FromProse(k *kind.Kind, prose map[string]string) crd.Meanings {
	meanings := crd.Meanings{}
	for f := range k.Fields.All() {
		if m := (scope{kinds: d.Kinds, kind: k, field: f}).adapt(&entry{name: f.Name, text: prose[f.Path]}); len(m.Sentences) > 0 {
			meanings[f] = m
		}
	}
	return meanings
}

// adapt keeps of an entry what is true here and what crd.Describe doesn't say.
func (s scope) adapt(e *entry) (m crd.Meaning) {
	var said []string
	keep := func(sentence string) string {
		if sentence == "" || repeats(s.field, sentence) || s.namesWriteOnly(sentence) {
			return ""
		}
		if s.field.Argument {
			sentence = ofNewResource(sentence)
		}
		if sentence = finished(s.rename(sentence)); slices.Contains(said, sentence) {
			return ""
		}
		said = append(said, sentence)
		return sentence
	}
	for i, sentence := range s.sentencesOf(e) {
		if i == 0 {
			sentence = salvaged(sentence)
		} else {
			sentence, _ = truthful(sentence)
		}
		if sentence = keep(sentence); sentence != "" {
			m.Sentences = append(m.Sentences, sentence)
		}
	}
	for _, note := range e.notes {
		var kept []string
		for _, sentence := range sentences(note) {
			sentence, ok := truthful(sentence)
			if !ok { // The rest of a note builds on it.
				break
			}
			if sentence = keep(sentence); sentence != "" {
				kept = append(kept, sentence)
			}
		}
		if len(kept) > 0 && !s.isAboutSibling(note) {
			m.Notes = append(m.Notes, strings.Join(kept, " "))
		}
	}
	m.TellsValues = tellsValues(s.field, strings.Join(m.Sentences, " "))
	m.TellsDefault = slices.ContainsFunc(said, func(sentence string) bool { return tellsDefault(s.field, sentence) })
	return m
}

// sentencesOf includes the list with which an entry explains its values.
func (s scope) sentencesOf(e *entry) []string {
	if s.field.IsBlock() || e.nested == nil {
		return sentences(e.text)
	}
	var items []string
	for _, item := range e.nested {
		text := strings.Join(sentences(item.text), " ")
		if item.name != "" {
			text = "`" + item.name + "`: " + text
		}
		items = append(items, strings.TrimRight(text, ".: "))
	}
	all := sentences(e.text)
	if last := len(all) - 1; last >= 0 && strings.HasSuffix(all[last], ":") {
		return append(all[:last], all[last]+" "+strings.Join(items, "; "))
	}
	return append(all, strings.Join(items, "; "))
}

// namesWriteOnly reports whether a sentence names a write-only argument that the API lacks.
func (s scope) namesWriteOnly(sentence string) bool {
	return slices.ContainsFunc(spans(sentence), func(span string) bool {
		return (strings.HasSuffix(span, "_wo") || strings.HasSuffix(span, "_wo_version")) && s.nearby([]string{span}) == ""
	})
}

// subject matches the start of a note up to the first field that it is about.
var subject = anyOf("^(?:(?:the|either|at least|only|exactly|one|of|you must (?:specify|set|provide)) )*`([\\w.]+)`")

// isAboutSibling reports whether a note starts with another field and never names this
// one. Pages put the notes on a whole block after its last member.
func (s scope) isAboutSibling(note string) bool {
	first := subject.FindStringSubmatch(note)
	if first == nil || s.nearby(first[1:]) == "" || strings.Contains(note, " this ") {
		return false
	}
	return !slices.ContainsFunc(spans(note), func(span string) bool {
		return lastName(span) == s.field.Name || s.field.Fields.Find(span) != nil || slices.Contains(s.field.Allowed(), span)
	})
}
