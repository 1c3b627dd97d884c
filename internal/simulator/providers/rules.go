package providers

import (
	"regexp"
	"strings"

	"github.com/providerazure/provider-azure/internal/simulator/arm"
)

// pick returns a copy of the given paths of an object.
func pick(o arm.Object, paths ...string) arm.Object {
	picked := arm.Object{}
	for _, path := range paths {
		if v := o.Get(path); v != nil {
			picked.Set(path, v)
		}
	}
	return picked
}

var equalsClause = regexp.MustCompile(`(\w+) eq '((?:[^']|'')*)'`)

// filterValue returns the value that the request's OData filter demands of a field, or "".
func filterValue(q *arm.Request, field string) string {
	for _, clause := range equalsClause.FindAllStringSubmatch(q.Query.Get("$filter"), -1) {
		if strings.EqualFold(clause[1], field) {
			return strings.ReplaceAll(clause[2], "''", "'")
		}
	}
	return ""
}
