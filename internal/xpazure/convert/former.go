package convert

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// clouds differ in all that an upgrade can ask of Azure. What is the same in both needs none of it.
var clouds = []declare.Cloud{probe("one"), probe("other")}

func probe(name string) declare.Cloud {
	ambient := conventions.PublicCloud(name)
	ambient.Tenant, ambient.OwnTenant, ambient.Suffixes = name, name, maps.Clone(ambient.Suffixes)
	for suffix := range ambient.Suffixes {
		ambient.Suffixes[suffix] = name
	}
	return declare.Cloud{Ambient: ambient, Find: func(h declare.Home, home string) (string, error) {
		return fmt.Sprintf("/subscriptions/%s/resourceGroups/%[1]s/providers/%s/%s", name, h.Type, home), nil
	}}
}

// Why a former field stays.
var (
	errNeedsAzure   = errors.New("the new value depends on what Azure or the configuration has")
	errReferred     = errors.New("a reference or selector gives it, and the new field's would read another value")
	errVariable     = errors.New("the new value depends on what Flux puts in")
	errNoEquivalent = errors.New("no new field says the same in this place")
)

// upgradeFields moves the values of former fields to their successors, and reports whether there were any.
func (o *object) upgradeFields() (changed bool) {
	for _, section := range sections {
		for _, formers := range bySuccessor(o.kind) {
			if o.upgrade(formers, section) {
				changed = true
			}
		}
	}
	return changed
}

// bySuccessor groups the former fields that make up one value, in the declared order.
func bySuccessor(k *kind.Kind) (groups [][]declare.Former) {
	for _, former := range k.Declared.Formers {
		f := k.Fields.Find(former.Path)
		if f == nil || !f.InSpec() || k.IsTwin(f) {
			continue
		}
		i := slices.IndexFunc(groups, func(group []declare.Former) bool {
			return isMoved(former) && isMoved(group[0]) && group[0].Successor == former.Successor
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], former)
	}
	return groups
}

func isMoved(former declare.Former) bool {
	return former.Ignored == "" && former.Successor != "" && former.Successor != former.Path
}

// A use is a place where a spec sets a field, or its reference or selector.
type use struct {
	former declare.Former
	field  *kind.Field
	in     values.Block
	// at is the path of the block, and name the key in it.
	at, name string
}

func (o *object) usesOf(formers []declare.Former, spec values.Block, section string) (uses []use) {
	for _, former := range formers {
		uses = append(uses, usesIn(o.kind.Fields, spec, section, former, former.Path)...)
	}
	return uses
}

// usesIn looks in a block for the rest of a former field's path.
func usesIn(fields kind.Fields, b values.Block, at string, former declare.Former, path string) (uses []use) {
	first, rest, nested := strings.Cut(path, ".")
	f := fields.Find(first)
	if nested {
		for place, item := range items(b[f.JSON], at+"."+f.JSON) {
			uses = append(uses, usesIn(f.Fields, item, place, former, rest)...)
		}
		return uses
	}
	for _, name := range append([]string{f.SpecName()}, linkNames(f)...) {
		if b[name] != nil {
			uses = append(uses, use{former, f, b, at, name})
		}
	}
	return uses
}

// upgrade rewrites one group of former fields in a section, if the arguments stay the same.
func (o *object) upgrade(formers []declare.Former, section string) (changed bool) {
	spec := o.block(section)
	uses := o.usesOf(formers, spec, section)
	if len(uses) == 0 {
		return false
	}
	if former := formers[0]; former.Ignored != "" {
		for _, u := range uses {
			if former.Values == nil || slices.Contains(former.Values, values.String(u.in, u.name)) {
				o.warn(u.at+"."+u.name, "it stays, and has no effect: %s", former.Ignored)
			}
		}
		return false
	}
	next, err := o.upgraded(formers, spec, section)
	switch {
	case err == nil:
		o.hint(uses)
		values.Set(o.Object.Object, section, next)
		return !reflect.DeepEqual(next, spec)
	case formers[0].Successor == formers[0].Path && (uses[0].field.IsBlock() || errors.Is(err, errReferred) || errors.Is(err, errVariable)):
		return false // The field is today's. A former member of it has its own say.
	}
	for _, u := range uses {
		o.staying[u.field.Path] = true
		o.warn(u.at+"."+u.name, "it stays%s: %v", o.inPlaceOf(u.former), err)
	}
	return false
}

func (o *object) inPlaceOf(former declare.Former) string {
	if !isMoved(former) {
		return ""
	}
	return ", in place of " + strings.TrimPrefix(o.kind.ManifestPath(former.Successor), kind.ForProvider+".")
}

// hint has each new key stand where the former one stood.
func (o *object) hint(uses []use) {
	for _, u := range uses {
		if isMoved(u.former) {
			if name := successorName(u, o.kind.Fields.Find(u.former.Successor)); !slices.Contains(o.hints.Successors[u.name], name) {
				o.hints.Successors[u.name] = append(o.hints.Successors[u.name], name)
			}
		}
	}
}

// successorName returns the key that takes a use's place, or "" if there is none.
func successorName(u use, successor *kind.Field) string {
	i := slices.Index(linkNames(u.field), u.name)
	switch from, to := u.field.Ref, successor.Ref; {
	case i < 0:
		return successor.SpecName()
	case to != nil && from.Resource == to.Resource && from.Kind == to.Kind && from.Reads == to.Reads:
		return linkNames(successor)[i]
	}
	return ""
}

// upgraded returns a copy of a spec without the former fields, or says why there is none.
func (o *object) upgraded(formers []declare.Former, spec values.Block, section string) (values.Block, error) {
	if successor := o.kind.Fields.Find(formers[0].Successor); isMoved(formers[0]) && (!successor.InSpec() || (successor.NoInit && section == initProvider)) {
		return nil, errNoEquivalent
	}
	next := runtime.DeepCopyJSON(spec)
	var computed []declare.Former
	for _, former := range formers {
		uses := o.usesOf([]declare.Former{former}, next, section)
		if isMoved(former) && former.Upgrade == nil && o.rename(uses) {
			continue
		}
		for _, u := range uses {
			switch {
			case u.name != u.field.SpecName():
				return nil, errReferred
			case isVariable(u.in[u.name]) && (former.Upgrade != nil || !isMoved(former)):
				return nil, errVariable
			case former.Successor == "" && u.in[u.name] == false:
				return nil, errNoEquivalent // Without it, the block would seem to be switched on.
			}
		}
		computed = append(computed, former)
	}
	if err := o.compute(computed, next, section); err != nil {
		return nil, err
	}
	if isMoved(formers[0]) && len(o.usesOf(formers, next, section)) > 0 {
		return nil, errNoEquivalent
	}
	for _, cloud := range clouds {
		if !reflect.DeepEqual(arguments(o.kind, spec, cloud), arguments(o.kind, next, cloud)) {
			return nil, errNoEquivalent
		}
	}
	return next, nil
}

// rename gives a field another name in its block, with its reference or its Secret. It does all or nothing, and reports which.
func (o *object) rename(uses []use) bool {
	names := make([]string, len(uses))
	for i, u := range uses {
		successor := o.kind.Fields.Find(u.former.Successor)
		from, _ := values.Split(u.field.Path)
		to, _ := values.Split(successor.Path)
		names[i] = successorName(u, successor)
		if from != to || names[i] == "" || u.in[names[i]] != nil || u.field.FromSecret() != successor.FromSecret() || u.field.Single != successor.Single {
			return false
		}
	}
	for i, u := range uses {
		u.in[names[i]] = u.in[u.name]
		delete(u.in, u.name)
	}
	return true
}

// compute has the model upgrade some former fields, and writes into a spec what that changes.
func (o *object) compute(formers []declare.Former, spec values.Block, section string) error {
	only := &kind.Kind{Entry: o.kind.Entry, Family: o.kind.Family, Fields: o.kind.Fields, Declared: declare.Declaration{Formers: formers}}
	before, _ := only.FromSpec(spec, section, nil) // `xpazure check` reports a value that is refused.
	one, err := only.Upgrade(before, clouds[0])
	if fault, ok := errors.AsType[*kind.FieldError](err); ok {
		return fault.Err
	}
	if other, _ := only.Upgrade(before, clouds[1]); !reflect.DeepEqual(one.Values, other.Values) {
		return errNeedsAzure
	}
	follow(o.kind.Fields, spec, before, one.Values)
	return nil
}

// follow changes a block of a spec where its decoded values have changed.
func follow(fields kind.Fields, spec, before, after values.Block) {
	for _, f := range fields {
		old, next := before[f.Name], after[f.Name]
		written, olds, nexts := values.Blocks(spec[f.JSON]), values.Blocks(old), values.Blocks(next)
		switch {
		case reflect.DeepEqual(old, next):
		case next == nil:
			delete(spec, f.SpecName())
		case f.IsBlock() && len(olds) > 0 && len(olds) == len(nexts) && len(olds) == len(written):
			for i := range olds {
				follow(f.Fields, written[i], olds[i], nexts[i])
			}
		case f.Single && len(nexts) == 0: // No manifest can say that a block must not exist.
		case f.Display(next) != nil:
			spec[f.SpecName()] = f.Display(next)
		}
	}
}

// arguments returns what azurerm would get of a section. Each Secret and reference gives a stand-in.
func arguments(k *kind.Kind, section values.Block, cloud declare.Cloud) values.Block {
	filled := runtime.DeepCopyJSON(section)
	holder := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"forProvider": filled}}}
	holder.SetGroupVersionKind(k.GVK(false))
	for _, link := range kinds.Links(k, holder) {
		link.Fill(unknown.Until("the reference is resolved"))
	}
	decoded, _ := k.FromSpec(filled, kind.ForProvider, unknown.Secret) // A fault that was there before stays.
	upgraded, _ := k.Upgrade(decoded, cloud)
	return upgraded.Values
}
