package xpazure

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

type release struct{ Version string }

func TestCommandLine(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	for _, command := range []string{"packages", "check", "plan", "import", "status"} {
		sh.run(0, command, "--help").has("Exit status:", "Examples:\n  xpazure "+command)
	}
	sh.run(0, "--version").has("xpazure " + decode[release](sh.run(0, "version", "-o", "json")).Version + "\n")

	sh.run(0, "completion", "bash").has("__start_xpazure")
	sh.run(0, "__complete", "import", "-o", "").has("yaml\njson\n")
	kubeconfig := sh.write("kubeconfig", "{apiVersion: v1, kind: Config, contexts: [{name: prod, context: {}}]}")
	sh.run(0, "__complete", "status", "--kubeconfig", kubeconfig, "--context", "").has("prod\n")

	for want, args := range map[string][]string{
		"Did you mean this?":                      {"plna"},
		"name the manifests with -f":              {"check"},
		"use one of text, json":                   {"plan", "-o", "xml"},
		"there is no kubeconfig":                  {"status"},
		"or pass --credentials":                   {"plan"},
		`context "staging" does not exist`:        {"status", "--kubeconfig", kubeconfig, "--context", "staging"},
		`"my-group" is not an Azure resource ID`:  {"import", "my-group"},
		`"/groups/g" is not an Azure resource ID`: {"import", "/groups/g"},
		"cannot use --policies":                   {"import", "/subscriptions/s/resourceGroups/g", "--policies", "Destroy"},
	} {
		if o := sh.run(1, args...).has(want); o.stdout != "" {
			t.Errorf("an error went to standard output: %s", o.stdout)
		}
	}
}

func TestTheArchiveRunsElsewhere(t *testing.T) {
	// Not parallel: make links bin/xpazure into place again.
	sh := newShell(t)
	version := decode[release](sh.run(0, "version", "-o", "json")).Version
	archive := filepath.Join(repository, "dist", strings.Join([]string{"xpazure", version, runtime.GOOS, runtime.GOARCH}, "_")+".tar.gz")
	for _, command := range [][]string{
		{"make", "-C", repository, "package", "MEMBERS=", "CLI=xpazure", "VERSION=" + version, "PLATFORMS=" + runtime.GOOS + "/" + runtime.GOARCH},
		{"tar", "-C", sh.dir, "-xzf", archive},
	} {
		if out, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, out)
		}
	}
	sh.binary = filepath.Join(sh.dir, "xpazure")
	sh = sh.piping(documents(account("tepid", "accessTier: Tepid"), object("", "ProviderConfig", "odd", "{credentials: {source: Magic}}")))
	sh.run(1, "check", "-f", "-").has("spec.forProvider.accessTier", "spec.credentials.source")
	sh.run(0, "packages", "-f", "-", "-o", "yaml").has("/provider-azure-storage:" + version)
}
