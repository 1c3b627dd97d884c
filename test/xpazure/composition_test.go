package xpazure

import (
	"fmt"
	"strings"
	"testing"
)

const compositionHead = "apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nmetadata: {name: c}\nspec:\n"

// pipeline writes a Composition whose first step starts on line 6.
func pipeline(steps ...string) string {
	return compositionHead + "  pipeline:\n" + strings.Join(steps, "")
}

// patching writes a step with its input's fields from its second line on.
func patching(input string) string {
	return "  - {step: patch, functionRef: {name: f}, input: {apiVersion: pt.fn.crossplane.io/v1beta1, kind: Resources,\n    " + input + "}}\n"
}

func base(name, apiVersion, kind, rest string) string {
	return fmt.Sprintf("{name: %s, base: {apiVersion: %s, kind: %s, %s", name, apiVersion, kind, rest)
}

const storageAPI = "storage.azure.m.upbound.io/v1beta1"

// patchedAccount is a step with one base. As the first, it has the base on line 7.
func patchedAccount(forProvider, rest string) string {
	return patching("resources: [" + base("a", storageAPI, "Account", "spec: {forProvider: {"+forProvider+"}}}, "+rest+"}]"))
}

// templating writes a step. As the first, it has the template's first line on line 11.
func templating(template string) string {
	return "  - step: template\n    input:\n      apiVersion: gotemplating.fn.crossplane.io/v1beta1\n      inline:\n        template: |\n          " +
		strings.ReplaceAll(template, "\n", "\n          ") + "\n"
}

// templatedAccount is a template whose lines under forProvider start on line 15.
func templatedAccount(forProvider string) string {
	return "apiVersion: " + storageAPI + "\nkind: Account\nspec:\n  forProvider:\n    " + strings.ReplaceAll(forProvider, "\n", "\n    ")
}

func inTemplate(forProvider string) string {
	return pipeline(templating(templatedAccount(forProvider)))
}

func TestCheckBasesAndPatches(t *testing.T) {
	t.Parallel()
	patches := func(list string) string { return pipeline(patchedAccount("", "patches: ["+list+"]")) }
	shared := func(patch string) string {
		const use = "}, patches: [{type: PatchSet, patchSetName: s}]}"
		return "patchSets: [{name: s, patches: [" + patch + "]}],\n    resources: [" + base("a", storageAPI, "Account", use) + ", " + base("b", storageAPI, "Container", use) + "]"
	}
	const kcl = "  - {step: more, functionRef: {name: function-kcl}, input: {apiVersion: krm.kcl.dev/v1alpha1, spec: {source: 'items = [%s]'}}}\n"
	checkEach(t, map[string]checkCase{
		"a field, a value and a path": {
			pipeline(patchedAccount("acessTier: Hot,\n    minTlsVersion: TLS9", "patches: [\n    {fromFieldPath: spec.a, toFieldPath: spec.forProvider.loction}]")),
			[]string{"7 error spec.forProvider.acessTier: accessTier?", "8 error spec.forProvider.minTlsVersion: TLS9", "9 error spec.forProvider.loction: location?"},
		},
		"what a patch overwrites": {manifest: pipeline(patchedAccount("accessTier: patched, isHnsEnabled: tbd, networkRules: {ipRules: [x, y]}, accountKind: ''",
			`patches: [{toFieldPath: spec.forProvider.accessTier}, {fromFieldPath: spec.forProvider.isHnsEnabled}, {toFieldPath: "spec.forProvider.networkRules.ipRules[*]"}]`))},
		"patched policies excuse no value": {
			pipeline(patchedAccount("accessTier: Tepid", "patches: [{toFieldPath: spec.managementPolicies}]")), []string{"7 error spec.forProvider.accessTier: Tepid"},
		},
		"its field must still exist": {
			pipeline(patchedAccount("networkRules: {action: x}", "patches: [{toFieldPath: spec.forProvider.networkRules}]")), []string{"7 error spec.forProvider.networkRules.action: unknown field"},
		},
		"a name that is not Azure's": {manifest: pipeline(patching("resources: [" +
			base("a", storageAPI, "Account", "metadata: {name: no-name}, spec: {forProvider: {location: a}}}, patches: [{fromFieldPath: metadata.annotations}]}]")))},
		"paths into maps, metadata and the status": {manifest: patches(`{toFieldPath: "spec.forProvider.tags[a.b]"}, {toFieldPath: "metadata.labels[a/b]"}, {toFieldPath: "spec.forProvider.${F}"},
    {type: ToCompositeFieldPath, fromFieldPath: "status.conditions[0].reason", toFieldPath: status.a}, {type: ToEnvironmentFieldPath, fromFieldPath: metadata.uid}`)},
		"paths that lead nowhere": {
			patches(`{type: ToCompositeFieldPath, fromFieldPath: status.atProvider.primaryBlobEndpont},
    {type: CombineToEnvironment, combine: {variables: [{fromFieldPath: status.atProvider.id}, {fromFieldPath: status.id}]}},
    {type: FromEnvironmentFieldPath, toFieldPath: "spec.forProvider.identity[0].type"},
    {type: CombineFromComposite, toFieldPath: spec.forProvider.networkRules.privateLinkAccess.endpointTenantId},
    {toFieldPath: metadata.annotations.crossplane.io/external-name},
    {toFieldPath: "spec.forProvider["},
    {type: PatchSet, patchSetName: none}`),
			[]string{
				"7 error status.atProvider.primaryBlobEndpont: primaryBlobEndpoint?", "8 error status.id: unknown field", "9 error spec.forProvider.identity[0].type: not a list",
				"10 error spec.forProvider.networkRules.privateLinkAccess.endpointTenantId: give an index",
				"11 error metadata.annotations.crossplane.io/external-name: metadata.annotations[crossplane.io/external-name]",
				"12 error spec.forProvider[: no field path", "13 error : no patch set",
			},
		},
		"readiness and connection details": {
			pipeline(patchedAccount("", "readinessChecks: [{type: NonEmpty, fieldPath: status.atProvider.state}],\n    connectionDetails: [{fromFieldPath: status.atProvider.host}]")),
			[]string{"7 error status.atProvider.state: unknown", "8 error status.atProvider.host: unknown"},
		},
		"a patch set writes to each of its resources": {pipeline(patching(shared("{toFieldPath: spec.forProvider.location}"))), []string{"7 error spec.forProvider.location: unknown"}},
		"but may read from only some":                 {manifest: pipeline(patching(shared("{type: ToCompositeFieldPath, fromFieldPath: status.atProvider.location}")))},
		"the mode Resources": {
			strings.TrimSuffix(compositionHead, "\n") + " {" + shared("{toFieldPath: spec.forProvider.location}, {toFieldPath: spec.forProvider.place}") + "}",
			[]string{"4 error spec.forProvider.place: unknown", "4 error spec.forProvider.place: unknown"},
		},
		"a later step patches a template's resource": {
			pipeline(templating(templatedAccount("accessTier: later")+"\nmetadata:\n  annotations:\n    {{ setResourceNameAnnotation \"a\" }}"),
				patching("resources: [{name: a, patches: [{toFieldPath: spec.forProvider.accessTier}, {toFieldPath: spec.forProvider.tier}]}]")),
			[]string{"20 error spec.forProvider.tier: unknown"},
		},
		"or may, in code that can't be read": {manifest: pipeline(patchedAccount("accessTier: later", ""), fmt.Sprintf(kcl, "accessTier"))},
		"but does not":                       {pipeline(patchedAccount("accessTier: later", ""), fmt.Sprintf(kcl, "")), []string{"7 error spec.forProvider.accessTier: later"}},
	})
}

func TestCheckTemplates(t *testing.T) {
	t.Parallel()
	policy := func(text string) string {
		return pipeline(templating("apiVersion: authorization.azure.m.upbound.io/v1beta1\nkind: PolicyDefinition\nspec:\n  forProvider:\n    policyRule: |\n      " + text))
	}
	checkEach(t, map[string]checkCase{
		"static parts, among actions": {
			inTemplate("location: {{ .a }}\nisHnsEnabled: {{ .b }}\n{{- /* two\nlines */}}\nacessTier: {{ .c }}\nminTlsVersion: TLS9"),
			[]string{"19 error spec.forProvider.acessTier: accessTier?", "20 error spec.forProvider.minTlsVersion: TLS9"},
		},
		"each branch": {
			inTemplate("{{- if .a }}\naccessTier: Hot\n{{- else if .b }}\naccessTier: Tepid\n{{- else }}\n{{- with .c }}\ntier: {{ . }}\n{{- end }}\n{{- end }}"),
			[]string{"18 error spec.forProvider.accessTier: Tepid", "21 error spec.forProvider.tier: unknown"},
		},
		"within a line": {inTemplate("accessTier: {{ if .a }}Hot{{ else }}Tepid{{ end }}"), []string{"15 error spec.forProvider.accessTier: Tepid"}},
		"a range": {
			inTemplate("networkRules:\n  privateLinkAccess:\n  {{- range .a }}\n  - endpointTenantId: {{ . }}\n    tenant: a\n  {{- end }}"),
			[]string{"19 error spec.forProvider.networkRules.privateLinkAccess[0].tenant: unknown"},
		},
		"a definition": {
			pipeline(templating("{{- define \"rules\" }}\ndefaultAction: Maybe\n{{- end }}\n" + templatedAccount(`networkRules: {{- include "rules" . | nindent 6 }}`))),
			[]string{"12 error spec.forProvider.networkRules.defaultAction: Maybe"},
		},
		"one that calls itself": {manifest: pipeline(templating(`{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}` + "\n" + templatedAccount("location: a")))},
		"blocks and keys from actions": {manifest: inTemplate(`tags:
  {{- toYaml .tags | nindent 6 }}
  {{ .key }}: {{ .value }}
identity: {{ toYaml .a | nindent 6 }}
networkRules:
{{ toYaml .b | indent 6 }}
{{ .field }}: 1
accountKind: "StorageV2"
{{- include .name . }}
blobProperties: {corsRule: [{{ range .c }}{allowedMethods: [{{ . }}]},{{ end }}]}`)},
		"a parent under another condition": {manifest: inTemplate("identity:\n  type: SystemAssigned\n{{- if or .a .b }}\nnetworkRules:\n{{- end }}\n{{- if .a }}\n  bypass: [Logging]\n{{- end }}")},
		"a field for one of two kinds": {manifest: pipeline(templating(`apiVersion: ` + storageAPI + `
kind: {{ if eq .a "account" }}Account{{ else }}Container{{ end }}
spec:
  forProvider:
    {{- if .isAccount }}
    accessTier: Hot
    {{- end }}
    {{- if .isContainer }}
    containerAccessType: blob
    {{- end }}`))},
		"fields that exclude each other": {manifest: pipeline(templating(`apiVersion: authorization.azure.m.upbound.io/v1beta1
kind: RoleAssignment
spec:
  forProvider:
    {{- if .byName }}
    roleDefinitionName: Reader
    {{- end }}
    {{- if .byID }}
    roleDefinitionId: /roles/a
    {{- end }}`))},
		"policies that may forbid a create": {manifest: pipeline(templating(
			"apiVersion: network.azure.m.upbound.io/v1beta1\nkind: PublicIP\nspec:\n  managementPolicies: {{ toJson .a }}\n  forProvider: {sku: Basic}"))},
		"an observer in one branch": {
			pipeline(templating(templatedAccount("accessTier: Tepid") + "\n  {{- if .a }}\n  managementPolicies: [Observe]\n  {{- end }}")), []string{"15 error spec.forProvider.accessTier: Tepid"},
		},
		"a text with actions": {manifest: policy("{\"a\": [\n      {{- range .a }}\n      1,\n      {{- end }}\n      {{ .b }}\n      ]}")},
		"and one without":     {policy(`{"a":`), []string{"15 error spec.forProvider.policyRule: JSON"}},
		"other delimiters": {
			inTemplate("location: <% .a %>\naccessTier: \"{{ .b }}\"") + "      delims: {left: <%, right: '%>'}\n", []string{"16 error spec.forProvider.accessTier: {{ .b }}"},
		},
		"a list of templates": {
			pipeline(strings.Replace(templating(templatedAccount("tier: {{ $a }}")), "template: |", "templates:\n        - '{{ $a := 1 }}'\n        - |", 1)),
			[]string{"17 error spec.forProvider.tier: unknown"},
		},
		"broken syntax": {inTemplate("location: a\naccessTier: {{ $none }}"), []string{"16 error : undefined variable"}},
	})
}

func TestCheckSaysWhatItCannotRead(t *testing.T) {
	t.Parallel()
	const ready = "  - {step: ready, functionRef: {name: crossplane-contrib-function-auto-ready}}\n"
	for note, step := range map[string]string{
		`6: Composition c: step "code" was not checked`: "  - {step: code, functionRef: {name: function-python}}\n",
		"its template is not inline":                    "  - {step: file, input: {apiVersion: gotemplating.fn.crossplane.io/v1beta1, source: FileSystem}}\n",
		`11: Composition c: a part of step "template"`:  templating("apiVersion: " + storageAPI + "\nkind: {{ .kind }}"),
		`12: Composition c: a part of step "template"`:  templating("# a dict\n" + `{{ dict "apiVersion" "` + storageAPI + `" "kind" "Account" | toYaml }}`),
		"a patch sets its kind":                         patchedAccount("x: y", "patches: [{toFieldPath: kind}]"),
		"too many branches":                             templating(templatedAccount(strings.Repeat("{{ if .a }}location: westeurope{{ end }}\n", 3000))),
	} {
		sh := newShell(t)
		sh.piping(pipeline(step, ready)).run(1, "check", "-f", "-").has("note: <stdin>:", note, "nothing was checked").lacks(`"ready"`)
		sh.piping(pipeline(step, patchedAccount("", ""))).run(0, "check", "--strict", "-f", "-").has(note, "Checked 1 object: no findings.")
	}
}
