package sdk

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	model "github.com/providerazure/provider-azure/internal/model/schema"
)

// impossible provokes a validator into saying what it would take.
const impossible = "\x01no such value"

var (
	oneOf  = regexp.MustCompile(`to be one of \[(.*)\], got`)
	quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

// A validator is azurerm's for a scalar field, or for the items of a collection.
type validator struct {
	name   string
	schema *schema.Schema
}

func validatorOf(name string, s *schema.Schema) model.Validator {
	if item, ok := s.Elem.(*schema.Schema); ok {
		s = item
	}
	if s.ValidateFunc == nil && s.ValidateDiagFunc == nil {
		return nil
	}
	return validator{name: name, schema: s}
}

func (v validator) Complaint(value any) string {
	if n, ok := value.(float64); ok && v.schema.Type == schema.TypeInt {
		value = int(n)
	}
	return strings.Join(v.complaints(value), "\n")
}

func (v validator) Allowed() []string {
	complaints := v.complaints(impossible)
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

func (v validator) WantsJSON() bool { return strings.Contains(v.Complaint(impossible), "JSON") }

func (v validator) complaints(value any) (complaints []string) {
	s := v.schema
	if _, isString := value.(string); isString != (s.Type == schema.TypeString) {
		return nil
	}
	defer func() {
		if recover() != nil {
			complaints = []string{"the validator panicked"}
		}
	}()
	if s.ValidateFunc != nil {
		_, errs := s.ValidateFunc(value, v.name)
		for _, err := range errs {
			complaints = append(complaints, err.Error())
		}
	}
	if s.ValidateDiagFunc != nil {
		for _, d := range s.ValidateDiagFunc(value, cty.GetAttrPath(v.name)) {
			complaints = append(complaints, d.Summary)
		}
	}
	return complaints
}

// tolerate has the validators of all strings pass the unknown ones. The rules
// between fields still count those as set.
func tolerate(fields map[string]*schema.Schema, unknown func(any) bool) {
	for _, s := range fields {
		switch elem := s.Elem.(type) {
		case *schema.Resource:
			tolerate(elem.SchemaMap(), unknown)
		case *schema.Schema:
			s = elem
		}
		if validate := s.ValidateFunc; validate != nil && s.Type == schema.TypeString {
			s.ValidateFunc = func(v any, key string) ([]string, []error) {
				if unknown(v) {
					return nil, nil
				}
				return validate(v, key)
			}
		}
		if validate := s.ValidateDiagFunc; validate != nil && s.Type == schema.TypeString {
			s.ValidateDiagFunc = func(v any, path cty.Path) diag.Diagnostics {
				if unknown(v) {
					return nil
				}
				return validate(v, path)
			}
		}
	}
}
