package composition

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/spelling"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// maxAccesses limits a Composition's paths, counted for each draft that they apply to.
const maxAccesses = 200_000

// resourcesInput is function-patch-and-transform's input, or the spec of a Composition in the mode Resources.
// The patches under its environment are left out: they touch no composed resource.
type resourcesInput struct {
	PatchSets []struct {
		Name    string  `json:"name"`
		Patches []patch `json:"patches"`
	} `json:"patchSets"`
	Resources []composed `json:"resources"`
}

type composed struct {
	Name              string       `json:"name"`
	Base              values.Block `json:"base"`
	Patches           []patch      `json:"patches"`
	ConnectionDetails []reading    `json:"connectionDetails"`
	ReadinessChecks   []struct {
		Type      string `json:"type"`
		FieldPath string `json:"fieldPath"`
	} `json:"readinessChecks"`
}

type reading struct {
	Type          string `json:"type"`
	FromFieldPath string `json:"fromFieldPath"`
}

type patch struct {
	reading

	ToFieldPath  string `json:"toFieldPath"`
	PatchSetName string `json:"patchSetName"`
	Combine      struct {
		Variables []reading `json:"variables"`
	} `json:"combine"`
}

// An access is a path of a composed resource that the Composition reads or writes.
type access struct {
	// at is where the Composition has the path.
	at, path string
	writes   bool
}

// accesses returns the patch's paths that are the composed resource's.
func (p patch) accesses(at string) (all []access) {
	switch p.Type {
	case "ToCompositeFieldPath", "ToEnvironmentFieldPath":
		return []access{{at: at + ".fromFieldPath", path: p.FromFieldPath}}
	case "CombineToComposite", "CombineToEnvironment":
		for i, variable := range p.Combine.Variables {
			all = append(all, access{at: fmt.Sprintf("%s.combine.variables[%d].fromFieldPath", at, i), path: variable.FromFieldPath})
		}
		return all
	}
	if p.ToFieldPath == "" {
		return []access{{at + ".fromFieldPath", p.FromFieldPath, true}}
	}
	return []access{{at + ".toFieldPath", p.ToFieldPath, true}}
}

func (c *checker) readResources(s *step, fields values.Block) {
	input, ok := decode[resourcesInput](c, s, fields)
	if !ok {
		return
	}
	sets := map[string][]access{}
	for i, set := range input.PatchSets {
		sets[set.Name] = []access{}
		for j, p := range set.Patches {
			sets[set.Name] = append(sets[set.Name], p.accesses(fmt.Sprintf("%s.patchSets[%d].patches[%d]", s.at, i, j))...)
		}
	}
	for i, r := range input.Resources {
		at := fmt.Sprintf("%s.resources[%d]", s.at, i)
		subject := use{step: s}
		if subject.drafts, subject.guessed = c.draftsOf(s, r, at); len(subject.drafts) > 0 {
			c.readUses(subject, r, at, sets)
		}
		if c.accesses > maxAccesses {
			s.drafts, c.uses = nil, slices.DeleteFunc(c.uses, func(u use) bool { return u.step == s })
			c.skip(s, nil, c.written.LineOf(s.at), "the Composition has too many patches")
			return
		}
	}
}

// draftsOf returns a resource's base or, if it has none, what an earlier step has made under its name.
// If no such name is written out, it guesses: any draft whose name is computed.
func (c *checker) draftsOf(s *step, r composed, at string) (_ []*draft, guessed bool) {
	if r.Base != nil {
		d := &draft{name: r.Name, object: &unstructured.Unstructured{Object: r.Base}, at: at + ".base"}
		if kinds.InFamily(d.object.GroupVersionKind().GroupKind()) && !d.hasKind() {
			c.note(c.written.LineOf(d.at), "the resource %q was not checked: its kind or version is not written out", r.Name)
		}
		s.drafts = append(s.drafts, d)
		return []*draft{d}, false
	}
	var unnamed []*draft
	for _, earlier := range slices.Backward(c.steps) {
		var named []*draft
		for _, d := range earlier.drafts {
			switch d.name {
			case r.Name:
				named = append(named, d)
			case "":
				unnamed = append(unnamed, d)
			}
		}
		if len(named) > 0 {
			return named, false
		}
	}
	c.note(c.written.LineOf(at), "the patches of %q were not checked: it has no base, and no earlier step is seen to make it", r.Name)
	return unnamed, true
}

// readUses notes each path that the Composition has for one resource.
func (c *checker) readUses(subject use, r composed, at string, sets map[string][]access) {
	add := func(inSet bool, accesses ...access) {
		for _, a := range accesses {
			if c.accesses += len(subject.drafts); c.accesses > maxAccesses {
				return
			}
			if subject.access, subject.inSet = a, inSet; a.path != "" {
				c.uses = append(c.uses, subject)
			}
		}
	}
	for i, p := range r.Patches {
		at := fmt.Sprintf("%s.patches[%d]", at, i)
		set, defined := sets[p.PatchSetName]
		switch {
		case p.Type != "PatchSet":
			add(false, p.accesses(at)...)
		case defined:
			add(true, set...)
		case subject.drafts[0].isOurs() && !unknown.HasVariable(p.PatchSetName):
			message := fmt.Sprintf("there is no patch set %q%s", p.PatchSetName, spelling.Hint(spelling.Closest(p.PatchSetName, slices.Collect(maps.Keys(sets)))))
			c.report(Finding{Fault: admission.Fault{Message: message}, Line: c.written.LineOf(at + ".patchSetName"), Kind: subject.drafts[0].object.GetKind(), Resource: r.Name})
		}
	}
	for i, detail := range r.ConnectionDetails {
		if cmp.Or(detail.Type, "FromFieldPath") == "FromFieldPath" {
			add(false, access{at: fmt.Sprintf("%s.connectionDetails[%d].fromFieldPath", at, i), path: detail.FromFieldPath})
		}
	}
	for i, check := range r.ReadinessChecks {
		if check.Type != "None" && check.Type != "MatchCondition" {
			add(false, access{at: fmt.Sprintf("%s.readinessChecks[%d].fieldPath", at, i), path: check.FieldPath})
		}
	}
}
