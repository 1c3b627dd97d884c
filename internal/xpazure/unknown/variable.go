package unknown

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// variable matches the start of a substitution: a name, or # and a name for its length, and then
// the end or an operator of Flux's. Terraform's ${var.name} and the like are no match.
var variable = regexp.MustCompile(`\$+\{#?[A-Za-z_]\w*(\}|[:=\-,^#%/+?][^}]*\})`)

// HasVariable reports whether a text holds a variable that Flux would substitute, in any of
// its forms, such as ${VAR} or ${VAR:=default}. The escape $${VAR} is none.
func HasVariable(text string) bool {
	for strings.Contains(text, "${") {
		at := variable.FindStringIndex(text)
		if at == nil {
			return false
		}
		// Each $$ stands for one $.
		dollars := strings.IndexByte(text[at[0]:], '{')
		if dollars%2 == 1 {
			return true
		}
		text = text[at[0]+dollars:]
	}
	return false
}

// WithoutVariables returns a copy of an object in which each value or key that holds a variable is a
// stand-in. It returns nil if there is none, or if the object has told Flux to substitute nothing.
func WithoutVariables(o *unstructured.Unstructured) *unstructured.Unstructured {
	const substitute = "kustomize.toolkit.fluxcd.io/substitute"
	if !holdsVariable(o.Object) || o.GetAnnotations()[substitute] == "disabled" || o.GetLabels()[substitute] == "disabled" {
		return nil
	}
	return &unstructured.Unstructured{Object: replaceVariables(o.Object).(map[string]any)}
}

func holdsVariable(v any) bool {
	switch v := v.(type) {
	case string:
		return HasVariable(v)
	case []any:
		return slices.ContainsFunc(v, holdsVariable)
	case map[string]any:
		for key, item := range v {
			if HasVariable(key) || holdsVariable(item) {
				return true
			}
		}
	}
	return false
}

func replaceVariables(v any) any {
	switch v := v.(type) {
	case string:
		switch {
		case !HasVariable(v):
		case strings.HasPrefix(v, "${") && strings.HasSuffix(v, "}"):
			return Maybe(v) // An empty variable leaves a null, which is no value.
		default:
			return Of(v)
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = replaceVariables(item)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key, item := range v {
			fields[replaceVariables(key).(string)] = replaceVariables(item)
		}
		return fields
	}
	return v
}
