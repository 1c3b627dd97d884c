package packages

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// These read YAML, JSON, KCL, CUE and Python alike.
var (
	apiVersionValue = regexp.MustCompile(`apiVersion["']?\s*[:=]\s*["']?([a-z0-9.]+)/v\w+`)
	kindValue       = regexp.MustCompile(`\bkind["']?\s*[:=]\s*["']?([A-Z]\w*)?`)
	comment         = regexp.MustCompile(`(?m)^\s*(#|//).*$`)
)

// mentions returns the family's kinds in the source of a composition function.
// Each apiVersion goes with the nearest kind of its document, and has none if
// that one is computed.
func mentions(source string) []schema.GroupKind {
	var found []schema.GroupKind
	for document := range strings.SplitSeq(comment.ReplaceAllString(source, ""), "\n---") {
		kindsAt := kindValue.FindAllStringSubmatchIndex(document, -1)
		for _, at := range apiVersionValue.FindAllStringSubmatchIndex(document, -1) {
			gk, nearest := schema.GroupKind{Group: document[at[2]:at[3]]}, len(document)
			for _, k := range kindsAt {
				if gap := max(k[0]-at[1], at[0]-k[1]); gap < nearest {
					gk.Kind, nearest = document[max(k[2], 0):max(k[3], 0)], gap
				}
			}
			if kinds.InFamily(gk) {
				found = append(found, gk)
			}
		}
	}
	return found
}
