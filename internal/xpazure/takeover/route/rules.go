package route

import (
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerazure/provider-azure/internal/model/alias"
	"github.com/providerazure/provider-azure/internal/model/family"
)

const (
	// roleLabel is on every object that the steps create.
	roleLabel = family.Domain + "/takeover"
	// flagsAnnotation keeps the flags that were found to be needed from one run to the next.
	flagsAnnotation = family.Domain + "/takeover-flags"
)

// A role says what an object that the steps create is for.
type role string

const (
	// A pin replaces one Provider's package, tag and all, with ours.
	pin role = "pin"
	// A guard leads every other tag of the reference to our repositories, so that the reference can't come back.
	guard role = "guard"
	// An exception keeps a package that we don't ship from the guards.
	exception role = "exception"
	// A placeholder is a paused Provider. It holds the name under which Crossplane would install a second one.
	placeholder role = "placeholder"

	// These are the runtime settings of our images: with --dry-run, for good, and with no pod.
	rehearsal role = "rehearsal"
	live      role = "live"
	stopped   role = "stopped"
)

// A rule is an ImageConfig.
type rule struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec ruleSpec `json:"spec"`
}

type ruleSpec struct {
	MatchImages  []prefix     `json:"matchImages"`
	RewriteImage *prefix      `json:"rewriteImage,omitempty"`
	Runtime      *ruleRuntime `json:"runtime,omitempty"`
	Verification *struct{}    `json:"verification,omitempty"`
}

type prefix struct {
	Prefix reference `json:"prefix"`
}

type ruleRuntime struct {
	ConfigRef name `json:"configRef"`
}

func newRule(suffix string, r role, from, to reference) rule {
	return rule{
		TypeMeta:   metav1.TypeMeta{APIVersion: "pkg.crossplane.io/v1beta1", Kind: "ImageConfig"},
		ObjectMeta: metav1.ObjectMeta{Name: alias.Prefix + suffix, Labels: map[string]string{roleLabel: string(r)}},
		Spec:       ruleSpec{MatchImages: []prefix{{from}}, RewriteImage: &prefix{to}},
	}
}

func (r rule) role() role        { return role(r.Labels[roleLabel]) }
func (r rule) isOurs() bool      { return r.role() != "" }
func (r rule) rewrites() bool    { return r.Spec.RewriteImage != nil }
func (r rule) setsRuntime() bool { return r.Spec.Runtime != nil }
func (r rule) verifies() bool    { return r.Spec.Verification != nil }

type rules []rule

// foreign returns the rules that the steps did not create.
func (all rules) foreign() rules { return where(all, func(r rule) bool { return !r.isOurs() }) }

// named returns an empty rule if there is none.
func (all rules) named(name string) rule {
	for _, r := range all {
		if r.Name == name {
			return r
		}
	}
	return rule{}
}

func (all rules) has(wanted rule) bool {
	r := all.named(wanted.Name)
	return r.role() == wanted.role() && reflect.DeepEqual(r.Spec, wanted.Spec)
}

// best returns the rule of one sort that Crossplane applies to an image, which is that with the
// longest matching prefix. The prefix is empty if there is none.
func (all rules) best(image reference, sort func(rule) bool) (best rule, matched reference) {
	for _, r := range where(all, sort) {
		for _, m := range r.Spec.MatchImages {
			if len(m.Prefix) > len(matched) && image.startsWith(m.Prefix) {
				best, matched = r, m.Prefix
			}
		}
	}
	return best, matched
}

// rewrite returns what Crossplane pulls for a reference. It rewrites only once.
func (all rules) rewrite(r reference) reference {
	if best, matched := all.best(r, rule.rewrites); matched != "" {
		return best.Spec.RewriteImage.Prefix + r[len(matched):]
	}
	return r
}

func (r reference) startsWith(start reference) bool {
	return strings.HasPrefix(string(r), string(start))
}

// ours returns the source of a takeover package, or of all whose names start alike.
func (p *planner) ours(pkg string) reference {
	return reference(p.target.Registry + "/" + alias.Package(pkg))
}

// image returns what a member is to run.
func (p *planner) image(m *member) reference { return p.ours(m.pkg()).at(p.tag) }

func (p *planner) pin(m *member) rule { return newRule(m.pkg(), pin, m.wanted, p.image(m)) }

// guards cover the services only in a cluster with a family, as a takeover package brings none along.
func (p *planner) guards() (all rules) {
	add := func(suffix, start string) {
		all = append(all, newRule(suffix, guard, reference(p.home+"/"+start), p.ours(start)))
	}
	if p.moving[0].pkg() == familyPackage {
		add("family", familyPackage)
		add("services", servicePrefix)
	}
	add("entra", entraPackage)
	return all
}

// exceptions have Crossplane pull the staying packages from where it does now.
func (p *planner) exceptions() (all rules) {
	for _, text := range p.staying {
		if source := reference(text); p.guards().rewrite(source) != source {
			all = append(all, newRule("except-"+source.dependencyName(), exception, source, p.rules.foreign().rewrite(source)))
		}
	}
	return all
}
