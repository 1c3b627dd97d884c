package managed

import (
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// DeepCopy returns a copy of an object, or of any part of one, that shares no
// memory with it. What is nil stays nil, and what is empty stays empty.
//
// It is for this module's types: it does not follow unexported fields.
func DeepCopy[T any](v T) T {
	detach(reflect.ValueOf(&v).Elem())
	return v
}

// detach replaces all that v points to with copies.
func detach(v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(detached(v.Elem()))
		}
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(detached(v.Elem()).Addr())
		}
	case reflect.Slice:
		if v.IsNil() {
			return
		}
		items := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		for i := range reflect.Copy(items, v) {
			detach(items.Index(i))
		}
		v.Set(items)
	case reflect.Map:
		if v.IsNil() {
			return
		}
		entries := reflect.MakeMapWithSize(v.Type(), v.Len())
		for entry := v.MapRange(); entry.Next(); {
			entries.SetMapIndex(entry.Key(), detached(entry.Value()))
		}
		v.Set(entries)
	case reflect.Struct:
		detachFields(v)
	}
}

func detachFields(v reflect.Value) {
	// Its own method is faster on managedFields, which can be most of an object.
	if meta, ok := v.Addr().Interface().(*metav1.ObjectMeta); ok {
		*meta = *meta.DeepCopy()
		return
	}
	for i := range v.NumField() {
		if field := v.Field(i); field.CanSet() {
			detach(field)
		}
	}
}

func detached(v reflect.Value) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	detach(out)
	return out
}
