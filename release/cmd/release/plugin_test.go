package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	cdx "github.com/CycloneDX/cyclonedx-go"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

const (
	hostPlatform    = runtime.GOOS + "/" + runtime.GOARCH
	applicationFile = "package/crds/applications.azuread.upbound.io_applications.yaml"
	leftOut         = "Leaving out provider-azuread for linux/arm64: its plugin is pinned only for linux/amd64."
	noneForArm      = "there is no provider-azuread for linux/arm64: its plugin is pinned only for linux/amd64"
)

// entraCheckout has azuread as a fourth member.
func entraCheckout(t *testing.T) checkout {
	t.Helper()
	c := newCheckout(t)
	file := strings.TrimPrefix(applicationFile, "package/crds/")
	c.write("package/members.json", strings.TrimSuffix(c.read("package/members.json"), "]")+
		fmt.Sprintf(`,{"name": "azuread", "package": "provider-azuread", "main": "cmd/provider/azuread", "crds": [%q]}]`, file))
	for _, path := range []string{applicationFile, ".cache/explained/crds/" + file} {
		c.write(path, crd("applications.azuread.upbound.io", "Application", "{type: object}"))
	}
	c.write("config/catalog/azuread/member.go", "package azuread\nimport _ \"embed\"\n//go:embed zz_schemas.json\nvar Schemas string\n")
	c.write("config/catalog/azuread/zz_schemas.json", "{}")
	c.write("cmd/provider/azuread/main.go", fmt.Sprintf("package main\nimport %q\nfunc main() { println(azuread.Schemas) }\n", module+"/config/catalog/azuread"))
	c.write("apis/storage/family.go", fmt.Sprintf("package api\nimport _ %q\n", module+"/internal/model/family"))
	c.commit()
	c.fetchLoader()
	return c
}

// binDir returns the folder of a platform's binaries.
func binDir(platform string) string {
	if platform == hostPlatform {
		return "bin/"
	}
	return "bin/" + strings.ReplaceAll(platform, "/", "_") + "/"
}

func (c checkout) has(file string) bool {
	_, err := os.Stat(c.path(file))
	return err == nil
}

func (c checkout) image(file string) (files map[string]string, env []string) {
	c.t.Helper()
	image, err := tarball.ImageFromPath(c.path(file), nil)
	must(c.t, err)
	config, err := image.ConfigFile()
	must(c.t, err)
	return filesOf(c.t, image), config.Config.Env
}

// inSBOM returns a pin's version, checksum, licence and source, or nothing if it has no entry.
func (c checkout) inSBOM(file string, pin family.Pin) []string {
	c.t.Helper()
	var bom cdx.BOM
	must(c.t, json.Unmarshal([]byte(c.read(file)), &bom))
	for _, p := range *bom.Components {
		if p.Name == pin.Name {
			return []string{p.Version, (*p.Hashes)[0].Value, (*p.Licenses)[0].License.ID, (*p.ExternalReferences)[0].URL}
		}
	}
	return nil
}

func TestThePluginShipsWhereItIsPinned(t *testing.T) {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	team, pin := server.Listener.Addr().String()+"/team", family.EntraPlugin
	flags := "--registry=" + team + " --version=v1.2.3 --member=config,azuread --cli=xpazure --platform=linux/amd64,linux/arm64"
	c := entraCheckout(t)
	wantText(t, c.run("make", "build", "SERVICES=azuread", "CLI=xpazure", "PLATFORMS=linux/amd64 linux/arm64"), leftOut)
	wantText(t, c.mustRelease("package %s", flags), leftOut)
	for _, file := range []string{binDir("linux/arm64") + "provider-azuread", binDir("linux/arm64") + pin.File(), "dist/provider-azuread_v1.2.3_linux_arm64.xpkg"} {
		if c.has(file) {
			t.Errorf("%s exists", file)
		}
	}

	for _, tc := range []struct {
		base, extension string
		plugin, azurerm bool
	}{
		{"provider-azuread_v1.2.3_linux_amd64", ".xpkg", true, false},
		{"provider-family-azure_v1.2.3_linux_amd64", ".xpkg", false, true},
		{"xpazure_v1.2.3_linux_amd64", ".image.tar", true, true},
		{"xpazure_v1.2.3_linux_arm64", ".image.tar", false, true},
	} {
		files, env := c.image("dist/" + tc.base + tc.extension)
		bom, loader := "dist/"+tc.base+".cdx.json", xpkg.LoaderPin
		for what, found := range map[string]bool{
			"the plugin":           files["/usr/local/bin/"+pin.File()] == pluginBinary,
			"its licence":          strings.Contains(files["/notices/LICENSE.azuread"], "Mozilla Public License Version 2.0"),
			"its source":           strings.Contains(files["/notices/NOTICE.azuread"], pin.Source),
			"its SBOM entry":       slices.Equal(c.inSBOM(bom, pin), []string{pin.Version, pin.SHA256["linux/amd64"], "MPL-2.0", pin.Source}),
			"its TMPDIR":           slices.Contains(env, "TMPDIR=/dev/shm"),
			"the loader":           files["/lib64/ld-linux-x86-64.so.2"] == loaderBinary,
			"the loader's licence": strings.Contains(files["/notices/LICENSE.glibc"], "GNU LESSER GENERAL PUBLIC LICENSE"),
			"the loader's source":  strings.Contains(files["/notices/NOTICE.glibc"], loader.Source),
			"the loader's entry":   slices.Contains(c.inSBOM(bom, loader), loader.SHA256["linux/amd64"]),
		} {
			if found != tc.plugin {
				t.Errorf("%s has %s: %t", tc.base, what, found)
			}
		}
		if found := files["/notices/NOTICE"] == notice; found != tc.azurerm {
			t.Errorf("%s has azurerm's notice: %t", tc.base, found)
		}
	}

	files, _ := c.image("dist/provider-azuread_v1.2.3_linux_amd64.xpkg")
	wantText(t, files["/LICENSE"], "Apache License")
	wantText(t, files["/package.yaml"], "name: provider-azuread", "pkg.crossplane.io/provider-family: provider-family-azure", "Microsoft Entra ID",
		"license: Apache-2.0 AND MPL-2.0 AND LGPL-2.1-or-later\n", "- SafeStart", `package: "`+team+`/provider-family-azure"`, "kind: Application")

	elsewhere := t.TempDir()
	wantText(t, c.run("tar", "-C", elsewhere, "-xvzf", "dist/xpazure_v1.2.3_linux_amd64.tar.gz"), "notices/LICENSE.azuread", "notices/NOTICE.azuread")
	wantText(t, c.run(elsewhere+"/"+pin.File()), "the plugin runs")
	if list := c.run("tar", "-tzf", "dist/xpazure_v1.2.3_linux_arm64.tar.gz"); strings.Contains(list, "azuread") {
		t.Errorf("the archive for arm64 holds:\n%s", list)
	}

	wantText(t, c.mustRelease("push %s", flags), leftOut)
	for image, want := range map[string]string{"provider-azuread": "[linux/amd64]", "provider-family-azure": "[linux/amd64 linux/arm64]"} {
		tag, err := name.NewTag(team + "/" + image + ":v1.2.3")
		must(t, err)
		index, err := remote.Index(tag)
		must(t, err)
		manifest, err := index.IndexManifest()
		must(t, err)
		var got []string
		for _, m := range manifest.Manifests {
			got = append(got, m.Platform.String())
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s is published for %s, want %s", image, got, want)
		}
	}
	cosign := c.recorder("cosign", "")
	c.mustRelease("sign --version=v1.2.3")
	wantText(t, cosign(), team+"/provider-azuread@sha256:")
	wantText(t, c.read("dist/checksums_v1.2.3.txt"), "provider-azuread_v1.2.3_linux_amd64.xpkg")

	flags = "--registry=" + team + " --version=v1.2.4 --member=config,azuread --platform=linux/arm64"
	c.mustRelease("package %s", flags)
	out := c.mustRelease("push %s", flags)
	if wantText(t, out, leftOut, "provider-family-azure:v1.2.4@"); strings.Contains(out, "provider-azuread:") {
		t.Errorf("a release for arm64 alone pushed:\n%s", out)
	}
}

func TestPackageRefusesAnotherPlugin(t *testing.T) {
	c := entraCheckout(t)
	build := []string{"build", "MEMBERS=azuread", "CLI=xpazure", "PLATFORMS=linux/amd64"}
	c.run("make", build...)
	const flags = "package --registry=registry.example.com/team --version=v1.2.3 %s"
	file := binDir("linux/amd64") + family.EntraPlugin.File()
	c.write(file, "another build")
	for _, what := range []string{"--member=azuread", "--cli=xpazure"} {
		_, err := c.release(flags, what)
		wantText(t, err, file, family.EntraPlugin.SHA256["linux/amd64"]+`" is pinned for linux/amd64`)
	}
	c.run("make", build...)
	c.mustRelease(flags, "--member=azuread")

	c.write(binDir("linux/amd64")+"ld.so", "another loader")
	_, err := c.release(flags, "--member=azuread")
	wantText(t, err, "ld.so: its SHA-256 checksum is")
	wantText(t, c.run("make", "--dry-run", "package", "MEMBERS=azuread", "PLATFORMS=linux/amd64"), "place.sh loader linux/amd64")

	must(t, os.Remove(c.path(file)))
	_, err = c.release(flags, "--member=azuread")
	wantText(t, err, "which `make build` fetches")
}

func TestEntraAloneNeedsAPinnedPlatform(t *testing.T) {
	c := entraCheckout(t)
	for _, args := range []string{"build MEMBERS=azuread", "build SERVICES=azuread", "package MEMBERS=azuread", "push MEMBERS=azuread"} {
		out, err := c.try("make", append(strings.Fields(args), "PLATFORMS=linux/arm64")...)
		wantText(t, fmt.Sprint(out, err), noneForArm, "exit status 2")
	}
	for _, command := range []string{"package", "push"} {
		_, err := c.release("%s --registry=registry.example.com/team --version=v1.2.3 --member=azuread --platform=linux/arm64", command)
		wantText(t, err, noneForArm)
	}
	wantText(t, c.run("make", "build", "MEMBERS=azuread", "PLATFORMS=linux/amd64 linux/arm64"), leftOut)
	wantText(t, c.mustRelease("package --registry=registry.example.com/team --version=v1.2.3 --member=azuread --platform=linux/amd64,linux/arm64"),
		leftOut, "provider-azuread_v1.2.3_linux_amd64.xpkg")
}

func TestExamplesOfEntraRunWhereItIsPinned(t *testing.T) {
	c := entraCheckout(t)
	c.write("examples/identity.yaml", "apiVersion: applications.azuread.m.upbound.io/v1beta1\n")
	run := func(pinned string) string {
		return c.run("make", "test-members", "MEMBERS=azuread", "MAKE=echo", "PLUGIN_PLATFORMS="+pinned)
	}
	wantText(t, run(hostPlatform), "lifecycle EXAMPLE=examples/identity.yaml")
	wantText(t, run("another/platform"), "Leaving out examples/identity.yaml")
}

func TestWhatAffectsEntraAlone(t *testing.T) {
	c := entraCheckout(t)
	for file, add := range map[string]string{
		applicationFile: "# x\n",
		"package/crds/azuread.m.upbound.io_providerconfigs.yaml": "# x\n",
		"config/catalog/azuread/member.go":                       "// x\n",
		"config/catalog/azuread/zz_schemas.json":                 "\n",
		pinFile:                                                  "// x\n",
		"package/azuread/NOTICE.azuread.tmpl":                    "x\n",
		"examples/identity.yaml":                                 "apiVersion: groups.azuread.m.upbound.io/v1beta1\n",
		"examples/generated/azuread/groups-group.yaml":           "# x\n",
	} {
		old, _ := os.ReadFile(c.path(file))
		c.write(file, string(old)+add)
		if got := c.mustRelease("affected"); got != `["azuread"]` {
			t.Errorf("%s affects %s", file, got)
		}
		c.commit()
	}
	c.write("internal/model/family/family.go", "package family\n")
	wantText(t, c.mustRelease("affected"), "storage")
}

// The Makefile and scripts/tools.sh read the pin's Go source as text.
func TestScriptsReadTheRealPin(t *testing.T) {
	c := entraCheckout(t)
	c.copy(pinFile, pinFile)
	c.copy("scripts/tools.sh", "scripts/tools.sh")
	c.write("print.mk", "print:\n\t@echo $(sort $(PLUGIN_PLATFORMS))\n")
	if got, want := strings.Fields(c.run("make", "--file=Makefile", "--file=print.mk", "print")), slices.Sorted(maps.Keys(realPin.SHA256)); !slices.Equal(got, want) {
		t.Errorf("make finds the platforms %q, want %q", got, want)
	}

	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	micromamba := c.recorder("micromamba", `while [ "$1" != --prefix ]; do shift; done; mkdir -p "$2/plugins/a"; echo fetched >"$2/plugins/a/plugin"`)
	c.run("scripts/place.sh", "azuread", "linux/arm64", "here")
	wantText(t, c.read("here/plugin"), "fetched")
	wantText(t, micromamba(), "--channel conda-forge", "--platform linux-aarch64", realPin.Name+"="+realPin.Version+"=")

	bare := t.TempDir()
	for _, program := range []string{"bash", "dirname", "mkdir", "mktemp", "sed"} {
		path, err := exec.LookPath(program)
		must(t, err)
		must(t, os.Symlink(path, bare+"/"+program))
	}
	t.Setenv("PATH", bare)
	out, err := c.try("scripts/place.sh", "azuread", "linux/amd64", "here")
	wantText(t, fmt.Sprint(out, err), "Install micromamba", "exit status 1")
}
