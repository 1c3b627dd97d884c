// Package manifest reads Kubernetes manifests as kubectl does, and remembers
// where each object and field was written.
package manifest

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// An Object is a Kubernetes object and the place where it was written.
type Object struct {
	*unstructured.Unstructured

	// File is the path as it was given or found, or "<stdin>".
	File string
	// Line is the object's first line, counted from 1. It is 0 if Kustomize
	// built the object and the line cannot be told.
	Line int

	source *source
	// items is the object's index in each List around it.
	items []int
	// written is what the file has, if the object was built from it.
	written map[string]any
}

// BuiltAs returns what a tool such as Kustomize made of the object, in the
// object's place.
func (o Object) BuiltAs(built *unstructured.Unstructured) Object {
	o.written, o.Unstructured = o.Object, built
	return o
}

// Unstructured returns the objects without their places.
func Unstructured(objects []Object) []*unstructured.Unstructured {
	plain := make([]*unstructured.Unstructured, len(objects))
	for i, object := range objects {
		plain[i] = object.Unstructured
	}
	return plain
}

// An Error is a fault in a file's content.
type Error struct {
	File string
	// Line is 0 for a fault of the whole file.
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %v", Place(e.File, e.Line), e.Err) }

// Place writes a file with its line, unless that is 0.
func Place(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

func (e *Error) Unwrap() error { return e.Err }

// Faults returns the single faults in an error of Read or Parse. Those in a
// file's content are of type *Error.
func Faults(err error) []error {
	var joined interface{ Unwrap() []error }
	switch {
	case err == nil:
		return nil
	case errors.As(err, &joined):
		return joined.Unwrap()
	default:
		return []error{err}
	}
}
