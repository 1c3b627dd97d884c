package route

import (
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/alias"
)

const pausedAnnotation = "crossplane.io/paused"

// findObstacles looks for settings under which the steps would not do what they say.
func (p *planner) findObstacles() {
	ours := slices.Concat(p.guards(), p.exceptions())
	for _, m := range p.moving {
		p.checkProvider(m)
		ours = append(ours, p.pin(m), p.runtimeRule(m, rehearsal))
	}
	for _, theirs := range p.rules.foreign() {
		if ours.named(theirs.Name).isOurs() {
			p.block("ImageConfig %q has a name that the steps need. Rename it.", theirs.Name)
		}
		for _, match := range theirs.Spec.MatchImages {
			p.checkPrefix(theirs, match.Prefix, ours)
		}
	}
}

// checkPrefix finds a rule that Crossplane would prefer to one of ours.
func (p *planner) checkPrefix(theirs rule, match reference, ours rules) {
	if best, matched := ours.best(match, rule.rewrites); theirs.rewrites() && (best.role() == pin || best.role() == guard) {
		p.block("ImageConfig %q rewrites %s, and would win over ours for %s. Shorten its prefix to %s/, or delete it.", theirs.Name, match, matched, p.home)
	}
	if _, matched := ours.best(match, rule.setsRuntime); matched != "" && theirs.setsRuntime() {
		p.block("ImageConfig %q sets the runtime of %s, and would win over the rehearsal's. Shorten its prefix to %s.", theirs.Name, match, match.source())
	}
}

func (p *planner) checkProvider(m *member) {
	provider := m.installed
	if provider.DeletionTimestamp != nil {
		p.block("Provider %q is being deleted, and its CRDs with it.", m.provider)
	}
	if provider.Annotations[pausedAnnotation] == "true" || p.currentRevision(provider).Annotations[pausedAnnotation] == "true" {
		p.block("Provider %q or its revision is paused, so Crossplane would not move it. Remove the annotation %s.", m.provider, pausedAnnotation)
	}
	if provider.Spec.RevisionActivationPolicy == "Manual" {
		p.block("Provider %q has spec.revisionActivationPolicy Manual, so Crossplane would stop it and not start ours. Set that to Automatic.", m.provider)
	}
	if provider.Spec.PackagePullPolicy == "Never" {
		p.block("Provider %q has spec.packagePullPolicy Never, so Crossplane would not pull our package. Set that to IfNotPresent.", m.provider)
	}
	if p.container(m.runtimeConfig).Image != "" {
		p.block("DeploymentRuntimeConfig %q sets the image of %s, which would go on running in place of ours. Remove that field.", m.runtimeConfig, runtimeContainer)
	}
	if m.isMissing() && slices.ContainsFunc(p.providers, func(other installed) bool { return other.Name == m.provider }) {
		p.block("%s is needed, but its Provider's name %q is taken by another package.", m.wanted.source(), m.provider)
	}
}

// addNotes says what a user should know, though it blocks nothing.
func (p *planner) addNotes() {
	if len(p.Blockers) == 0 && len(p.Steps) == 0 {
		p.note("The cluster runs %s of %s. There is nothing left to do.", p.target.Version, p.target.Registry)
	}
	var dependents []string
	for _, d := range p.lastingDependencies() {
		if p.member(d.on.pkg()) != nil {
			dependents = appendNew(dependents, p.describe(d.of))
		}
	}
	if slices.Sort(dependents); len(dependents) > 0 && len(p.Steps) > 0 {
		p.note("These depend on the packages that move, and need no change: %s.", strings.Join(dependents, ", "))
	}
	for _, configuration := range p.configurations {
		if configuration.Spec.SkipDependencyResolution {
			p.note("Configuration %q skips dependency resolution, so the cluster does not tell what it depends on.", configuration.Name)
		}
	}
	for _, m := range p.moving {
		p.noteMember(m)
	}
}

func (p *planner) noteMember(m *member) {
	foreign := p.rules.foreign()
	if len(m.flags) > 0 {
		p.note("Provider %q gets %s through a copy of DeploymentRuntimeConfig %q. Later edits of the original don't reach the copy: "+
			"add the flags to the original, and run this again to drop the copy.", m.provider, strings.Join(m.flags, " "), m.runtimeConfig)
	}
	if slices.Contains(p.container(m.runtimeConfig).Args, dryRunFlag) {
		p.note("DeploymentRuntimeConfig %q has %s, so its providers write nothing until you take that out.", m.runtimeConfig, dryRunFlag)
	}
	if m.installed.Spec.SkipDependencyResolution && !m.direct {
		p.note("Provider %q skips dependency resolution. This route has no need of that.", m.provider)
	}
	if p.isDowngrade(m) {
		p.note("Provider %q runs v%s, which is later than %s. The steps take it back: give --version if you don't want that.",
			m.provider, alias.Version(m.installed.Status.ResolvedPackage.version()), p.target.Version)
	}
	if m.isOurs() {
		return
	}
	if m.pkg() == familyPackage {
		p.note("No takeover package brings the family along. If you rebuild this cluster from Git, keep Provider %q there, and the ImageConfigs of the steps.", m.provider)
	}
	if mirror, matched := foreign.best(m.wanted, rule.rewrites); matched != "" {
		p.note("ImageConfig %q leads to a mirror. Crossplane rewrites a name only once, so it will pull ours straight from %s. Give --registry a mirror of ours if it can't.", mirror.Name, p.target.Registry)
	}
	if verifier, matched := foreign.best(p.image(m), rule.verifies); matched != "" {
		p.note("ImageConfig %q will verify our packages, so it must accept their signer.", verifier.Name)
	} else if verifier, matched := foreign.best(foreign.rewrite(m.wanted), rule.verifies); matched != "" {
		p.note("ImageConfig %q verifies the present packages, and won't match ours. To verify those, add one for %s.", verifier.Name, p.ours(""))
	}
}
