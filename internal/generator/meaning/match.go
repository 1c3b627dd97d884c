package meaning

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// A matcher finds each field's entry on a page. A page names a block but seldom says
// where it lies, so the block's members must bear the choice out. In doubt, a field gets none.
type matcher struct {
	sections []*section
	fields   kind.Fields
	found    map[*kind.Field]*entry
}

// match returns the entries of the fields that a page is about, at any depth.
func match(sections []*section, fields kind.Fields) map[*kind.Field]*entry {
	m := matcher{sections: sections, fields: fields, found: map[*kind.Field]*entry{}}
	var own []*section
	for _, s := range sections {
		if s.names == nil {
			own = append(own, s)
		}
	}
	m.assign(fields, append(own, m.strays()))
	return m.found
}

// strays gathers the resource's own entries that follow those of a block, after a rule.
func (m matcher) strays() *section {
	out := &section{}
	for _, s := range m.sections {
		blocks := m.named(s)
		for _, e := range s.entries {
			if e.afterRule && len(blocks) > 0 && !slices.ContainsFunc(blocks, func(b *kind.Field) bool { return b.Fields.Find(e.name) != nil }) {
				out.entries = append(out.entries, e)
			}
		}
	}
	return out
}

func (m matcher) assign(fields kind.Fields, sections []*section) {
	for _, f := range fields {
		if f.Former != nil {
			continue
		}
		// A name may stand among both the arguments and the attributes.
		var entries []*entry
		for _, attributes := range []bool{!f.Argument, f.Argument} {
			for _, s := range sections {
				if e := s.find(f.Name); e != nil && s.attributes == attributes {
					entries = append(entries, e)
				}
			}
		}
		if len(entries) > 0 {
			m.found[f] = entries[0]
		}
		if f.IsBlock() {
			m.assign(f.Fields, m.sectionsOf(f, entries))
		}
	}
}

// blockMention is how an entry says under what name its block is listed.
var blockMention = regexp.MustCompile("`(\\w+)` (?:blocks?|objects?)\\b")

// sectionsOf returns those that list a block's members, given the block's own entries.
func (m matcher) sectionsOf(block *kind.Field, entries []*entry) (sections []*section) {
	var alias string
	for _, e := range entries {
		sections = append(sections, &section{entries: e.nested, attributes: !block.Argument})
		if mention := blockMention.FindStringSubmatchIndex(e.text); alias == "" && mention != nil && mention[0] <= len("A list of one or more ") {
			alias = e.text[mention[2]:mention[3]]
		}
	}
	for _, attributes := range []bool{false, true} {
		var fits []fit
		for _, s := range m.sections {
			if f, ok := m.fit(s, block, alias); ok && s.attributes == attributes {
				fits = append(fits, f)
			}
		}
		if s := best(fits); s != nil {
			sections = append(sections, s)
		}
	}
	return sections
}

// A fit says how well a section suits a block.
type fit struct {
	*section
	tie tie
	// shared counts the section's entries that the block has, and foreign the others.
	shared, foreign int
}

// A tie is what links a section's heading to a block. A later one is stronger.
type tie int

const (
	byMembers tie = iota
	byName
	byMention
	byPlace
)

func (m matcher) fit(s *section, block *kind.Field, alias string) (fit, bool) {
	f := fit{section: s, shared: s.shared(block)}
	f.foreign = len(s.entries) - f.shared
	if s.names == nil || f.shared == 0 || !s.mayLieAt(block) {
		return f, false
	}
	switch {
	case s.within != "" && s.isOf(block.Name):
		f.tie = byPlace
	case alias != block.Name && slices.Contains(s.names, alias):
		f.tie = byMention
	case s.isOf(block.Name):
		f.tie = byName
	default: // A heading may be misspelt. Then it names no block, and lists just this one's members.
		return f, f.foreign == 0 && f.shared > 1 && s.covers(block) && len(m.named(s)) == 0
	}
	// A section that suits another block better counts only if it leaves nothing of this one out.
	rivalled := slices.ContainsFunc(m.named(s), func(rival *kind.Field) bool { return s.shared(rival) > f.shared })
	return f, !rivalled || s.covers(block)
}

// best returns the section that suits a block better than all others, or nil.
func best(fits []fit) *section {
	order := func(a, b fit) int {
		return cmp.Or(cmp.Compare(b.tie, a.tie), cmp.Compare(b.shared, a.shared), cmp.Compare(a.foreign, b.foreign))
	}
	if len(fits) == 0 {
		return nil
	}
	slices.SortStableFunc(fits, order)
	// Of several that suit it equally, only what they agree on holds.
	agreed := &section{attributes: fits[0].attributes}
	for _, e := range fits[0].entries {
		if !slices.ContainsFunc(fits[1:], func(other fit) bool {
			rival := other.find(e.name)
			return order(fits[0], other) == 0 && rival != nil && rival.text != e.text
		}) {
			agreed.entries = append(agreed.entries, e)
		}
	}
	return agreed
}

// named returns the blocks that a section's heading could mean.
func (m matcher) named(s *section) (blocks []*kind.Field) {
	for f := range m.fields.All() {
		if f.IsBlock() && f.Former == nil && s.isOf(f.Name) && s.mayLieAt(f) {
			blocks = append(blocks, f)
		}
	}
	return blocks
}

func (s *section) find(name string) *entry {
	if i := slices.IndexFunc(s.entries, func(e *entry) bool { return e.name == name }); i >= 0 {
		return s.entries[i]
	}
	return nil
}

// isOf reports whether the heading has a block's name, in the singular or the plural.
func (s *section) isOf(block string) bool {
	return slices.ContainsFunc(s.names, func(name string) bool { return strings.TrimSuffix(name, "s") == strings.TrimSuffix(block, "s") })
}

func (s *section) mayLieAt(block *kind.Field) bool {
	parent, _ := values.Split(block.Path)
	return s.within == "" || strings.Contains("."+parent+".", "."+s.within+".")
}

func (s *section) shared(block *kind.Field) (count int) {
	for _, e := range s.entries {
		if block.Fields.Find(e.name) != nil {
			count++
		}
	}
	return count
}

// covers reports whether the section lists all of a block's arguments, or for a section
// of attributes all of those.
func (s *section) covers(block *kind.Field) bool {
	return !slices.ContainsFunc(block.Fields, func(f *kind.Field) bool {
		return f.Former == nil && (f.Argument != s.attributes || !block.Argument) && s.find(f.Name) == nil
	})
}
