package route

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/model/alias"
)

const dryRunFlag = "--dry-run"

// Runtime settings go by image, and not by Provider. Crossplane may start either image
// under either revision while it moves, and the reference would not start with our flags.

// chooseRuntime finds the DeploymentRuntimeConfig that a member has now, and the flags to add.
func (p *planner) chooseRuntime(m *member, flags []string) {
	foreign := p.rules.foreign()
	m.runtimeConfig = cmp.Or(foreign.runtimeConfig(p.image(m)), foreign.runtimeConfig(foreign.rewrite(cmp.Or(m.installed.Spec.Package, m.wanted))), m.ownRuntimeConfig())
	m.flags = slices.Concat(flags, strings.Fields(p.currentRuntime(m).Annotations[flagsAnnotation]))
	m.flags = where(m.flags, func(flag string) bool { return !slices.Contains(p.container(m.runtimeConfig).Args, flag) })
	slices.Sort(m.flags)
	m.flags = slices.Compact(m.flags)
}

func (m *member) ownRuntimeConfig() string {
	return cmp.Or(m.installed.Spec.RuntimeConfigRef.Name, "default")
}

// runtimeConfig returns the DeploymentRuntimeConfig that the rules give to an image, if any.
func (all rules) runtimeConfig(image reference) string {
	if best, matched := all.best(image, rule.setsRuntime); matched != "" {
		return best.Spec.Runtime.ConfigRef.Name
	}
	return ""
}

func runtimeSuffix(m *member) string { return m.pkg() + "-runtime" }

func (p *planner) currentRuntime(m *member) rule {
	return p.rules.named(alias.Prefix + runtimeSuffix(m))
}

// needsRehearsal is true until a member is ours and may write.
func (p *planner) needsRehearsal(m *member) bool {
	r := p.currentRuntime(m).role()
	return !m.isOurs() || r == rehearsal || r == stopped
}

// needsLiveRule reports whether our image would lack its settings without a rule of ours.
func (p *planner) needsLiveRule(m *member) bool {
	return len(m.flags) > 0 || m.runtimeConfig != cmp.Or(p.rules.foreign().runtimeConfig(p.image(m)), m.ownRuntimeConfig())
}

// runtimeRule gives every version of a member's takeover package its settings.
func (p *planner) runtimeRule(m *member, r role) rule {
	// The rewrite changes nothing. But Crossplane acts on an edit only if the rule has one.
	images := p.ours(m.pkg()) + ":"
	settings := newRule(runtimeSuffix(m), r, images, images)
	config := m.runtimeConfig
	if len(m.flags) > 0 {
		settings.Annotations = map[string]string{flagsAnnotation: strings.Join(m.flags, " ")}
		config = fmt.Sprintf("%s-%.3x", config, sha256.Sum256([]byte(settings.Annotations[flagsAnnotation])))
	}
	if r != live || len(m.flags) > 0 {
		config = alias.Prefix + string(r) + "-" + config
	}
	settings.Spec.Runtime = &ruleRuntime{ConfigRef: name{config}}
	return settings
}

// setRuntime returns the commands that put members into one of the runtime roles.
func (p *planner) setRuntime(members []*member, r role) (commands []string) {
	for _, m := range members {
		settings := p.runtimeRule(m, r)
		if r == live && !p.needsLiveRule(m) {
			commands = append(commands, "kubectl delete imageconfig --ignore-not-found "+quote(settings.Name))
			continue
		}
		if config := settings.Spec.Runtime.ConfigRef.Name; config != m.runtimeConfig {
			commands = appendNew(commands, copyRuntimeConfig(m, config, r))
		}
		commands = append(commands, apply(settings))
	}
	return commands
}

// copyRuntimeConfig has the shell make the copy, as the original may hold secrets, which must not be printed.
func copyRuntimeConfig(m *member, name string, r role) string {
	edit := ".replicas = 0"
	if r != stopped {
		flags := m.flags
		if r == rehearsal {
			flags = append(slices.Clone(flags), dryRunFlag)
		}
		edit = fmt.Sprintf(`.template.spec.containers |= ((. // []) | map(select(.name != %[1]q)) as $others | (map(select(.name == %[1]q))[0] // {name: %[1]q}) | [.args += %[2]s] + $others)`,
			runtimeContainer, toJSON(flags))
	}
	program := fmt.Sprintf(`{apiVersion, kind, metadata: {name: %s, labels: {%q: %q}}, spec} | .spec.deploymentTemplate.spec |= (.selector //= {} | .template //= {} | %s)`,
		toJSON(name), roleLabel, r, edit)
	return fmt.Sprintf("kubectl get deploymentruntimeconfig %s -o json | jq %s | kubectl apply -f -", quote(m.runtimeConfig), quote(program))
}
