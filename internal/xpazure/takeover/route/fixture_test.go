package route

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

const (
	theirs  = "xpkg.example.org/others"
	root    = theirs + "/provider-family-azure"
	storage = theirs + "/provider-azure-storage"
	network = theirs + "/provider-azure-network"
	digest  = "sha256:5ea1000000000000000000000000000000000000000000000000000000000000"
)

var first, next = Target{Registry: "registry.example.com/acme", Version: "v1.0.0"}, Target{Registry: "registry.example.com/acme", Version: "v1.1.0"}

func object(format string, args ...any) *unstructured.Unstructured {
	o := &unstructured.Unstructured{}
	if err := yaml.Unmarshal(fmt.Appendf(nil, format, args...), &o.Object); err != nil {
		panic(err)
	}
	return o
}

// A fixture is an Installation that can follow a Route.
type fixture struct{ Installation }

// onReference has the family and storage, as Crossplane installs them.
func onReference() *fixture {
	f := &fixture{Installation{Lock: object("{packages: []}")}}
	f.provider("others-provider-family-azure", root+":v2.3.0")
	f.provider("storage", storage+":v2.3.0")
	f.depends(storage, root, "v2.3.0")
	return f
}

// provider adds a Provider, or replaces the one of that name.
func (f *fixture) provider(name, pkg string, spec ...string) {
	f.Providers = put(f.Providers, object("{metadata: {name: %q, uid: u}, spec: {package: %q, %s}, status: {resolvedPackage: %[2]q, currentRevision: %[1]q}}", name, pkg, strings.Join(spec, ", ")))
}

func (f *fixture) imageConfig(name, prefix, spec string) {
	f.ImageConfigs = put(f.ImageConfigs, object("{metadata: {name: %s}, spec: {matchImages: [{prefix: %q}], %s}}", name, prefix, spec))
}

func (f *fixture) runtimeConfig(name, container string) {
	f.RuntimeConfigs = put(f.RuntimeConfigs, object("{metadata: {name: %s}, spec: {deploymentTemplate: {spec: {template: {spec: {containers: [{name: package-runtime, %s}]}}}}}}", name, container))
}

func (f *fixture) depends(source, on, constraint string) {
	f.Lock.Object["packages"] = append(f.Lock.Object["packages"].([]any), object("{name: %q, source: %[1]q, dependencies: [{package: %q, constraints: %q}]}", source, on, constraint).Object)
}

func (f *fixture) configuration(name, on, constraint string) {
	source := "xpkg.example.org/platform/" + name
	f.ConfigurationRevisions = put(f.ConfigurationRevisions, object("{metadata: {name: %q, labels: {%s: %s}}}", source, parentLabel, name))
	f.depends(source, on, constraint)
}

func put(list []*unstructured.Unstructured, o *unstructured.Unstructured) []*unstructured.Unstructured {
	return append(without(list, func(other *unstructured.Unstructured) bool { return other.GetName() == o.GetName() }), o)
}

func without(list []*unstructured.Unstructured, test func(*unstructured.Unstructured) bool) []*unstructured.Unstructured {
	return slices.DeleteFunc(list, test)
}

var (
	applied       = regexp.MustCompile(`^printf %s '(.*)' \| kubectl apply -f -$`)
	patched       = regexp.MustCompile(`^kubectl patch provider.pkg '(\S+)' --type=merge -p (?:'(.*)'|"\$\(jq -nc --arg package (\S+) .*)$`)
	deletedByName = regexp.MustCompile(`^kubectl delete imageconfig --ignore-not-found '(.*)'$`)
	deletedByRole = regexp.MustCompile(`^kubectl delete \S+ -l '\S+ in \((.*)\)'$`)
)

// run does what a command does to Providers and ImageConfigs, and then what Crossplane makes of that.
func (f *fixture) run(command string) {
	if m := applied.FindStringSubmatch(command); m != nil {
		if o := object("%s", m[1]); o.GetKind() == "Provider" {
			f.Providers = put(f.Providers, o)
		} else {
			f.ImageConfigs = put(f.ImageConfigs, o)
		}
	} else if m := patched.FindStringSubmatch(command); m != nil {
		patch := struct{ Spec map[string]any }{map[string]any{"package": strings.NewReplacer("'", "", `"$AZURE_VERSION"`, "v2.9.0", `"$AZUREAD_VERSION"`, "v2.1.0").Replace(m[3])}}
		_ = json.Unmarshal([]byte(m[2]), &patch)
		for _, o := range where(f.Providers, func(o *unstructured.Unstructured) bool { return o.GetName() == m[1] }) {
			for key, value := range patch.Spec {
				o.Object["spec"].(map[string]any)[key] = value
			}
		}
	} else if m := deletedByName.FindStringSubmatch(command); m != nil {
		f.ImageConfigs = without(f.ImageConfigs, func(o *unstructured.Unstructured) bool { return o.GetName() == m[1] })
	} else if m := deletedByRole.FindStringSubmatch(command); m != nil {
		hasRole := func(o *unstructured.Unstructured) bool {
			return slices.Contains(strings.Split(m[1], ","), o.GetLabels()[roleLabel])
		}
		f.ImageConfigs, f.Providers = without(f.ImageConfigs, hasRole), without(f.Providers, hasRole)
	}
	all := f.cluster().rules
	for _, o := range f.Providers {
		pkg, _, _ := unstructured.NestedString(o.Object, "spec", "package")
		// Our repositories have only our tags.
		if image := all.rewrite(reference(pkg)); !image.isTakeover() || strings.HasPrefix(image.version(), "v2.10") {
			_ = unstructured.SetNestedField(o.Object, string(image), "status", "resolvedPackage")
		}
	}
}

func (f *fixture) cluster() cluster {
	c, err := read(f.Installation)
	if err != nil {
		panic(err)
	}
	return c
}

func (f *fixture) route(target Target) Route {
	r, err := For(f.Installation, target)
	if err != nil {
		panic(err)
	}
	return r
}

func (f *fixture) follow(steps []Step) {
	for _, command := range commands(steps) {
		f.run(command)
	}
}

func commands(steps []Step) (all []string) {
	for _, step := range steps {
		all = append(all, step.Commands...)
	}
	return all
}
