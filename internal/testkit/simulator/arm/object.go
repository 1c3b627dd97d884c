package arm

import (
	"encoding/json"
	"fmt"
	"strings"
)

// An Object is a JSON object. Its methods take dotted paths such as
// "properties.sku.name", and treat whatever is missing as empty.
type Object map[string]any

// JSON parses an object literal of the program's own, and panics if it is malformed.
func JSON(text string) Object {
	var o Object
	if err := json.Unmarshal([]byte(text), &o); err != nil {
		panic(fmt.Sprintf("malformed literal %s: %v", text, err))
	}
	return o
}

// Get returns the value at path, or nil.
func (o Object) Get(path string) any {
	var v any = map[string]any(o)
	for key := range strings.SplitSeq(path, ".") {
		m, _ := v.(map[string]any)
		v = m[key]
	}
	return v
}

// Text returns the string at path.
func (o Object) Text(path string) string {
	s, _ := o.Get(path).(string)
	return s
}

// Bool returns the boolean at path.
func (o Object) Bool(path string) bool {
	b, _ := o.Get(path).(bool)
	return b
}

// Number returns the number at path.
func (o Object) Number(path string) float64 {
	n, _ := o.Get(path).(float64)
	return n
}

// Object returns the object at path, which shares its memory with o.
func (o Object) Object(path string) Object {
	m, _ := o.Get(path).(map[string]any)
	return m
}

// Objects returns the objects in the list at path, which share their memory with o.
func (o Object) Objects(path string) []Object {
	list, _ := o.Get(path).([]any)
	objects := make([]Object, 0, len(list))
	for _, v := range list {
		if m, ok := v.(map[string]any); ok {
			objects = append(objects, m)
		}
	}
	return objects
}

// Texts returns the strings in the list at path.
func (o Object) Texts(path string) []string {
	list, _ := o.Get(path).([]any)
	texts := make([]string, 0, len(list))
	for _, v := range list {
		if s, ok := v.(string); ok {
			texts = append(texts, s)
		}
	}
	return texts
}

// Set stores a copy of v at path, and creates the objects that lead there.
func (o Object) Set(path string, v any) {
	key, rest, nested := strings.Cut(path, ".")
	if !nested {
		o[key] = plain(v)
		return
	}
	if o.Object(key) == nil {
		o[key] = map[string]any{}
	}
	o.Object(key).Set(rest, v)
}

// Default sets path unless it holds a value other than null or "".
func (o Object) Default(path string, v any) {
	if now := o.Get(path); now == nil || now == "" {
		o.Set(path, v)
	}
}

// Delete removes the given paths.
func (o Object) Delete(paths ...string) {
	for _, path := range paths {
		if i := strings.LastIndex(path, "."); i >= 0 {
			delete(o.Object(path[:i]), path[i+1:])
		} else {
			delete(o, path)
		}
	}
}

// Fill copies into o, at any depth, whatever it lacks of defaults.
func (o Object) Fill(defaults Object) {
	for key, v := range defaults {
		mine, isObject := o[key].(map[string]any)
		theirs, _ := v.(map[string]any)
		if isObject {
			Object(mine).Fill(theirs)
		} else if o[key] == nil || theirs != nil {
			o[key] = plain(v)
		}
	}
}

// Clone returns a deep copy, which is never nil.
func (o Object) Clone() Object {
	c := make(Object, len(o))
	for key, v := range o {
		c[key] = plain(v)
	}
	return c
}

// dropNulls removes null members at any depth, as Azure's deserialisers do.
func (o Object) dropNulls() {
	for key, v := range o {
		switch v := v.(type) {
		case nil:
			delete(o, key)
		case map[string]any:
			Object(v).dropNulls()
		}
	}
}

// plain returns a deep copy of v made only of the types that encoding/json decodes to.
func plain(v any) any {
	switch v := v.(type) {
	case nil, string, bool, float64:
		return v
	case Object:
		return map[string]any(v.Clone())
	case map[string]any:
		return map[string]any(Object(v).Clone())
	case []any:
		list := make([]any, len(v))
		for i := range v {
			list[i] = plain(v[i])
		}
		return list
	}
	var decoded any
	data, err := json.Marshal(v)
	if err == nil {
		err = json.Unmarshal(data, &decoded)
	}
	if err != nil {
		panic(fmt.Sprintf("cannot store a %T in a JSON object: %v", v, err))
	}
	return decoded
}
