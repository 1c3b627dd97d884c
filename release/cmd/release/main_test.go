package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

// builder is the real repository's cmd/build, which a checkout's Makefile runs.
var builder string

// realPin is the repository's. The tests pin a checkout's plugin in its place.
var realPin = family.EntraPlugin

func TestMain(m *testing.M) {
	family.EntraPlugin.SHA256 = map[string]string{"linux/amd64": fmt.Sprintf("%x", sha256.Sum256([]byte(pluginBinary)))}
	xpkg.LoaderPin.SHA256 = map[string]string{"linux/amd64": fmt.Sprintf("%x", sha256.Sum256([]byte(loaderBinary)))}
	dir, err := os.MkdirTemp("", "release-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	builder = filepath.Join(dir, "build")
	if out, err := exec.Command("go", "-C", "../../..", "build", "-buildvcs=false", "-o", builder, "./cmd/build").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("cannot build cmd/build: %v\n%s", err, out))
	}
	m.Run()
}
