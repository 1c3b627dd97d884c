package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/family"
)

func TestMakeInstall(t *testing.T) {
	source, root := newCheckout(t), t.TempDir()
	source.run("git", "tag", "v1.2.3-rc.1")
	source.run("git", "tag", "v1.2.3")
	c := checkout{t, filepath.Join(root, "my clone")}
	source.run("git", "clone", "--depth=1", "file://"+source.dir, c.dir)
	gobin, chosen := filepath.Join(root, "go bin"), filepath.Join(root, `it's "mine"; true`)
	t.Setenv("GOBIN", gobin)

	wantText(t, c.run("make", "install"), "Installed "+gobin+"/xpazure", "export PATH=")
	wantText(t, c.run(filepath.Join(gobin, "xpazure")), "xpazure v1.2.3\n")
	if hostPlatform == "linux/amd64" {
		wantText(t, c.run(filepath.Join(gobin, family.EntraPlugin.File())), "the plugin runs")
	}

	t.Setenv("PATH", gobin+string(os.PathListSeparator)+os.Getenv("PATH"))
	if out := c.run("make", "install"); strings.Contains(out, "PATH") {
		t.Errorf("the folder is on the PATH, yet:\n%s", out)
	}

	wantText(t, c.run("make", "install", "BINDIR="+chosen, "VERSION=v2.0.0", "PLUGIN_PLATFORMS="), "Your PATH finds "+gobin+"/xpazure instead")
	wantText(t, c.run(filepath.Join(chosen, "xpazure")), "xpazure v2.0.0\n")
	if got := c.run("ls", chosen); got != "xpazure\n" {
		t.Errorf("with no pin, it installed:\n%s", got)
	}

	out, err := c.try("make", "install", "BINDIR=LICENSE/bin")
	wantText(t, fmt.Sprint(out, err), "cannot write to", "exit status 2")
}
