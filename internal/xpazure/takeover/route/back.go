package route

import (
	"fmt"
	"slices"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// back returns the steps from any point of the route to the reference.
func (p *planner) back() []Step {
	return []Step{p.checkBack(), p.stop(), p.restore(), p.cleanUp()}
}

// versionVariable holds a version of the reference that the cluster does not tell.
func versionVariable(m *member) string {
	if m.pkg() == entraPackage {
		return "AZUREAD_VERSION"
	}
	return "AZURE_VERSION"
}

// word returns a reference as a shell word, with the member's variable in place of a missing version.
func word(m *member, r reference) string {
	if r.version() == "" {
		return quote(r+":") + `"$` + versionVariable(m) + `"`
	}
	return quote(r)
}

func (p *planner) checkBack() Step {
	step := p.checkCluster()
	step.Why += " First release any object of a kind that only we ship, replace the fields that only we have, as they would be dropped, " +
		"and take flags that only we have out of your own DeploymentRuntimeConfigs. " +
		"If a Provider was added since these steps were printed, print them again."
	for _, m := range where(p.moving, func(m *member) bool { return m.former.version() == "" }) {
		step.Commands = appendNew(step.Commands, fmt.Sprintf(`test -n "$%s" %s`, versionVariable(m), orFail("Set "+versionVariable(m)+" to the tag to go back to.")))
	}
	// Only a takeover package can be stopped by its image.
	for _, m := range where(p.moving, func(m *member) bool { return m.direct }) {
		step.Commands = append(step.Commands, fmt.Sprintf(`test "$(kubectl get provider.pkg %s -o jsonpath='{.status.resolvedPackage}')" = %s %s`,
			quote(m.provider), quote(p.image(m)), orFail("Take the steps that switch the packages first.")))
	}
	return step
}

func (p *planner) stop() Step {
	return Step{
		Title:    "Stop our providers",
		Why:      "They must be gone before the old ones start. Let running operations end first: no object should have the condition Operation.",
		Commands: append(p.setRuntime(p.moving, stopped), awaitNoPod(p.moving, runsOurs)...),
	}
}

func (p *planner) restore() Step {
	step := Step{Title: "Switch the packages back", Why: "Without the rules, Crossplane pulls what the Providers name."}
	placeholders := p.placeholdersFor(p.moving)
	step.Commands = slices.Concat(placeholders, []string{deleteAll("imageconfig", guard), deleteAll("imageconfig", pin, exception)})
	var waits []string
	for _, m := range p.moving {
		// If the steps that lead here have not created a missing Provider yet, Crossplane does so now.
		if m.isMissing() {
			step.Commands = append(step.Commands, fmt.Sprintf(`%s --for=create provider.pkg/%s`, wait, quote(m.provider)))
		}
		if m.former != m.wanted || m.former != m.installed.Spec.Package {
			step.Commands = append(step.Commands, fmt.Sprintf(`kubectl patch provider.pkg %s --type=merge -p "$(jq -nc --arg package %s '{spec: {package: $package}}')"`, quote(m.provider), word(m, m.former)))
		}
		waits = append(waits, awaitField(m, "resolvedPackage", word(m, p.rules.foreign().rewrite(m.former))))
	}
	step.Commands = slices.Concat(step.Commands, waits, awaitRevisions(p.moving))
	if len(placeholders) > 0 {
		step.Why += " " + whyPlaceholders
	}
	return step
}

// staleConditions prints, for each object with a condition that only we clear, its name and a patch without that.
const staleConditions = `["DryRun", "Operation", "Reconciling", "Stalled", "FieldsIgnored", "ValuesNotSent", "ChangesIgnored"] as $ours | .items[] | select(.apiVersion | test("(^|\\.)azure(ad)?\\.(m\\.)?upbound\\.io/")) | ` +
	`(.status.conditions // []) as $all | ($all | map(select([.type] - $ours != []))) as $kept | select($kept != $all) | ` +
	`"\(.metadata.namespace // "default") \(.kind).\(.apiVersion | split("/")[0])/\(.metadata.name) \({status: {conditions: $kept}})"`

func (p *planner) cleanUp() Step {
	step := Step{
		Title: "Remove what our providers have left",
		Why:   "The old providers don't know our conditions or our finalizer on the credentials Secrets, and would leave both for good.",
		Commands: []string{
			deleteAll("provider.pkg", placeholder),
			deleteAll("imageconfig,deploymentruntimeconfig", rehearsal, live, stopped),
			forEach("kubectl get managed --all-namespaces -o json", staleConditions, `namespace object patch`, `kubectl patch -n "$namespace" "$object" --subresource=status --type=merge -p "$patch"`),
		},
	}
	for _, domain := range []string{family.Domain, family.EntraDomain} {
		finalizer := domain + "/credentials"
		step.Commands = append(step.Commands, forEach(
			// Only names reach the shell, and no Secret's data.
			fmt.Sprintf(`kubectl get secret --all-namespaces -l %s -o jsonpath='{range .items[*]}["{.metadata.namespace}","{.metadata.name}"]{end}'`, quote(finalizer)), `join(" ")`, "namespace name",
			fmt.Sprintf(`kubectl patch -n "$namespace" secret "$name" -p '{"metadata":{"$deleteFromPrimitiveList/finalizers":[%[1]q],"labels":{%[1]q:null}}}'`, finalizer)))
	}
	return step
}

// forEach runs an action for each line that a jq program makes of a list. It fails if the list or an action does.
func forEach(list, program, variables, action string) string {
	return fmt.Sprintf(`list=$(%s) && printf %%s "$list" | jq -r %s | (while read -r %s; do %s || exit; done)`, list, quote(program), variables, action)
}
