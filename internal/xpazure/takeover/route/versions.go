package route

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/providerazure/provider-azure/internal/model/alias"
)

// literal finds the versions that a constraint spells out.
var literal = regexp.MustCompile(`sha256:[0-9a-f]+|v?\d+(\.\d+){0,2}(-[\w.]+)?`)

// chooseVersion finds the version that a member's Provider names. Crossplane checks
// constraints against that alone, and the pin leads from any to our image.
func (p *planner) chooseVersion(m *member) {
	asked := where(p.lastingDependencies(), func(d dependency) bool { return d.on == m.wanted.source() })
	fits := func(version string) bool {
		return version != "" && !slices.ContainsFunc(asked, func(d dependency) bool { return !meets(version, d.constraint) })
	}
	known := where(p.referenceVersions(m), fits)
	if !fits(m.wanted.version()) {
		candidates := slices.Concat(known, where(append([]string{p.tag}, literals(asked)...), fits))
		if len(candidates) == 0 {
			var demands []string
			for _, d := range asked {
				demands = append(demands, fmt.Sprintf("%s asks for %q", p.describe(d.of), d.constraint))
			}
			p.block("No version of %s meets every constraint: %s. Upgrade or remove one of them.", m.wanted.source(), strings.Join(demands, ", and "))
		} else {
			m.wanted = m.wanted.at(candidates[0])
		}
	}
	switch {
	case alias.Version(m.wanted.version()) == nil:
		m.former = m.wanted
	case len(known) > 0:
		m.former = m.wanted.at(known[0])
	default:
		m.former = m.wanted.source()
	}
}

// referenceVersions returns what the cluster tells of a package's versions in the reference's
// registry: those of its own revisions, and the family's tag, which all services share.
func (p *planner) referenceVersions(m *member) (all []string) {
	for _, r := range p.revisions {
		if r.Spec.Image.source() == m.wanted.source() {
			all = append(all, r.Spec.Image.version())
		}
	}
	if root := p.member(familyPackage); root != nil && m.pkg() != entraPackage && !isDigest(root.former.version()) {
		all = append(all, root.former.version())
	}
	return where(all, func(version string) bool { return alias.Version(version) == nil })
}

func literals(asked []dependency) (all []string) {
	for _, d := range asked {
		for _, text := range literal.FindAllString(d.constraint, -1) {
			if v, err := semver.NewVersion(text); err == nil {
				all = append(all, "v"+v.String(), "v"+v.IncPatch().String())
			} else {
				all = append(all, text)
			}
		}
	}
	return all
}

// meets is Crossplane's check of a dependency.
func meets(version, constraint string) bool {
	if isDigest(constraint) {
		return version == constraint
	}
	c, err := semver.NewConstraint(constraint)
	if err != nil {
		return false
	}
	v, err := semver.NewVersion(version)
	return err == nil && c.Check(v)
}

// isDowngrade reports whether a member runs a later version of ours than the target.
func (p *planner) isDowngrade(m *member) bool {
	running := alias.Version(m.installed.Status.ResolvedPackage.version())
	return running != nil && running.GreaterThan(alias.Version(p.tag))
}
