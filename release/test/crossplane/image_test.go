//go:build linux

package crossplane_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

// The kubelet's processes see this machine's files. Here the plugin has only its
// image's executables and /dev/shm: no library, and no /tmp.
func TestThePluginStartsInItsImage(t *testing.T) {
	t.Parallel()
	skipWithoutEntra(t)
	release := xpkg.Release{Registry: startRegistry(t) + "/acme", Version: "v1.0.0"}
	publish(t, release, family.Entra)
	root, image, err := pull(t.Context(), reference(t, release, family.Entra))
	must(t, err)
	must(t, os.MkdirAll(filepath.Join(root, "dev", "shm"), 0o700))

	plugin := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(image.Entrypoint[0]), family.EntraPlugin.File()))
	plugin.Dir, plugin.SysProcAttr, plugin.Stderr = "/", &syscall.SysProcAttr{Chroot: root}, t.Output()
	// Every Terraform plugin asks for this value before it serves.
	plugin.Env = append([]string{"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"}, image.Env...)
	out, err := plugin.StdoutPipe()
	must(t, err)
	must(t, plugin.Start())
	t.Cleanup(func() { _ = plugin.Wait() }) // The end of the test's context kills it.
	if greeting, err := bufio.NewReader(out).ReadString('\n'); !strings.Contains(greeting, "|unix|/dev/shm/") {
		t.Errorf("want the address of a socket in /dev/shm, got %q: %v", greeting, err)
	}
}
