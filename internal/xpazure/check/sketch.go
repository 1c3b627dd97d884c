package check

import (
	"context"
	"regexp"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// judgeSketch judges an object with stand-ins, and keeps the faults that it has whatever they
// stand for. An incomplete one may get more fields, so it can't lack any.
func judgeSketch(ctx context.Context, server *admission.Server, sketch *unstructured.Unstructured, incomplete bool) (verdict, error) {
	typed, open := server.Typed(sketch)
	v, err := judge(ctx, server, typed)
	if err != nil {
		return v, err
	}
	// The stand-ins that may be unset are left out for a second opinion, which clears their conflicts.
	var second *verdict
	var kept []admission.Fault
	for _, fault := range v.faults {
		written := fault
		written.Path = asWritten(typed, fault.Path)
		if !fault.OfShape && fault.Path != "kind" && fault.Path != "apiVersion" {
			if isDoubtful(written, sketch, incomplete || open) {
				continue
			}
			if second == nil {
				bare, _ := server.Typed(&unstructured.Unstructured{Object: withoutMaybes(sketch.Object)})
				second = &verdict{}
				if *second, err = judge(ctx, server, bare); err != nil {
					return v, err
				}
			}
			if !slices.Contains(second.faults, fault) {
				continue
			}
		}
		kept = append(kept, written)
	}
	v.faults = kept
	return v, nil
}

// lacking matches the messages that ask for a field or an item, at the path of one that is there.
var lacking = regexp.MustCompile(`must be (set|specified)|is required|give \w+ too|item minimum|should have at least`)

// isDoubtful reports whether a fault is of a stand-in or, in an incomplete object, of what it lacks.
func isDoubtful(fault admission.Fault, sketch *unstructured.Unstructured, incomplete bool) bool {
	v := valueAt(sketch.Object, fault.Path)
	items, _ := v.([]any)
	if unknown.Is(fault.Message) || unknown.Is(fault.Path) || unknown.Is(v) || slices.ContainsFunc(items, unknown.Is) {
		return true
	}
	return incomplete && (v == nil || fault.Path == "" || fault.Path == kind.ForProvider || lacking.MatchString(fault.Message))
}

// valueAt returns the value at a path, or the stand-in that is in the way.
func valueAt(v any, path string) any {
	segments, _ := fieldpath.Parse(path) // A malformed path names no field.
	for _, segment := range segments {
		if unknown.Is(v) {
			break
		}
		items, _ := v.([]any)
		fields, _ := v.(map[string]any)
		if v = fields[segment.Field]; segment.Type == fieldpath.SegmentIndex && segment.Index < uint(len(items)) {
			v = items[segment.Index]
		}
	}
	return v
}

// withoutMaybes copies an object without the values that may be unset.
func withoutMaybes(fields map[string]any) map[string]any {
	kept := map[string]any{}
	for name, v := range fields {
		if v, remains := certain(v); remains {
			kept[name] = v
		}
	}
	return kept
}

// certain returns what is sure to be set of a value. An item keeps its index, unless its whole list goes.
func certain(v any) (_ any, remains bool) {
	switch v := v.(type) {
	case map[string]any:
		kept := withoutMaybes(v)
		return kept, len(kept) > 0 || len(v) == 0
	case []any:
		kept := make([]any, len(v))
		for i, item := range v {
			var stays bool
			kept[i], stays = certain(item)
			remains = remains || stays
		}
		return kept, remains || len(v) == 0
	}
	return v, !unknown.IsMaybe(v)
}
