package route

import (
	"fmt"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// forward returns the steps that the cluster still has to take.
func (p *planner) forward(unshipped []kinds.Key) []Step {
	rehearsed := where(p.moving, p.needsRehearsal)
	steps := withCommands(p.release(unshipped), p.prepare(rehearsed), p.move(), p.review(rehearsed), p.goLive(rehearsed))
	if len(steps) == 0 {
		return steps
	}
	first := p.checkCluster()
	if slices.ContainsFunc(p.moving, func(m *member) bool { return !m.isOurs() }) {
		first.Title += ", and record what runs"
		first.Why += " The file has each object's external name, which finds its resource again."
		first.Commands = append(first.Commands, `kubectl get provider.pkg,managed --all-namespaces -o yaml > "before-takeover-$(date +%Y%m%d-%H%M%S).yaml"`)
	}
	return slices.Insert(steps, 0, first)
}

func withCommands(steps ...Step) []Step {
	return where(steps, func(s Step) bool { return len(s.Commands) > 0 })
}

func (p *planner) checkCluster() Step {
	known := where(p.moving, func(m *member) bool { return !m.isMissing() })[0].installed
	return Step{
		Title: "Check that kubectl leads to this cluster",
		Why:   "The commands use kubectl's current context, and jq. Stop at the first one that fails.",
		Commands: []string{
			"jq --version",
			fmt.Sprintf(`test "$(kubectl get provider.pkg %s -o jsonpath='{.metadata.uid}')" = %s %s`, quote(known.Name), quote(known.UID), orFail("This is another cluster.")),
		},
	}
}

// release leaves alone the objects of a package that stays.
func (p *planner) release(unshipped []kinds.Key) Step {
	step := Step{
		Title: "Release the objects of kinds that we lack",
		Why: "Nothing would reconcile them. Each is set to observe only and then deleted, so its Azure resource stays, unmanaged. If you can't do without one, stop here. " +
			"Take them out of Git as you go, and a composed one out of its Composition, but only after its patch.",
	}
	for _, key := range slices.SortedFunc(slices.Values(unshipped), kinds.Key.Compare) {
		owner, _, _ := family.ParseGroup(key.Group)
		if p.member(family.Package(owner)) == nil {
			continue
		}
		object := quote(strings.ToLower(key.Kind) + "." + key.Group + "/" + key.Name)
		if key.Namespace != "" {
			object += " -n " + quote(key.Namespace)
		}
		// A composite would take the patch back, or make the object anew.
		step.Commands = append(step.Commands, fmt.Sprintf(
			`owner=$(kubectl patch %[1]s --type=merge -p '{"spec":{"managementPolicies":["Observe"]}}' -o jsonpath='{.metadata.ownerReferences[?(@.controller==true)].name}') && `+
				`{ test -z "$owner" %[2]s; } && kubectl delete %[1]s`, object, orFail(key.String()+" is composed: take it out of its Composition, then run xpazure takeover again.")))
	}
	return step
}

func (p *planner) prepare(rehearsed []*member) Step {
	return Step{
		Title:    "Have our providers start with " + dryRunFlag,
		Why:      "These settings match only our images, so nothing changes yet. They need Crossplane 2.2 or later.",
		Commands: p.setRuntime(where(rehearsed, func(m *member) bool { return !p.rules.has(p.runtimeRule(m, rehearsal)) }), rehearsal),
	}
}

func (p *planner) move() Step {
	step := Step{
		Title: "Switch the packages to " + p.target.Version,
		Why: "Crossplane pulls our packages under the names that the Providers and Configurations have, and the last rules keep it from pulling provider-upjet-azure again. " +
			"A Provider whose package can't be pulled keeps running as it is.",
	}
	pending := where(p.moving, func(m *member) bool {
		return !p.rules.has(p.pin(m)) || m.installed.Spec.Package != m.wanted || m.installed.Status.ResolvedPackage != p.image(m)
	})
	placeholders := p.placeholdersFor(pending)
	step.Commands = append(step.Commands, placeholders...)
	// A service needs a family of at least its own version.
	waves := [][]*member{
		where(pending, func(m *member) bool { return m.pkg() == familyPackage }),
		where(pending, func(m *member) bool { return m.pkg() != familyPackage }),
	}
	if p.isDowngrade(p.moving[0]) {
		slices.Reverse(waves)
	}
	for _, wave := range waves {
		step.Commands = append(step.Commands, p.moveWave(wave)...)
	}
	for _, r := range slices.Concat(p.exceptions(), p.guards()) {
		if !p.rules.has(r) {
			step.Commands = append(step.Commands, apply(r))
		}
	}
	if len(placeholders)+len(p.placeholders) > 0 {
		step.Why += " " + whyPlaceholders
		step.Commands = append(step.Commands, deleteAll("provider.pkg", placeholder))
	}
	return step
}

func (p *planner) moveWave(wave []*member) (commands []string) {
	if len(wave) == 0 {
		return nil
	}
	var waits []string
	for _, m := range wave {
		commands = append(commands, apply(p.pin(m)))
		if m.installed.Spec.Package != m.wanted {
			commands = append(commands, setPackage(m))
			waits = append(waits, awaitField(m, "currentIdentifier", quote(m.wanted)))
		}
		waits = append(waits, awaitField(m, "resolvedPackage", quote(p.image(m))))
	}
	return slices.Concat(commands, waits, awaitRevisions(wave))
}

func setPackage(m *member) string {
	if m.isMissing() {
		return apply(newProvider(manifestMetadata{Name: m.provider}, m.wanted))
	}
	patch := manifest{Spec: manifestSpec{Package: m.wanted}}
	if m.direct {
		patch.Spec.SkipDependencyResolution = new(false)
	}
	return fmt.Sprintf("kubectl patch provider.pkg %s --type=merge -p %s", quote(m.provider), quote(toJSON(patch)))
}

const whyPlaceholders = "A package leaves Crossplane's Lock while it moves, so paused Providers hold the names under which Crossplane would install it a second time."

// placeholdersFor covers each source that something depends on, or will on the way back.
func (p *planner) placeholdersFor(members []*member) (commands []string) {
	for _, m := range where(members, func(m *member) bool { return !m.isMissing() }) {
		for _, source := range []reference{m.installed.Spec.Package.source(), m.wanted.source()} {
			name := source.dependencyName()
			needed := m.pkg() == familyPackage || slices.ContainsFunc(p.dependencies(), func(d dependency) bool { return d.on == source })
			if needed && !slices.ContainsFunc(p.providers, func(other installed) bool { return other.Name == name }) {
				commands = appendNew(commands, apply(newProvider(manifestMetadata{
					Name: name, Labels: map[string]string{roleLabel: string(placeholder)}, Annotations: map[string]string{pausedAnnotation: "true"},
				}, source.at(p.tag))))
			}
		}
	}
	return commands
}

func (p *planner) review(rehearsed []*member) Step {
	if len(rehearsed) == 0 {
		return Step{}
	}
	return Step{
		Title: "See what our providers would write",
		Why: "The old providers have stopped, and ours write nothing to Azure. Repeat the list until each object has a reason under DRY-RUN or a message. " +
			"Go on only if you agree with every one that is not NoChange; otherwise edit the object, or take the way back.",
		Commands: append(awaitNoPod(rehearsed, runsReference),
			`kubectl get managed --all-namespaces -o custom-columns='KIND:.kind,NAMESPACE:.metadata.namespace,NAME:.metadata.name,`+
				`DRY-RUN:.status.conditions[?(@.type=="DryRun")].reason,MESSAGE:.status.conditions[?(@.type=="Synced")].message'`),
	}
}

// goLive also brings the settings of members that are live already up to date.
func (p *planner) goLive(rehearsed []*member) Step {
	step := Step{Title: "Let our providers write", Why: "They restart with their final settings."}
	step.Commands = p.setRuntime(where(p.moving, func(m *member) bool {
		if p.needsLiveRule(m) {
			return p.needsRehearsal(m) || !p.rules.has(p.runtimeRule(m, live))
		}
		return p.needsRehearsal(m) || p.currentRuntime(m).isOurs()
	}), live)
	if len(rehearsed) == 0 {
		step.Title = "Update the providers' settings"
		return step
	}
	step.Commands = slices.Concat(step.Commands,
		awaitNoPod(where(rehearsed, func(m *member) bool { return !slices.Contains(p.container(m.runtimeConfig).Args, dryRunFlag) }), runsDry),
		[]string{deleteAll("deploymentruntimeconfig", rehearsal, stopped), "kubectl get provider.pkg,configuration.pkg"})
	return step
}
