package driver

import (
	"errors"
	"slices"
)

// A Fault is one thing that is wrong with a resource's arguments.
type Fault struct {
	// Field is the path of the field at fault, or "" for the resource as a whole.
	Field string
	// Err names the field as the manifest does, and shows no secret.
	Err error
}

// Faults are the result of a validation.
type Faults []Fault

// About returns the faults of the chosen fields, and those of no field.
func (faults Faults) About(chosen func(path string) bool) Faults {
	return slices.DeleteFunc(slices.Clone(faults), func(f Fault) bool { return f.Field != "" && !chosen(f.Field) })
}

// Err joins the faults. It is nil if there are none.
func (faults Faults) Err() error {
	errs := make([]error, len(faults))
	for i, f := range faults {
		errs[i] = f.Err
	}
	return errors.Join(errs...)
}
