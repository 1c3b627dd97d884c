package route

import (
	"cmp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// A member is a package that becomes ours, or is ours already.
type member struct {
	// provider names its Provider. installed is empty for a dependency that has none yet.
	provider  string
	installed installed
	// direct is true if the Provider names our package itself.
	direct bool
	// wanted is the Provider's spec.package from now on, and former what it is on the way back.
	// former has no version if the cluster does not tell one.
	wanted, former reference
	// runtimeConfig is the DeploymentRuntimeConfig that the reference runs with, and flags are what ours need besides.
	runtimeConfig string
	flags         []string
}

func (m *member) pkg() string     { return m.wanted.pkg() }
func (m *member) isMissing() bool { return m.installed.Name == "" }
func (m *member) isOurs() bool    { return m.installed.Status.ResolvedPackage.isTakeover() }

// findMembers sorts the Providers, and the dependencies that have none, into moving and staying.
func (p *planner) findMembers() {
	shipped := where(p.providers, func(provider installed) bool { return provider.Spec.Package.isShipped() })
	rank := func(provider installed) int {
		return slices.Index([]string{entraPackage, familyPackage}, provider.Spec.Package.pkg())
	}
	slices.SortStableFunc(shipped, func(a, b installed) int { return cmp.Compare(rank(b), rank(a)) })
	p.findMonolith()
	if len(shipped) == 0 {
		if len(p.Blockers) == 0 {
			p.note("No Provider has a package of provider-upjet-azure or provider-upjet-azuread, so there is nothing to take over.")
		}
		return
	}
	if p.home = p.findHome(shipped); p.home == "" {
		p.noteDirect(shipped)
		return
	}
	for _, provider := range shipped {
		p.addProvider(provider)
	}
	for _, provider := range p.providers {
		if !provider.Spec.Package.isShipped() {
			p.addUnshipped(provider.Spec.Package.source())
		}
	}
	for _, d := range p.lastingDependencies() {
		p.addDependency(d)
	}
	if len(p.moving) > 0 && p.moving[0].pkg() != familyPackage && slices.ContainsFunc(p.moving, func(m *member) bool { return m.pkg() != entraPackage }) {
		p.block("The cluster has a service but no Provider of %s, and the takeover packages bring none along. Install %s/%s first.", familyPackage, p.home, familyPackage)
	}
}

// isDirect tells our packages from a copy of the reference in the same registry.
func (p *planner) isDirect(provider installed) bool {
	return provider.Spec.Package.registry() == p.target.Registry && !provider.Status.ResolvedPackage.isTakeover() &&
		!strings.Contains(p.currentRevision(provider).Annotations["meta.crossplane.io/source"], "provider-upjet-azure")
}

// findHome returns nothing for a cluster that names only our packages, and has no need of the reference's names.
func (p *planner) findHome(shipped []installed) string {
	for _, provider := range shipped {
		// The reference's azuread is in no family, so its name says nothing of where the family is.
		if !p.isDirect(provider) && (provider.Spec.Package.pkg() != entraPackage || len(shipped) == 1) {
			return provider.Spec.Package.registry()
		}
	}
	if p.target.From != "" {
		return p.target.From
	}
	for _, d := range p.dependencies() {
		if d.on.isShipped() && d.on.registry() != p.target.Registry {
			return d.on.registry()
		}
	}
	if i := slices.IndexFunc(shipped, func(provider installed) bool { return !p.isDirect(provider) }); i >= 0 {
		return shipped[i].Spec.Package.registry()
	}
	return ""
}

func (p *planner) noteDirect(shipped []installed) {
	p.note("The Providers name the packages of %s themselves, so there is nothing to take over. Upgrade them by editing spec.package.", p.target.Registry)
	if slices.ContainsFunc(shipped, func(provider installed) bool { return provider.Spec.SkipDependencyResolution }) {
		p.note("To turn dependency resolution on again, or before you install a Configuration that depends on provider-upjet-azure, " +
			"run this again with --from and the registry that such Configurations name, as in --from xpkg.upbound.io/upbound.")
	}
}

func (p *planner) findMonolith() {
	for _, provider := range p.providers {
		if provider.Spec.Package.pkg() != familyPackage && slices.Contains(p.currentRevision(provider).Status.ObjectRefs, name{"providerconfigs." + family.Domain}) {
			p.block("Provider %q has the family's kinds in a package of another name, %s. Move to provider-upjet-azure's family of packages first.", provider.Name, provider.Spec.Package)
		}
	}
}

func (p *planner) member(pkg string) *member {
	for _, m := range p.moving {
		if m.pkg() == pkg {
			return m
		}
	}
	return nil
}

func (p *planner) addProvider(provider installed) {
	m := &member{provider: provider.Name, installed: provider, direct: p.isDirect(provider), wanted: provider.Spec.Package}
	if m.direct {
		m.wanted = reference(p.home + "/" + m.pkg())
	}
	switch other := p.member(m.pkg()); {
	case other != nil:
		p.block("The Providers %q and %q both have %s. Delete the one that is not healthy, and with it whatever depends on its package: the other owns the CRDs.", other.provider, m.provider, m.pkg())
	case organisation(m.wanted.registry()) == organisation(p.home):
		p.moving = append(p.moving, m)
	case m.pkg() == entraPackage && !m.isOurs():
		p.staying = appendNew(p.staying, string(m.wanted.source()))
		p.note("Provider %q stays on provider-upjet-azuread. Ours watches the family's configurations, which Crossplane allows only to packages of %s. "+
			"To move it too, set its spec.package to %s/%s and run this again.", m.provider, organisation(p.home), p.home, entraPackage)
	default:
		p.block("Provider %q is from %s, and the family from %s, so Crossplane does not let it read the configurations. Take both from one organisation.", m.provider, m.wanted.registry(), p.home)
	}
}

// addUnshipped keeps a package whose name a guard would match.
func (p *planner) addUnshipped(source reference) {
	if source.startsWith(reference(p.home+"/"+servicePrefix)) || source.startsWith(reference(p.home+"/"+entraPackage)) {
		p.staying = appendNew(p.staying, string(source))
		p.note("We don't ship %s. It keeps its image and its objects, and a service of provider-upjet-azure goes on using the family's configurations.", source)
	}
}

// lastingDependencies leaves out those of the moving packages, as a takeover package has none.
func (p *planner) lastingDependencies() []dependency {
	return where(p.dependencies(), func(d dependency) bool { return p.member(d.of.Source.pkg()) == nil })
}

func (p *planner) addDependency(d dependency) {
	switch m := p.member(d.on.pkg()); {
	case !d.on.isShipped():
		p.addUnshipped(d.on)
	case slices.Contains(p.staying, string(d.on)), m != nil && m.wanted.source() == d.on:
	case m == nil && d.on.registry() == p.home:
		m = &member{provider: d.on.dependencyName(), wanted: d.on}
		if m.pkg() == familyPackage {
			p.moving = slices.Insert(p.moving, 0, m)
		} else {
			p.moving = append(p.moving, m)
		}
	default:
		p.block("%s depends on %s, but this cluster's family is known as %s. Crossplane would install the package under both names. "+
			"Set spec.skipDependencyResolution on that package, or take all from one registry.", p.describe(d.of), d.on, p.home)
	}
}
