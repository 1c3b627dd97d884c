package declare

import "maps"

// Example sets a field in the generated example, where the schema doesn't say
// that it is needed or what it takes. For a block, or to have the generator
// choose the value, pass Any. For several blocks, list the members in which they differ.
//
// A field's reference brings its target into the example if it reads a name, or an ID that
// can be predicted. With Any it does so whatever it reads. From and Second choose another target.
func Example(path string, value any) Option {
	return onFields(func(f *Field) { f.Example = value }, path)
}

// Any is the Example that leaves the value to the generator.
var Any any = anyValue{}

type anyValue struct{}

// A Referent is an Example that takes a field's value from another object, which the example then has.
type Referent struct {
	// Resource and Reads take the place of those of the field's reference, unless they are empty.
	Resource, Reads string
	// Differences is nil for the example's first object of the resource.
	Differences With
}

// With has the Examples of one object, by path.
type With map[string]any

// From takes ReadID, ReadName or an attribute from an object of the given resource: by the field's
// reference if it has one, and else as a literal.
//
// Only references order the creates and deletes. So to wait for an object that a literal
// names, or that no field does, read from it the value of a field that has one, such as the group's name.
func From(resource, reads string) Referent { return Referent{Resource: resource, Reads: reads} }

// Second chooses a second object of the kind, which has a name of its own and differs in the given
// fields. An example has one such object of a kind, which the first field that asks for it describes.
func (r Referent) Second(differences With) Referent {
	r.Differences = With{}
	maps.Copy(r.Differences, differences)
	return r
}

// Second is Referent.Second for the usual target of the field's reference.
func Second(differences With) Referent { return Referent{}.Second(differences) }

// A Prerequisite is the value of a field in another resource of an example.
type Prerequisite struct {
	Resource, Path string
	Value          any
}

// ExampleOf sets a field of another resource, in each example that has this one.
func ExampleOf(resource, path string, value any) Option {
	return func(d *Declaration) { d.Prerequisites = append(d.Prerequisites, Prerequisite{resource, path, value}) }
}

// ExampleUpdate changes a field in the update of the generated example, where the one that the generator chooses won't do.
func ExampleUpdate(path string, value any) Option {
	return func(d *Declaration) {
		if d.ExampleUpdate == nil {
			d.ExampleUpdate = With{}
		}
		d.ExampleUpdate[path] = value
	}
}
