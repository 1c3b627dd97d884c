package main

import (
	"archive/tar"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// runImage runs an image's entrypoint, with nothing but the image's files and environment.
func runImage(c checkout, file string) string {
	t, root := c.t, c.t.TempDir()
	t.Helper()
	image, err := tarball.ImageFromPath(c.path(file), nil)
	must(t, err)
	for entries := tar.NewReader(mutate.Extract(image)); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		must(t, err)
		content, err := io.ReadAll(entries)
		must(t, err)
		if path, mode := filepath.Join(root, header.Name), header.FileInfo().Mode(); mode.IsDir() {
			must(t, os.MkdirAll(path, mode))
		} else {
			must(t, os.WriteFile(path, content, mode))
		}
	}
	config, err := image.ConfigFile()
	must(t, err)
	cmd := exec.CommandContext(t.Context(), "unshare", "--map-root-user", "--root="+root, config.Config.Entrypoint[0])
	cmd.Env = append([]string{}, config.Config.Env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", file, err, out)
	}
	return string(out)
}

func TestImagesKnowTimeZones(t *testing.T) {
	c := newCheckout(t)
	if out, err := c.try("unshare", "--map-root-user", "--root=/", "true"); err != nil {
		t.Skipf("this test needs user namespaces: %v: %s", err, out)
	}
	c.write("internal/driver/bridge/bridge.go", "package bridge\n")
	for _, main := range []string{"cmd/provider/config/main.go", "cmd/xpazure/main.go"} {
		c.write(main, `package main
import ("fmt"; "time"; _ "`+module+`/internal/driver/bridge")
func main() { fmt.Println(time.LoadLocation("America/Los_Angeles")) }
`)
	}
	c.fetchLoader()
	want := func(text string) {
		t.Helper()
		c.run("make", "build", "MEMBERS=config", "CLI=xpazure")
		c.mustRelease("package --registry=registry.example.com/team --version=v1.2.3 --member=config --cli=xpazure --platform=linux/%s", runtime.GOARCH)
		wantText(t, runImage(c, "dist/provider-family-azure_v1.2.3_linux_"+runtime.GOARCH+".xpkg"), text)
		wantText(t, runImage(c, "dist/xpazure_v1.2.3_linux_"+runtime.GOARCH+".image.tar"), text)
	}
	want("unknown time zone")
	c.copy("internal/driver/bridge/timezones.go", "internal/driver/bridge/timezones.go")
	want("America/Los_Angeles <nil>")
}
