// Package conversion converts cluster-scoped objects between v1beta2, which is
// stored, and v1beta1, which shows each single nested object as a list.
package conversion

import (
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Annotation holds, on a v1beta2 object, what only v1beta1 can express.
const Annotation = family.Domain + "/v1beta1-lists"

// remainders are the value of Annotation. By path, they mark each list that was
// empty, and hold the items after the first of each that was longer.
//
// Admission refuses a longer list, but conversion must not: it runs first under
// server-side apply, and one stored object that fails makes its kind unlistable.
type remainders map[string][]any

func toObjects(k *kind.Kind, object *unstructured.Unstructured) {
	rest := remainders{}
	eachSingle(k, object, func(parent values.Block, name, path string) {
		switch list, isList := parent[name].([]any); {
		case !isList:
		case len(list) == 0:
			delete(parent, name)
			rest[path] = list
		default:
			parent[name] = list[0]
			if len(list) > 1 {
				rest[path] = list[1:]
			}
		}
	})
	annotate(object, rest)
}

func toLists(k *kind.Kind, object *unstructured.Unstructured) {
	var rest remainders
	if json.Unmarshal([]byte(object.GetAnnotations()[Annotation]), &rest) != nil {
		rest = nil // Absent, or edited by hand.
	}
	eachSingle(k, object, func(parent values.Block, name, path string) {
		more, marked := rest[path]
		if block, isBlock := parent[name].(values.Block); isBlock {
			parent[name] = append([]any{block}, more...)
		} else if marked && len(more) == 0 {
			parent[name] = []any{}
		}
	})
	annotate(object, nil)
}

func annotate(object *unstructured.Unstructured, rest remainders) {
	annotations := object.GetAnnotations()
	if _, had := annotations[Annotation]; !had && len(rest) == 0 {
		return
	}
	if annotations == nil {
		annotations = map[string]string{}
	}
	annotations[Annotation] = values.Format(rest)
	if len(rest) == 0 {
		delete(annotations, Annotation)
	}
	if len(annotations) == 0 {
		annotations = nil
	}
	object.SetAnnotations(annotations)
}

// A visitor may change parent[name], which may be absent. The path is the
// field's in v1beta2.
type visitor func(parent values.Block, name, path string)

// eachSingle visits the place of every single block, parents first.
func eachSingle(k *kind.Kind, object *unstructured.Unstructured, visit visitor) {
	for _, section := range []string{kind.ForProvider, "spec.initProvider", "status.atProvider"} {
		walk(k.Fields, values.Get(object.Object, section), section, visit)
	}
}

func walk(fields kind.Fields, v any, at string, visit visitor) {
	parent, isBlock := v.(values.Block)
	if !isBlock {
		return
	}
	for _, f := range fields {
		if !f.IsBlock() {
			continue
		}
		path := at + "." + f.JSON
		if !f.Single {
			items, _ := parent[f.JSON].([]any)
			for i, item := range items {
				walk(f.Fields, item, fmt.Sprintf("%s[%d]", path, i), visit)
			}
			continue
		}
		visit(parent, f.JSON, path)
		if blocks := values.Blocks(parent[f.JSON]); len(blocks) > 0 {
			walk(f.Fields, blocks[0], path, visit)
		}
	}
}
