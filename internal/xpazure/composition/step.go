package composition

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/providerazure/provider-azure/internal/model/values"
)

// A step is one function of a pipeline, or all of spec.resources.
type step struct {
	name string
	// at is the path of its input in the Composition.
	at     string
	drafts []*draft
	// mayChange reports whether it may overwrite a field, of some name, that an earlier step has set.
	// It is nil for a step whose changes are known.
	mayChange func(field string) bool
}

// bystanders are the functions that neither make nor change a managed resource's spec,
// by the first word of their input's API group.
var bystanders = []string{"autoready", "cel", "environmentconfigs", "extra-resources", "function-status-transformer", "protection", "sequencer"}

func (c *checker) readSteps() {
	spec, _ := c.written.Object["spec"].(values.Block)
	pipeline, _ := spec["pipeline"].([]any)
	if spec["resources"] != nil && spec["mode"] != "Pipeline" {
		c.steps = []*step{{at: "spec"}}
		c.readResources(c.steps[0], spec)
		return
	}
	for i, item := range pipeline {
		fields, _ := item.(values.Block)
		input, _ := fields["input"].(values.Block)
		at := fmt.Sprintf("spec.pipeline[%d]", i)
		s := &step{name: values.String(fields, "step"), at: at + ".input"}
		c.steps = append(c.steps, s)
		function, called := values.String(fields, "functionRef.name"), strings.Split(values.String(input, "apiVersion"), ".")[0]
		switch {
		case called == "pt" || called == "conditional-pt":
			c.readResources(s, input)
		case called == "gotemplating":
			c.readTemplates(s, input)
		case slices.Contains(bystanders, called) || strings.Contains(function, "auto-ready"):
		default:
			c.skip(s, input, c.written.LineOf(at), "only patch-and-transform's resources and inline Go templates can be read, and it runs "+function)
		}
	}
}

// skip notes a step that can't be read.
func (c *checker) skip(s *step, input values.Block, line int, why string) {
	c.note(line, "%s was not checked: %s. Pipe `crossplane render` into check", s, why)
	texts := values.Strings(input)
	isInline := slices.ContainsFunc(texts, func(text string) bool { return strings.ContainsAny(text, " \n") })
	s.mayChange = func(field string) bool { return !isInline || strings.Contains(values.Format(input), field) }
}

func (s *step) String() string {
	if s.at == "spec" {
		return "spec.resources"
	}
	return fmt.Sprintf("step %q", s.name)
}

// decode reads a step's input, and notes the step if the input has another form.
func decode[T any](c *checker, s *step, input values.Block) (decoded T, ok bool) {
	text, err := json.Marshal(input)
	if err == nil {
		err = kjson.Unmarshal(text, &decoded)
	}
	if err != nil {
		c.skip(s, input, c.written.LineOf(s.at), "its input has a field of the wrong type")
	}
	return decoded, err == nil
}
