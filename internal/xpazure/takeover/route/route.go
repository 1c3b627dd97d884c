// Package route works out the commands that move a cluster from provider-upjet-azure
// ("the reference") to this family, and back.
//
// Providers and Configurations go on naming the reference's packages, so Crossplane's
// Lock stays as it is. ImageConfigs have Crossplane pull our takeover packages in their
// place. docs/takeover.md explains each of them.
package route

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/model/alias"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/packages"
)

// An Installation is what a cluster has of Crossplane's package manager.
type Installation struct {
	Providers, ProviderRevisions, Configurations, ConfigurationRevisions, ImageConfigs, RuntimeConfigs []*unstructured.Unstructured
	// Lock is nil in a cluster that has none.
	Lock *unstructured.Unstructured
	// Unshipped are the objects of kinds that we lack.
	Unshipped []kinds.Key
	// Flags are those that our provider will need, by the name of the Provider.
	Flags map[string][]string
}

// A Target is the release to move to.
type Target struct {
	Registry string `json:"registry"`
	Version  string `json:"version"`
	// From is the registry and organisation of the reference. It counts only where
	// the Providers name our packages themselves.
	From string `json:"from,omitempty"`
}

// A Step is a list of POSIX shell commands. Each is one line, and must succeed before the next is run.
type Step struct {
	Title    string   `json:"title"`
	Why      string   `json:"why"`
	Commands []string `json:"commands"`
}

// A Route has no Steps while it has Blockers, or once the cluster has arrived.
// Back leads to the reference from after any of the Steps.
type Route struct {
	Blockers []string `json:"blockers"`
	Notes    []string `json:"notes"`
	Steps    []Step   `json:"steps"`
	Back     []Step   `json:"back"`
}

// A planner holds what is known of one cluster while its Route is worked out.
type planner struct {
	cluster
	Route

	target Target
	// tag is that of the target's takeover packages.
	tag string
	// home is the registry and organisation under which the cluster knows the reference.
	home string
	// moving are the packages that become ours, the family first.
	moving []*member
	// staying are the sources of the packages that keep their images.
	staying []string
}

// For returns the Route of a cluster, which may be on the reference, half way, or on any version of ours.
func For(in Installation, target Target) (Route, error) {
	target.Registry, target.From = strings.TrimRight(target.Registry, "/"), strings.TrimRight(target.From, "/")
	if err := packages.CheckRegistry(target.Registry); err != nil {
		return Route{}, err
	}
	if target.From != "" {
		if err := packages.CheckRegistry(target.From); err != nil {
			return Route{}, err
		}
	}
	tag, err := alias.Tag(target.Version)
	if err != nil {
		return Route{}, err
	}
	c, err := read(in)
	if err != nil {
		return Route{}, err
	}
	p := &planner{cluster: c, target: target, tag: tag, Route: Route{Blockers: []string{}, Notes: []string{}, Steps: []Step{}, Back: []Step{}}}
	if p.findMembers(); len(p.moving) == 0 {
		return p.Route, nil
	}
	for _, m := range p.moving {
		p.chooseVersion(m)
		p.chooseRuntime(m, in.Flags[m.provider])
	}
	p.findObstacles()
	if len(p.Blockers) == 0 {
		p.Steps = p.forward(in.Unshipped)
	}
	if len(p.Blockers) == 0 || slices.ContainsFunc(p.rules, rule.isOurs) {
		p.Back = p.back()
	}
	p.addNotes()
	return p.Route, nil
}

func (p *planner) block(format string, args ...any) {
	p.Blockers = appendNew(p.Blockers, fmt.Sprintf(format, args...))
}

func (p *planner) note(format string, args ...any) {
	p.Notes = appendNew(p.Notes, fmt.Sprintf(format, args...))
}

// appendNew appends the items that a list doesn't have yet.
func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// where returns the items that pass a test.
func where[T any](items []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}
