// Package admission writes the ValidatingAdmissionPolicies that refuse, at apply, what
// the controller would refuse later. Every policy is the same CEL, which policy.yaml.tmpl
// has, around its own tables of rules. Where in doubt, a policy admits.
package admission

import (
	"bytes"
	_ "embed" // For the template.
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
)

//go:embed policy.yaml.tmpl
var policyText string

var policyTemplate = template.Must(template.New("policy").Funcs(template.FuncMap{
	"join": strings.Join,
	"fold": func(text string) string { return text + ".lowerAscii().replace(' ', '')" },
}).Parse(policyText))

// names are those that the CEL shares with the controller.
var names = map[string]string{
	"ExternalName": meta.AnnotationKeyExternalName, "Paused": meta.AnnotationKeyReconciliationPaused, "Record": record.Annotation,
	"Adopt": managed.Adopt, "AllowReplacement": managed.AllowReplacement, "AsFound": managed.AsFound, "IgnoreChanges": managed.IgnoreChanges,
	"ChangesIgnored": string(managed.TypeChangesIgnored),
}

// A policy is for one API group, in both scopes.
type policy struct {
	Group   string
	Plurals []string
	// Allowed and Fixed are the tables of rules.
	Allowed, Fixed []table
	Names          map[string]string

	// depth is the length of the longest path.
	depth int
}

// A table has a kind's rules of one sort.
type table struct {
	Kind  string
	Rules []Rule
}

// For returns, as YAML, a policy and its binding for each API group of the kinds. It is
// empty if no kind has a rule.
func For(kinds []*kind.Kind) ([]byte, error) {
	policies := map[string]*policy{}
	for _, k := range kinds {
		group, rules := k.GVK(false).Group, RulesOf(k)
		if rules.Allowed == nil && rules.Fixed == nil {
			continue
		}
		if policies[group] == nil {
			policies[group] = &policy{Group: group, Names: names}
		}
		policies[group].add(k, rules)
	}
	var out bytes.Buffer
	for _, group := range slices.Sorted(maps.Keys(policies)) {
		if err := policyTemplate.Option("missingkey=error").Execute(&out, policies[group]); err != nil {
			return nil, fmt.Errorf("the policy of %s: %w", group, err)
		}
	}
	return out.Bytes(), nil
}

func (p *policy) add(k *kind.Kind, rules Rules) {
	p.Plurals = append(p.Plurals, k.Plural)
	if rules.Allowed != nil {
		p.Allowed = append(p.Allowed, table{Kind: k.Name, Rules: rules.Allowed})
	}
	if rules.Fixed != nil {
		p.Fixed = append(p.Fixed, table{Kind: k.Name, Rules: rules.Fixed})
	}
	for _, rule := range slices.Concat(rules.Allowed, rules.Fixed) {
		p.depth = max(p.depth, len(rule.Path), strings.Count(strings.Join(rule.Through, ""), ".")+1)
	}
}

// NamespacedGroup is Group in the other scope.
func (p *policy) NamespacedGroup() string { return family.InScope(p.Group, true) }

// Lines returns the CEL for the text that has, one to a line, the values at the path p in the block v0.
// CEL has no recursion, so there is one step for each level. A step takes a block and a list of
// blocks alike, and so serves every API version. No value gives an empty line.
func (p *policy) Lines() string {
	const (
		step = `(size(p) <= %[1]d ? [v%[1]d] : !(p[%[1]d] in v%[1]d) ? [] : type(v%[1]d[p[%[1]d]]) == list ? v%[1]d[p[%[1]d]] : [v%[1]d[p[%[1]d]]]).map(v%[2]d, %[3]s).join('\n')`
		text = `type(v%[1]d) == map ? 'set' : type(v%[1]d) == double ? string(int(v%[1]d)) : string(v%[1]d)`
	)
	lines := fmt.Sprintf(text, p.depth)
	for level := p.depth - 1; level >= 0; level-- {
		lines = fmt.Sprintf(step, level, level+1, lines)
	}
	return lines
}

// String returns the rule as a map in CEL.
func (r Rule) String() string {
	var members []string
	add := func(name string, texts []string) {
		quoted := make([]string, len(texts))
		for i, text := range texts {
			quoted[i] = strconv.Quote(text)
		}
		if len(texts) > 0 {
			members = append(members, fmt.Sprintf("%q: [%s]", name, strings.Join(quoted, ", ")))
		}
	}
	add("path", r.Path)
	add("values", r.Values)
	add("formerValues", r.FormerValues)
	if r.CreateOnly {
		add("only", []string{"create"})
	}
	add("formerNames", r.FormerNames)
	add("links", r.Links)
	add("through", r.Through)
	return "{" + strings.Join(members, ", ") + "}"
}
