package kind

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

const impossible = "\x01no such value"

var (
	oneOf  = regexp.MustCompile(`to be one of \[(.*)\], got`)
	quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

// Allowed lists the strings that azurerm's validator accepts for the field or
// its items, or nil if it accepts more than a list.
func (f *Field) Allowed() []string {
	complaints := f.complaints(impossible)
	if len(complaints) != 1 {
		return nil
	}
	list := oneOf.FindStringSubmatch(complaints[0])
	if list == nil {
		return nil
	}
	var allowed []string
	for _, q := range quoted.FindAllString(list[1], -1) {
		if value, err := strconv.Unquote(q); err == nil {
			allowed = append(allowed, value)
		}
	}
	slices.Sort(allowed)
	return slices.Compact(allowed)
}

// Accepts reports whether azurerm's validator passes a scalar for the field.
func (f *Field) Accepts(v any) bool {
	if n, ok := v.(float64); ok && f.ItemType() == schema.TypeInt {
		v = int(n)
	}
	return len(f.complaints(v)) == 0
}

// Complaint returns what azurerm's validator says against a string for the field.
func (f *Field) Complaint(v string) string { return strings.Join(f.complaints(v), "\n") }

// holdsJSON reports whether azurerm validates or compares the field as JSON.
func (f *Field) holdsJSON() bool {
	return slices.ContainsFunc(f.complaints(impossible), func(c string) bool { return strings.Contains(c, "JSON") })
}

func (f *Field) complaints(v any) (complaints []string) {
	s := f.Schema
	if item, ok := s.Elem.(*schema.Schema); ok {
		s = item
	}
	if _, isString := v.(string); isString != (s.Type == schema.TypeString) {
		return nil
	}
	defer func() {
		if recover() != nil {
			complaints = []string{"the validator panicked"}
		}
	}()
	if s.ValidateFunc != nil {
		_, errs := s.ValidateFunc(v, f.Name)
		for _, err := range errs {
			complaints = append(complaints, err.Error())
		}
	}
	if s.ValidateDiagFunc != nil {
		for _, d := range s.ValidateDiagFunc(v, cty.GetAttrPath(f.Name)) {
			complaints = append(complaints, d.Summary)
		}
	}
	return complaints
}
