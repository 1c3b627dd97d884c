package route

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

const ourStorage = "registry.example.com/acme/takeover-provider-azure-storage"

// inOrder reports whether a text has each of the parts, one after the other.
func inOrder(text string, parts ...string) bool {
	for _, part := range parts {
		var found bool
		if _, text, found = strings.Cut(text, part); !found {
			return false
		}
	}
	return true
}

func formerRoute(f *fixture) {
	f.Lock = object("{packages: []}")
	f.provider("others-provider-family-azure", first.Registry+"/provider-family-azure:v1.0.0")
	f.provider("storage", first.Registry+"/provider-azure-storage:v1.0.0", "skipDependencyResolution: true")
}

func switched(target Target) func(*fixture) {
	return func(f *fixture) { f.follow(f.route(target).Steps) }
}

func TestBlockers(t *testing.T) {
	for want, change := range map[string]func(*fixture){
		`Configuration "a" asks for "v2.3.0", and Configuration "b" asks for ">=v2.5.0"`: func(f *fixture) {
			f.configuration("a", storage, "v2.3.0")
			f.configuration("b", storage, ">=v2.5.0")
		},
		`asks for "` + digest: func(f *fixture) {
			f.configuration("a", storage, digest)
			f.configuration("b", storage, "v2")
		},
		`Configuration "a" depends on xpkg.example.org/elsewhere/provider-azure-network, but`: func(f *fixture) {
			f.configuration("a", "xpkg.example.org/elsewhere/provider-azure-network", "v2")
		},
		"both have provider-family-azure":          func(f *fixture) { f.provider("second", first.Registry+"/provider-family-azure:v1.0.0") },
		`"network" is from xpkg.example.org/else,`: func(f *fixture) { f.provider("network", "xpkg.example.org/else/provider-azure-network:v2.3.0") },
		"no Provider of provider-family-azure":     func(f *fixture) { f.Providers = f.Providers[1:] },
		"revisionActivationPolicy Manual":          func(f *fixture) { f.provider("storage", storage+":v2.3.0", "revisionActivationPolicy: Manual") },
		"packagePullPolicy Never":                  func(f *fixture) { f.provider("storage", storage+":v2.3.0", "packagePullPolicy: Never") },
		"is paused":                                func(f *fixture) { f.Providers[1].SetAnnotations(map[string]string{pausedAnnotation: "true"}) },
		"is being deleted": func(f *fixture) {
			f.Providers[1].Object["metadata"].(map[string]any)["deletionTimestamp"] = "2027-01-01T00:00:00Z"
		},
		`"default" sets the image`:       func(f *fixture) { f.runtimeConfig("default", "image: other") },
		`"mirror" rewrites ` + storage:   func(f *fixture) { f.imageConfig("mirror", storage, "rewriteImage: {prefix: m.example.com/s}") },
		`"tuned" sets the runtime`:       func(f *fixture) { f.imageConfig("tuned", ourStorage+":v2", "runtime: {configRef: {name: x}}") },
		"has a name that the steps need": func(f *fixture) { f.imageConfig("takeover-family", "x", "verification: {}") },
		"is taken by another package": func(f *fixture) {
			f.provider("others-provider-azure-network", "x.example.com/y/z:v1")
			f.configuration("a", network, "v2")
		},
		"in a package of another name": func(f *fixture) {
			f.provider("monolith", theirs+"/provider-azure:v2.3.0")
			f.ProviderRevisions = put(nil, object("{metadata: {name: monolith}, status: {objectRefs: [{name: providerconfigs.azure.upbound.io}]}}"))
		},
	} {
		t.Run(want, func(t *testing.T) {
			f := onReference()
			change(f)
			if r := f.route(first); len(r.Blockers) != 1 || !strings.Contains(r.Blockers[0], want) || len(r.Steps)+len(r.Back) > 0 {
				t.Errorf("got the blockers %q, %d steps and %d back", r.Blockers, len(r.Steps), len(r.Back))
			}
		})
	}
}

func TestSteps(t *testing.T) {
	type row struct {
		change func(*fixture)
		target Target
		// steps and back are parts of the commands, in order. never is in none of the steps.
		steps, back, never []string
		note               string
	}
	for name, tc := range map[string]row{
		"the rehearsal is set first, the family moves before a service, and old pods go before ours write": {
			steps: []string{dryRunFlag, root + ":v2.3.0", "RuntimeHealthy", storage + `:v2.3.0"}],"rewriteImage":{"prefix":"` + ourStorage + ":v2.101000.0", `"takeover-services"`, "| not", "kubectl delete imageconfig"},
			back:  []string{".replicas = 0", "until pods=", "in (guard)", "in (pin,exception)", "RuntimeHealthy", "in (rehearsal,live,stopped)", "azuread.upbound.io/credentials"},
			never: []string{"patch", " lock", "skipDependencyResolution", string(placeholder)},
		},
		"whatever a Configuration asks for stays met": {
			change: func(f *fixture) {
				f.provider("storage", storage+"@"+digest)
				f.configuration("a", storage, digest)
				for _, constraint := range []string{">=v2.0.0", "v2", "^2", "~2.3", "v2.3.0"} {
					f.configuration("b", root, constraint)
				}
			},
			steps: []string{`"name":"others-provider-azure-storage"`, `"crossplane.io/paused":"true"`, storage + "@" + digest, "in (placeholder)"},
			never: []string{"patch", `"name":"others-provider-family-azure"`},
			note:  `need no change: Configuration "a", Configuration "b"`,
		},
		"a family of its own name gets a placeholder both ways": {
			change: func(f *fixture) { f.Providers[0].SetName("azure") },
			steps:  []string{`"name":"others-provider-family-azure"`, `"pin"`, "in (placeholder)"},
			back:   []string{`"name":"others-provider-family-azure"`, "in (pin,exception)", "RuntimeHealthy", "in (placeholder)"},
		},
		"an upgrade moves the family first, with no rehearsal": {
			change: switched(first), target: next,
			steps: []string{"family-azure:v2.101001.0", "RuntimeHealthy", "storage:v2.101001.0"}, never: []string{dryRunFlag, `"guard"`},
		},
		"a downgrade moves the family last": {
			change: switched(next), steps: []string{"storage:v2.101000.0", "RuntimeHealthy", "family-azure:v2.101000.0"}, note: "runs v1.1.0, which is later than v1.0.0",
		},
		"a dependency that Crossplane has installed since is pinned, and goes back to the family's tag": {
			change: func(f *fixture) {
				switched(first)(f)
				f.configuration("a", network, "v2")
				f.provider("others-provider-azure-network", network+":v2.101001.0")
				f.run("")
			},
			steps: []string{network + ":v2.101001.0", "network:v2.101000.0"}, never: []string{dryRunFlag, "patch"},
			back: []string{"--arg package '" + network + ":v2.3.0'"},
		},
		"a dependency that no tag of ours meets is installed under the version asked for": {
			change: func(f *fixture) { switched(first)(f); f.configuration("a", network, "v2.5.1") },
			steps:  []string{network + ":v2.5.1", `"kind":"Provider","metadata":{"name":"others-provider-azure-network"},"spec":{"package":"` + network + ":v2.5.1"},
		},
		"a Provider that a Configuration finds too old gets our tag": {
			change: func(f *fixture) { switched(first)(f); f.configuration("a", storage, ">=v2.5.0") },
			steps:  []string{`patch provider.pkg 'storage' --type=merge -p '{"spec":{"package":"` + storage + ":v2.101000.0"},
			back:   []string{`test -n "$AZURE_VERSION"`, `:'"$AZURE_VERSION"`},
		},
		"a service that we don't ship stays, with its objects and its mirror": {
			change: func(f *fixture) {
				f.configuration("a", theirs+"/provider-azure-orbital", "v2")
				f.imageConfig("mirror", "xpkg.example.org/", "rewriteImage: {prefix: m.example.com/}")
				f.Unshipped = []kinds.Key{{Group: "orbital.azure.upbound.io", Kind: "Spacecraft", Name: "one"}}
			},
			steps: []string{`"prefix":"m.example.com/others/provider-azure-orbital"`, `"guard"`}, never: []string{"spacecraft"},
			back: []string{"='m.example.com/others/provider-azure-storage:v2.3.0'"}, note: "We don't ship " + theirs + "/provider-azure-orbital",
		},
		"an object of a kind that we lack is deleted only after its patch": {
			change: func(f *fixture) {
				f.Unshipped = []kinds.Key{{Group: "storage.azure.m.upbound.io", Kind: "Relic", Namespace: "team", Name: "old"}}
			},
			steps: []string{"patch 'relic.storage.azure.m.upbound.io/old' -n 'team'", `["Observe"]`, "&& kubectl delete 'relic.", dryRunFlag},
		},
		"azuread moves alone, with no guard for services": {
			change: func(f *fixture) {
				f.Installation = Installation{}
				f.provider("entra", theirs+"/provider-azuread:v2")
			},
			steps: []string{"takeover-provider-azuread:v2.101000.0", `"takeover-entra"`}, never: []string{"family", "takeover-services"},
		},
		"azuread of another organisation stays": {
			change: func(f *fixture) { f.provider("entra", "xpkg.example.org/else/provider-azuread:v2.1.0") },
			steps:  []string{`"pin"`}, never: []string{"'entra'"}, note: `"entra" stays on provider-upjet-azuread`,
		},
		"flags go into a copy, and no value of the original is printed": {
			change: func(f *fixture) {
				f.provider("storage", storage+":v2.3.0", "runtimeConfigRef: {name: tuned}")
				f.runtimeConfig("tuned", "args: [--debug], env: [{name: ARM_CLIENT_SECRET, value: hunter2}]")
				f.Flags = map[string][]string{"storage": {"--allow-tenant-files", "--debug"}}
			},
			steps: []string{"deploymentruntimeconfig 'tuned'", `["--allow-tenant-files","--dry-run"]`, `"pin"`, `+= ["--allow-tenant-files"]`, `"live"`},
			never: []string{"hunter2"}, note: `copy of DeploymentRuntimeConfig "tuned"`,
		},
		"flags outlast the rehearsal, though the providers then have them": {
			change: func(f *fixture) {
				f.Flags = map[string][]string{"storage": {"--allow-tenant-files"}}
				f.follow(f.route(first).Steps[:3])
				f.Flags = nil
			},
			steps: []string{`+= ["--allow-tenant-files"]`, `"live"`}, never: []string{`"pin"`},
		},
		"the copy goes once the original has the flags": {
			change: func(f *fixture) {
				f.Flags = map[string][]string{"storage": {"--allow-tenant-files"}}
				switched(first)(f)
				f.runtimeConfig("default", "args: [--allow-tenant-files]")
			},
			steps: []string{"delete imageconfig --ignore-not-found 'takeover-provider-azure-storage-runtime'"}, never: []string{"apply"},
		},
		"settings that an ImageConfig gave the reference carry over": {
			change: func(f *fixture) { f.imageConfig("identity", theirs, "runtime: {configRef: {name: identity}}") },
			steps:  []string{"deploymentruntimeconfig 'identity'", `"pin"`, `"live"`, `"configRef":{"name":"identity"}`},
		},
		"a verifier of the reference is named": {
			change: func(f *fixture) { f.imageConfig("signed", theirs, "verification: {provider: Cosign}") },
			steps:  []string{`"pin"`}, note: `"signed" verifies the present packages`,
		},
		"the reference in our registry is still the reference": {
			change: func(f *fixture) {
				f.Installation = Installation{ProviderRevisions: put(nil, object("{metadata: {name: azure, annotations: {meta.crossplane.io/source: github.com/crossplane-contrib/provider-upjet-azure}}}"))}
				f.provider("azure", first.Registry+"/provider-family-azure:v2.3.0")
			},
			steps: []string{"acme/provider-family-azure:v2.3.0", "acme/takeover-provider-family-azure:v2.101000.0"},
		},
		"Providers that name our packages are left alone": {change: formerRoute, note: "--from"},
		"with From they get the reference's names, and resolve dependencies again": {
			change: formerRoute, target: Target{Registry: first.Registry, Version: "v1.0.0", From: theirs},
			steps: []string{`"name":"acme-provider-family-azure"`, `{"package":"` + storage + `:v2.101000.0","skipDependencyResolution":false}`},
			back:  []string{"AZURE_VERSION", "Take the steps that switch"},
		},
		"a cluster that has arrived":   {change: switched(first), back: []string{"in (pin,exception)"}, note: "nothing left to do"},
		"a cluster with nothing of it": {change: func(f *fixture) { f.Installation = Installation{} }, note: "nothing to take over"},
	} {
		t.Run(name, func(t *testing.T) {
			f := onReference()
			if tc.change != nil {
				tc.change(f)
			}
			if tc.target == (Target{}) {
				tc.target = first
			}
			r := f.route(tc.target)
			steps, back := strings.Join(commands(r.Steps), "\n"), strings.Join(commands(r.Back), "\n")
			if len(r.Blockers) > 0 || !strings.Contains(strings.Join(r.Notes, "\n"), tc.note) {
				t.Errorf("got the blockers %q and the notes %q", r.Blockers, r.Notes)
			}
			if !inOrder(steps, tc.steps...) || (steps == "") != (tc.steps == nil) || slices.ContainsFunc(tc.never, func(part string) bool { return strings.Contains(steps, part) }) {
				t.Errorf("the steps are:\n%s", steps)
			}
			if !inOrder(back, tc.back...) {
				t.Errorf("the way back is:\n%s", back)
			}
			if out, err := exec.CommandContext(t.Context(), "sh", "-nc", steps+"\n"+back).CombinedOutput(); err != nil {
				t.Errorf("the shell can't read the commands: %s", out)
			}
		})
	}
}

func TestBadInput(t *testing.T) {
	broken := Installation{Providers: put(nil, object("{kind: Provider, metadata: {name: odd}, spec: {package: [1]}}"))}
	for want, target := range map[string]Target{
		`the registry "acme"`:        {Registry: "acme", Version: "v1.0.0"},
		`the registry "a b/c"`:       {Registry: first.Registry, Version: "v1.0.0", From: "a b/c"},
		`the version "latest"`:       {Registry: first.Registry, Version: "latest"},
		`cannot read Provider "odd"`: first,
	} {
		if _, err := For(broken, target); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestQuotedTextStaysText(t *testing.T) {
	text := `it's $(echo a) "b" \ ` + "`echo c`; *"
	if out, err := exec.CommandContext(t.Context(), "sh", "-c", "printf %s "+quote(text)).Output(); string(out) != text {
		t.Errorf("got %q: %v", out, err)
	}
}

// Wherever a user stops, a new run finishes the route, and the way back leaves nothing behind.
func TestAnyInterruptionLeadsOnAndBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := onReference()
		for _, change := range []func(){
			func() { f.Providers[0].SetName("azure") },
			func() { f.provider("entra", theirs+"/provider-azuread:v2") },
			func() { f.provider("orbital", theirs+"/provider-azure-orbital:v2.3.0") },
			func() { f.provider("network", network+":v2.3.0@"+digest) },
			func() { f.configuration("a", storage, "^2") },
			func() { f.Flags = map[string][]string{"storage": {"--allow-tenant-files"}} },
		} {
			if rapid.Bool().Draw(t, "change") {
				change()
			}
		}
		before := f.cluster().providers
		// interrupt runs the start of a list of commands.
		interrupt := func(all []string) {
			for _, command := range all[:rapid.IntRange(0, len(all)).Draw(t, "commands")] {
				f.run(command)
			}
		}
		initial := f.route(first)
		interrupt(commands(initial.Steps))
		if rapid.Bool().Draw(t, "turns round") {
			interrupt(commands(initial.Back))
		}
		if rapid.Bool().Draw(t, "arrives") {
			f.follow(f.route(next).Steps)
			if r, c := f.route(next), f.cluster(); len(r.Steps)+len(r.Blockers)+len(c.placeholders) > 0 {
				t.Fatalf("it has not arrived: %+v", r)
			}
			for _, p := range f.cluster().providers {
				if image := p.Status.ResolvedPackage; (image.isTakeover() && image.version() == "v2.101001.0") == (p.Name == "orbital") {
					t.Fatalf("%s runs %s", p.Name, image)
				}
			}
		}
		f.follow(f.route(next).Back)
		after := f.cluster()
		same := slices.EqualFunc(before, after.providers, func(a, b installed) bool { return a.Spec == b.Spec && a.Status == b.Status })
		if !same || len(after.rules)+len(after.placeholders) > 0 {
			t.Fatalf("the way back has left %+v", after)
		}
	})
}
