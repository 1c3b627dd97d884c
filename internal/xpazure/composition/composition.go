// Package composition finds the family's objects in a Composition, as far as they can be told
// without running its functions, and the mistakes in them that no input would mend.
package composition

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// Is reports whether an object is a Composition.
func Is(o manifest.Object) bool {
	return o.GroupVersionKind().GroupKind() == schema.GroupKind{Group: "apiextensions.crossplane.io", Kind: "Composition"}
}

// Rules judge the parts of a Composition.
type Rules struct {
	// Object returns the faults of an object that has stand-ins, and may get more fields.
	Object func(sketch *unstructured.Unstructured) ([]admission.Fault, error)
	// Path is admission.Server.PathFault.
	Path func(schema.GroupVersionKind, fieldpath.Segments) *admission.Fault
}

// An Outcome is what a Composition shows.
type Outcome struct {
	// Checked says that it has an object of the family which could be read.
	Checked  bool
	Findings []Finding
	// Notes say what could not be checked.
	Notes []Note
}

// A Finding is a fault at a line of the Composition's file.
type Finding struct {
	admission.Fault

	Line int
	// Kind and Resource tell the composed object, whose field the fault's path then is. Either may be empty.
	Kind, Resource string
}

// A Note is about a line of the Composition's file.
type Note struct {
	Line int
	Text string
}

// Check applies the rules to a Composition. Its error is theirs.
func Check(o manifest.Object, rules Rules) (Outcome, error) {
	c := &checker{written: o, rules: rules, said: map[remark]bool{}}
	c.readSteps()
	c.checkPaths()
	for i := range c.steps {
		if err := c.judge(i); err != nil {
			return Outcome{}, err
		}
	}
	slices.SortStableFunc(c.Findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	slices.SortStableFunc(c.Notes, func(a, b Note) int { return cmp.Compare(a.Line, b.Line) })
	return c.Outcome, nil
}

type checker struct {
	Outcome

	written manifest.Object
	rules   Rules
	steps   []*step
	uses    []use
	// accesses counts toward maxAccesses.
	accesses int
	// said keeps a remark from being made twice, as many variants of a template lead to it.
	said map[remark]bool
}

// A remark is a Finding or a Note.
type remark struct {
	line       int
	path, text string
	// resource is a finding's kind and resource.
	resource string
}

func (c *checker) isNew(r remark) bool {
	repeated := c.said[r]
	c.said[r] = true
	return !repeated
}

func (c *checker) report(f Finding) {
	if c.isNew(remark{f.Line, f.Path, f.Message, f.Kind + " " + f.Resource}) {
		c.Findings = append(c.Findings, f)
	}
}

func (c *checker) note(line int, format string, args ...any) {
	if text := fmt.Sprintf(format, args...); c.isNew(remark{line: line, text: text}) {
		c.Notes = append(c.Notes, Note{line, text})
	}
}
