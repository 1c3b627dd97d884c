package facts

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A place is one object in a body, beside its counterpart in another body of the same resource.
type place struct {
	path string
	// other is nil if the other body has no such object.
	object, other         arm.Object
	variant, otherVariant variant
	// item is the name of the nearest enclosing list item.
	item string
}

// A variant holds, by path and in lower case, the values that say what sort of thing an object and those around it are.
type variant map[string]string

var (
	// discriminator matches the keys on which Azure's defaults commonly depend.
	discriminator = regexp.MustCompile(`^(kind|sku|type|typeName|createOption|\w+Type)$`)
	// fieldName matches a key that an API defines. Any other is a user's, in a map.
	fieldName = regexp.MustCompile(`^_?[A-Za-z][A-Za-z0-9]*$`)
)

// with returns the variant of an object that lies in one of variant v.
func (v variant) with(path string, o arm.Object) variant {
	inner := variant{}
	maps.Copy(inner, v)
	for key := range o {
		value := o.Text(key)
		if key == "sku" && value == "" {
			value = o.Text("sku.name")
		}
		if at := join(path, key); at != "type" && value != "" && discriminator.MatchString(key) {
			inner[at] = strings.ToLower(value)
		}
	}
	return inner
}

// places returns the objects of body, outermost first and in a fixed order. They share their memory with it.
func places(body, other arm.Object) []place {
	return place{}.enter("", body, other)
}

func (outer place) enter(path string, object, other arm.Object) []place {
	p := place{
		path: path, object: object, other: other, item: outer.item,
		variant: outer.variant.with(path, object), otherVariant: outer.otherVariant.with(path, other),
	}
	if strings.HasSuffix(path, "*") {
		p.item = object.Text("name")
	}
	all := []place{p}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if key == "tags" || !fieldName.MatchString(key) {
			continue
		}
		theirs := member(other, key)
		if inner := object.Object(key); inner != nil {
			counterpart, _ := theirs.(map[string]any)
			all = append(all, p.enter(join(path, key), inner, counterpart)...)
		}
		items, others := object.Objects(key), arm.Object{key: theirs}.Objects(key)
		for i, item := range items {
			all = append(all, p.enter(join(path, key)+".*", item, counterpart(items, others, i))...)
		}
	}
	return all
}

// counterpart finds an item in another list: by name if it has one, and otherwise by position in a list of the same length.
func counterpart(items, others []arm.Object, i int) arm.Object {
	if name := items[i].Text("name"); name != "" {
		i = slices.IndexFunc(others, func(o arm.Object) bool { return strings.EqualFold(o.Text("name"), name) })
	} else if len(items) != len(others) {
		return nil
	}
	if i < 0 {
		return nil
	}
	return others[i]
}

// member returns the value of a key in any letter case, as Azure's deserialisers do.
func member(o arm.Object, key string) any {
	if v := o[key]; v != nil {
		return v
	}
	for _, other := range slices.Sorted(maps.Keys(o)) {
		if strings.EqualFold(other, key) && o[other] != nil {
			return o[other]
		}
	}
	return nil
}
