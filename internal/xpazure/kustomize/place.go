package kustomize

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/kustomize/api/resource"

	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// A source is the objects of one kind in one file.
type source struct {
	path string
	kind schema.GroupKind
}

// place returns the built objects, each with the file and line that it came from.
func (f *files) place(resources []*resource.Resource) ([]manifest.Object, error) {
	objects := make([]manifest.Object, len(resources))
	bySource := map[source][]*manifest.Object{}
	for i, r := range resources {
		origin, err := r.GetOrigin()
		if err == nil && !f.keepOrigins {
			err = r.SetOrigin(nil)
		}
		if err == nil {
			objects[i].Unstructured, err = convert(r)
		}
		if err != nil {
			return nil, f.explain(fmt.Errorf("%s %s: %w", r.GetKind(), r.GetName(), err))
		}
		objects[i].File = f.entry()
		if origin != nil { // A patch may have replaced all annotations.
			from := source{filepath.Join(f.root, cmp.Or(origin.Path, origin.ConfiguredIn)), objects[i].GroupVersionKind().GroupKind()}
			objects[i].File = f.shown(from.path)
			bySource[from] = append(bySource[from], &objects[i])
		}
	}
	for from, built := range bySource {
		var written []manifest.Object
		for _, o := range f.written[from.path] {
			if o.GroupVersionKind().GroupKind() == from.kind {
				written = append(written, o)
			}
		}
		pair(written, built)
	}
	return objects, nil
}

func convert(r *resource.Resource) (*unstructured.Unstructured, error) {
	text, err := r.MarshalJSON()
	if err != nil {
		return nil, err
	}
	object := &unstructured.Unstructured{}
	return object, kjson.Unmarshal(text, &object.Object)
}

// pair gives built objects the places of the written ones. Kustomize keeps a
// file's order, once for each time that the file is included, and only adds to
// names. If a patch has deleted or renamed some, a name must tell by itself.
func pair(written []manifest.Object, built []*manifest.Object) {
	if len(written) == 0 {
		return
	}
	fits := func(w manifest.Object, b *manifest.Object) bool {
		return len(written) == 1 || strings.Contains(b.GetName(), w.GetName())
	}
	inOrder := len(built)%len(written) == 0
	for i, b := range built {
		inOrder = inOrder && fits(written[i%len(written)], b)
	}
	for i, b := range built {
		candidates := written[i%len(written):][:1]
		if !inOrder {
			candidates = slices.DeleteFunc(slices.Clone(written), func(w manifest.Object) bool { return !fits(w, b) })
		}
		if len(candidates) == 1 {
			*b = candidates[0].BuiltAs(b.Unstructured)
		}
	}
}
