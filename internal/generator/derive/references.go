package derive

import (
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
)

// References returns the arguments of a resource that hold another's ID or
// name, by path. A target is chosen among all of azurerm's resources, so that
// shipping one more never changes another's references.
func (a *Azurerm) References(name string) []declare.DerivedRef {
	r := a.resources[name]
	var refs []declare.DerivedRef
	for f := range r.fields.All() {
		if !f.Argument || f.IsBlock() || f.Sensitive || f.Schema.Type == schema.TypeMap || f.ItemType() != schema.TypeString {
			continue
		}
		if target := a.holdsID(r, f); target != "" {
			refs = append(refs, declare.DerivedRef{Path: f.Path, Resource: target, Reads: declare.ReadID})
		} else if target := holdsName(r, f); target != "" {
			refs = append(refs, declare.DerivedRef{Path: f.Path, Resource: target, Reads: declare.ReadName})
		}
	}
	return refs
}

// holdsName returns the resource whose name the field holds, or "".
func holdsName(r *resource, f *kind.Field) string {
	if f.Path == conventions.Group {
		return conventions.GroupResource
	}
	if wires := r.page.wires[f.Path]; len(wires) == 1 && wires[0].attribute == "name" && strings.HasSuffix(f.Name, "_name") {
		return wires[0].resource
	}
	return ""
}

// holdsID returns the resource whose ID the field holds, or "". The docs'
// examples say so best, then the validator, and then the field's name.
func (a *Azurerm) holdsID(r *resource, f *kind.Field) string {
	if wires := r.page.wires[f.Path]; len(wires) > 0 {
		if target := a.resources[wires[0].resource]; target != nil && wires[0].attribute == "id" && f.Accepts(target.sample) {
			return wires[0].resource
		}
	}
	if f.Accepts("example") {
		return ""
	}
	if id, ok := expected(f.Complaint("/no/such/id")); ok && !f.Accepts(ForeignID) {
		if targets := a.byShape[id.shape()]; len(targets) == 1 {
			return targets[0]
		}
	}
	s := stem(f.Name)
	if s == "" || strings.HasSuffix(f.Name, "_name") {
		return ""
	}
	named := slices.DeleteFunc(slices.Clone(a.names), func(name string) bool {
		short, sample := squash(strings.TrimPrefix(name, "azurerm_")), a.resources[name].sample
		switch {
		case sample == "":
			return true
		case s == short:
			return !f.Accepts(sample)
		}
		return !strings.HasSuffix(s, short) && !strings.HasSuffix(short, s) || !takesOnly(f, sample)
	})
	if len(named) == 1 {
		return named[0]
	}
	return ""
}

// IDs returns made-up IDs that a field of the resource may take, the likeliest first.
func (a *Azurerm) IDs(name string, f *kind.Field) []string {
	var ids []string
	add := func(target string) {
		if id, ok := parseID(a.resources[target].sample); ok {
			ids = append(ids, id.renamed("example").String())
		}
	}
	if target := a.holdsID(a.resources[name], f); target != "" {
		add(target)
	}
	if id, ok := expected(f.Complaint("/no/such/id")); ok {
		ids = append(ids, id.renamed("example").String())
	}
	for _, target := range a.names {
		if s := stem(f.Name); s != "" && strings.HasSuffix(squash(target), s) && takesOnly(f, a.resources[target].sample) {
			add(target)
		}
	}
	return ids
}
