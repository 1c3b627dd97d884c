package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// A checkout is a small repository with the real Makefile and metadata, and
// three members whose binaries are a few lines. So is its plugin, which is pinned for linux/amd64.
type checkout struct {
	t   *testing.T
	dir string
}

const (
	module       = "github.com/providerazure/provider-azure"
	accountFile  = "package/crds/storage.azure.upbound.io_accounts.yaml"
	notice       = "The descriptions are azurerm's."
	pinFile      = "internal/model/family/plugin.go"
	pluginBinary = "#!/bin/sh\necho the plugin runs\n"
	loaderBinary = "a loader"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func crd(group, kind, spec string) string {
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[3]ss.%[1]s}
spec:
  group: %[1]s
  scope: Cluster
  names: {kind: %[2]s, plural: %[3]ss}
  versions:
    - {name: v1, served: true, schema: {openAPIV3Schema: {type: object, properties: {spec: %[4]s}}}}
`, group, kind, strings.ToLower(kind), spec)
}

func newCheckout(t *testing.T) checkout {
	t.Helper()
	c := checkout{t, t.TempDir()}
	for _, file := range []string{
		"Makefile", "LICENSE", "package/crossplane.yaml.tmpl", "scripts/install.sh", "scripts/place.sh", "internal/model/version/version.go",
		"package/azuread/NOTICE.azuread.tmpl", "package/azuread/MPL-2.0.txt", "package/azuread/NOTICE.glibc.tmpl", "package/azuread/LGPL-2.1-or-later.txt",
	} {
		c.copy(file, file)
	}
	c.write(pinFile, fmt.Sprintf("package family\nvar SHA256 = %#v\n", family.EntraPlugin.SHA256))
	c.write("tools/loader/linux/amd64/ld.so", loaderBinary)
	c.write("tools/azuread/linux/amd64/"+family.EntraPlugin.File(), pluginBinary)
	c.write("scripts/tools.sh", "#!/bin/sh\necho \"$PWD/tools/$1/$2\"\n")
	must(t, os.Chmod(c.path("scripts/tools.sh"), 0o700))
	c.write("go.mod", "module "+module+"\n\ngo 1.26\n")
	c.write(".gitignore", "/bin/\n/dist/\n/.cache/\n")
	c.write(".cache/explained/notices/NOTICE", notice)
	c.write(".cache/explained/schemas/storage.azure.upbound.io/account_v1.json", "{}")
	c.write(family.PolicyFile("storage"), "kind: ValidatingAdmissionPolicy\n")
	c.write(family.KustomizeDir+"/kustomization.yaml", "kind: Component\n")
	var members []string
	for _, m := range []struct{ name, pkg, group, kind string }{
		{"config", "provider-family-azure", "azure.upbound.io", "ResourceGroup"},
		{"network", "provider-azure-network", "network.azure.upbound.io", "Subnet"},
		{"storage", "provider-azure-storage", "storage.azure.upbound.io", "Account"},
	} {
		file := m.group + "_" + strings.ToLower(m.kind) + "s.yaml"
		members = append(members, fmt.Sprintf(`{"name": %q, "package": %q, "main": "cmd/provider/%[1]s", "crds": [%[3]q]}`, m.name, m.pkg, file))
		c.write("package/crds/"+file, crd(m.group, m.kind, "{type: object, properties: {size: {type: number}}}"))
		c.write(".cache/explained/crds/"+file, crd(m.group, m.kind, "{type: object, properties: {size: {type: number, description: How large.}}}"))
		c.write("apis/"+m.name+"/types.go", "package api\nimport _ \"embed\"\n//go:embed data\nvar Data string\n")
		c.write("apis/"+m.name+"/types_test.go", "package api\n")
		c.write("apis/"+m.name+"/data", m.name)
		c.write("cmd/provider/"+m.name+"/main.go", fmt.Sprintf(
			"package main\nimport (api %q; %q)\nfunc main() { println(api.Data, version.Version) }\n", module+"/apis/"+m.name, module+"/internal/model/version"))
	}
	c.write("package/members.json", "["+strings.Join(members, ",\n")+"]")
	c.write("cmd/xpazure/main.go", fmt.Sprintf("package main\nimport %q\nfunc main() { println(\"xpazure\", version.Version) }\n", module+"/internal/model/version"))
	c.run("git", "init", "--initial-branch=main")
	c.commit()
	return c
}

// fetchLoader does what `make package` does before it builds.
func (c checkout) fetchLoader() {
	c.t.Helper()
	c.run("scripts/place.sh", "loader", "linux/amd64", binDir("linux/amd64"))
}

func (c checkout) path(file string) string { return filepath.Join(c.dir, file) }

func (c checkout) write(file, content string) {
	c.t.Helper()
	must(c.t, os.MkdirAll(filepath.Dir(c.path(file)), 0o700))
	must(c.t, os.WriteFile(c.path(file), []byte(content), 0o600))
}

// copy brings in a file of the real repository.
func (c checkout) copy(from, to string) {
	c.t.Helper()
	from = filepath.Join("../../..", from)
	content, err := os.ReadFile(from)
	must(c.t, err)
	info, err := os.Stat(from)
	must(c.t, err)
	c.write(to, string(content))
	must(c.t, os.Chmod(c.path(to), info.Mode()))
}

// recorder puts a program on the PATH that notes its arguments and then runs a
// script. The function that it returns gives the calls since it was last asked.
func (c checkout) recorder(name, script string) (calls func() string) {
	c.t.Helper()
	file := ".cache/tools/" + name
	c.write(file, "#!/bin/sh\necho \"$*\" >>\"$0.calls\"\n"+script+"\n")
	must(c.t, os.Chmod(c.path(file), 0o700))
	c.t.Setenv("PATH", filepath.Dir(c.path(file))+string(os.PathListSeparator)+os.Getenv("PATH"))
	c.write(file+".calls", "")
	return func() string {
		defer c.write(file+".calls", "")
		return c.read(file + ".calls")
	}
}

func (c checkout) read(file string) string {
	c.t.Helper()
	content, err := os.ReadFile(c.path(file))
	must(c.t, err)
	return string(content)
}

// try runs a program in the checkout, free of the settings of git and of an outer make.
func (c checkout) try(program string, args ...string) (string, error) {
	cmd := exec.CommandContext(c.t.Context(), program, args...)
	cmd.Dir = c.dir
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); name == "PATH" || name == "HOME" || name == "XDG_CACHE_HOME" || strings.HasPrefix(name, "GO") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "MAKEFLAGS=BUILD="+builder)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (c checkout) run(program string, args ...string) string {
	c.t.Helper()
	out, err := c.try(program, args...)
	if err != nil {
		c.t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return out
}

func (c checkout) commit() {
	c.t.Helper()
	c.run("git", "add", "--all")
	c.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message=test")
}

// release runs the command under test, with arguments split at spaces.
func (c checkout) release(format string, args ...any) (string, error) {
	var out bytes.Buffer
	cmd := command()
	cmd.SetOut(&out)
	cmd.SilenceErrors = true
	cmd.SetArgs(append(strings.Fields(fmt.Sprintf(format, args...)), "--repository="+c.dir))
	err := cmd.ExecuteContext(c.t.Context())
	return strings.TrimSpace(out.String()), err
}

func (c checkout) mustRelease(format string, args ...any) string {
	c.t.Helper()
	out, err := c.release(format, args...)
	must(c.t, err)
	return out
}

func wantText(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("want %q in:\n%v", part, got)
		}
	}
}
