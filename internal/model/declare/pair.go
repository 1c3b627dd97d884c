package declare

import (
	"slices"
	"strings"

	"github.com/google/uuid"
)

// A Pair is two resources of one member that can both write one thing in Azure: the
// child as its own resource, and the parent as a part of itself.
type Pair struct {
	Parent, Child string
	// Under is the collection that names the parent in the child's ID. One of several segments starts that ID.
	Under string
	// Path is the parent's field that holds the child. If it is empty there is none, and
	// the parent's update only puts back what it has read.
	Path string
	// Key tells the child's item in the list at Path, or around it. Each member of the item
	// has the value of a child's argument, or with "argument:collection" a name in the
	// ID that this holds. The member "" is the item itself. Without a key, the child is all of the field.
	Key map[string]string
	// Hidden says that the field doesn't show the child, and a change of it drops the child.
	Hidden bool
}

// InlineIn says that a parent's field holds the resource, in place of what is derived
// for that parent. The parts of the key are "member=argument", or a name that both have.
func InlineIn(parent, path string, key ...string) Option {
	p := Pair{Parent: parent, Path: path}
	for _, part := range key {
		if p.Key == nil {
			p.Key = map[string]string{}
		}
		member, argument, differ := strings.Cut(part, "=")
		if p.Key[member] = member; differ {
			p.Key[member] = argument
		}
	}
	return p.option()
}

// DroppedBy is for a resource that a change of a parent's field would drop, although the field can't hold it.
func DroppedBy(parent, path string) Option {
	return Pair{Parent: parent, Path: path, Hidden: true}.option()
}

// PutBackBy is for a resource that a parent's update reads and sends back, although it has no field for it.
func PutBackBy(parent string) Option { return Pair{Parent: parent}.option() }

// Carries is for a parent whose update azurerm builds anew, without what its children have set.
// It is also for a child that puts back its parent with less than it had.
// The paths are those of these settings in Azure's own representation.
func Carries(paths ...string) Option { return func(d *Declaration) { d.Carried = paths } }

// NotInlineIn withholds the pairs that the generator would derive with parents.
func NotInlineIn(parents ...string) Option {
	return func(d *Declaration) { d.Unpaired = append(d.Unpaired, parents...) }
}

func (p Pair) option() Option {
	return func(d *Declaration) {
		own := p
		own.Child = d.Resource
		d.Pairs = append(d.Pairs, own)
	}
}

// Parents returns the pairs in which the resource is the child.
func (d Declaration) Parents() []Pair {
	return slices.DeleteFunc(slices.Clone(d.Pairs), func(p Pair) bool { return p.Child != d.Resource })
}

// Children returns the pairs in which the resource is the parent.
func (d Declaration) Children() []Pair {
	return slices.DeleteFunc(slices.Clone(d.Pairs), func(p Pair) bool { return p.Parent != d.Resource })
}

// ParentID returns the part of a child's ID that is its parent's, in lower case, or "".
func (p Pair) ParentID(child string) string {
	// Some of azuread's IDs start with the parent's last segment.
	if first, _, _ := strings.Cut(child, "/"); uuid.Validate(first) == nil {
		return strings.ToLower("/" + p.Under + "/" + first)
	}
	if collection := strings.ToLower("/" + p.Under + "/"); strings.Contains(p.Under, "/") && strings.HasPrefix(strings.ToLower(child), collection) {
		name, _, _ := strings.Cut(strings.ToLower(child)[len(collection):], "/")
		return collection + name
	}
	for id := range strings.SplitSeq(strings.ToLower(child), "|") {
		segments := strings.Split(id, "/")
		for i := 1; i+1 < len(segments); i += 2 {
			if strings.EqualFold(segments[i], p.Under) {
				return strings.Join(segments[:i+2], "/")
			}
		}
	}
	return ""
}
