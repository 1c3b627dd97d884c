package main

import (
	"archive/tar"
	"crypto/sha256"
	"crypto/x509"
	"debug/elf"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	cdx "github.com/CycloneDX/cyclonedx-go"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

const selected = "--version=v1.2.3 --member=storage,config --platform=linux/arm64,linux/amd64"

func builtCheckout(t *testing.T) checkout {
	t.Helper()
	c := newCheckout(t)
	c.run("make", "build", "VERSION=v1.2.3", "SERVICES=storage", "PLATFORMS=linux/amd64 linux/arm64")
	c.fetchLoader()
	return c
}

func filesOf(t *testing.T, image v1.Image) map[string]string {
	t.Helper()
	files := map[string]string{}
	for entries := tar.NewReader(mutate.Extract(image)); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		must(t, err)
		content, err := io.ReadAll(entries)
		must(t, err)
		files["/"+header.Name] = string(content)
	}
}

func TestMakeBuild(t *testing.T) {
	c := newCheckout(t)
	c.run("make", "build", "SERVICES=storage", "VERSION=v1.2.3")
	if got := strings.Fields(c.run("ls", "bin")); !slices.Equal(got, []string{"provider-azure-storage", "provider-family-azure"}) {
		t.Errorf("SERVICES=storage built %q", got)
	}
	wantText(t, c.run(c.path("bin/provider-azure-storage")), "storage v1.2.3")
	c.run("make", "build")
	wantText(t, c.run("ls", "bin"), "provider-azure-network", "xpazure")

	for args, want := range map[string]string{
		"build SERVICES=storge":       "the valid ones are: config network storage",
		"package PLATFORMS=linux/arm": "the valid ones are: linux/amd64 linux/arm64",
		"publish VERSION=v1.2.3":      "needs both REGISTRY and VERSION",
	} {
		out, err := c.try("make", strings.Fields(args)...)
		wantText(t, fmt.Sprint(out, err), want, "exit status 2")
	}
}

func TestPackage(t *testing.T) {
	c := builtCheckout(t)
	c.mustRelease("package --registry=registry.example.com/team/ %s", selected)

	for architecture, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		base := "dist/provider-azure-storage_v1.2.3_linux_" + architecture
		image, err := tarball.ImageFromPath(c.path(base+".xpkg"), nil)
		must(t, err)
		config, err := image.ConfigFile()
		must(t, err)
		files := filesOf(t, image)
		binary := files[config.Config.Entrypoint[0]]
		header, err := elf.NewFile(strings.NewReader(binary))
		must(t, err)
		if header.Machine != machine || config.Architecture != architecture || config.Config.User != "2000:2000" {
			t.Errorf("%s holds a binary for %s, says %s and runs as %q", base, header.Machine, config.Architecture, config.Config.User)
		}
		if !x509.NewCertPool().AppendCertsFromPEM([]byte(files["/etc/ssl/certs/ca-certificates.crt"])) {
			t.Errorf("%s has no CA certificates", base)
		}
		wantText(t, files["/notices/NOTICE"], notice)
		wantText(t, files["/LICENSE"], "Apache License")
		stream := files["/package.yaml"]
		wantText(t, stream, "description: How large.", "\n    meta.crossplane.io/license: Apache-2.0 AND MPL-2.0\n")
		wantText(t, stream, "pkg.crossplane.io/provider-family: provider-family-azure", "- SafeStart", "kind: Account",
			`package: "registry.example.com/team/provider-family-azure"`, `version: ">=v1.2.3"`)
		if n := strings.Count(stream, "kind: CustomResourceDefinition"); n != 1 {
			t.Errorf("%s has %d CRDs, want its own only", base, n)
		}
		var bom cdx.BOM
		must(t, json.Unmarshal([]byte(c.read(base+".cdx.json")), &bom))
		wantText(t, fmt.Sprint(*bom.Metadata.Component.Hashes, *bom.Components), fmt.Sprintf("%x", sha256.Sum256([]byte(binary))), "pkg:golang/stdlib@1.")
	}

	image, err := tarball.ImageFromPath(c.path("dist/provider-family-azure_v1.2.3_linux_amd64.xpkg"), nil)
	must(t, err)
	stream := filesOf(t, image)["/package.yaml"]
	wantText(t, stream, "pkg.crossplane.io/provider-family: provider-family-azure")
	if strings.Contains(stream, "SafeStart") || strings.Contains(stream, "dependsOn") {
		t.Errorf("the family package must always run, and needs nothing:\n%s", stream)
	}
}

func TestReleaseIsReproducible(t *testing.T) {
	var lists []string
	for range 2 {
		c := builtCheckout(t)
		c.write("dist/provider-azure-storage_v1.2.30_linux_amd64.xpkg", "of another version")
		c.run("make", "build", "VERSION=v1.2.3", "MEMBERS=", "CLI=xpazure", "PLATFORMS=linux/amd64 linux/arm64")
		c.write("dist/schemas_v1.2.3-rc.1.tar.gz", "of another version")
		c.mustRelease("package --registry=registry.example.com/team --cli=xpazure --schemas %s", selected)
		c.mustRelease("checksums --version=v1.2.3")
		list := c.read("dist/checksums_v1.2.3.txt")
		for line := range strings.Lines(list) {
			sum, file, _ := strings.Cut(strings.TrimSpace(line), "  ")
			wantText(t, sum, fmt.Sprintf("%x", sha256.Sum256([]byte(c.read("dist/"+file)))))
		}
		lists = append(lists, list)
	}
	if lists[0] != lists[1] || strings.Count(lists[0], "\n") != 18 {
		t.Errorf("want the same four packages, two images, six archives and six SBOMs from two folders, got:\n%s\n%s", lists[0], lists[1])
	}
}

func TestArchiveRunsElsewhere(t *testing.T) {
	c := newCheckout(t)
	c.run("make", "build", "MEMBERS=", "CLI=xpazure")
	c.fetchLoader()
	platform := strings.Join(strings.Fields(c.run("go", "env", "GOHOSTOS", "GOHOSTARCH")), "/")
	c.mustRelease("package --registry=registry.example.com/team --version=v1.2.3 --cli=xpazure --platform=%s", platform)
	elsewhere := t.TempDir()
	c.run("tar", "-C", elsewhere, "-xzf", "dist/xpazure_v1.2.3_"+strings.ReplaceAll(platform, "/", "_")+".tar.gz")
	wantText(t, c.run(filepath.Join(elsewhere, "xpazure")), "xpazure")
	wantText(t, c.run("cat", filepath.Join(elsewhere, "notices/NOTICE"), filepath.Join(elsewhere, "LICENSE")), notice, "Apache License")
}

func TestSchemas(t *testing.T) {
	c := newCheckout(t)
	const file = "dist/schemas_v1.2.3.tar.gz"
	wantText(t, c.mustRelease("package --registry=registry.example.com/team --version=v1.2.3 --schemas"), file)
	want := []string{
		"schemas/", "schemas/storage.azure.upbound.io/", "schemas/storage.azure.upbound.io/account_v1.json",
		"notices/", "notices/NOTICE", "notices/LICENSE.azuread", "notices/NOTICE.azuread", "LICENSE",
	}
	if got := strings.Fields(c.run("tar", "-tzf", file)); !slices.Equal(got, want) {
		t.Errorf("want %q, got %q", want, got)
	}
	// Of all the jobs that share the members, one writes them.
	for members, want := range map[string]bool{"config network": true, "storage": false} {
		if out := c.run("make", "--dry-run", "package", "MEMBERS="+members); strings.Contains(out, "--schemas") != want {
			t.Errorf("MEMBERS=%q: want schemas to be %t in:\n%s", members, want, out)
		}
	}
}

func TestPackageNeedsWhatIsExplained(t *testing.T) {
	c := builtCheckout(t)
	// In the reverse of the order in which they are read.
	for _, file := range []string{"schemas/storage.azure.upbound.io/account_v1.json", "crds/storage.azure.upbound.io_accounts.yaml", "notices/NOTICE"} {
		must(t, os.Remove(c.path(".cache/explained/"+file)))
		_, err := c.release("package --registry=registry.example.com/team --schemas %s", selected)
		dir, _, _ := strings.Cut(file, "/")
		wantText(t, err, ".cache/explained/"+dir, "which `make explain` writes")
	}
}

func TestPackageRefuses(t *testing.T) {
	c := builtCheckout(t)
	c.write("bin/linux_riscv64/provider-family-azure", c.run("sh", "-c", "cat bin/linux_*/provider-family-azure"))
	for flags, want := range map[string]string{
		"--member=storge":                              "the valid ones are: config network storage",
		"--member=network":                             "which `make build` writes",
		"--version=1.2.3":                              "not of the form v1.2.3",
		"--version=v1.2.3+build":                       "not of the form v1.2.3",
		"--registry=team":                              "not a host and a lower-case organisation",
		"--registry=registry.example.com":              "not a host and a lower-case organisation",
		"--registry=registry.example.com/Team":         "not a host and a lower-case organisation",
		"--registry=https://registry.example.com/team": "not a host and a lower-case organisation",
		"--member=config --platform=darwin/arm64":      "on linux only",
		"--member=config --platform=linux/riscv64":     "was not built with GOARCH=riscv64",
	} {
		_, err := c.release("package --registry=registry.example.com/team --version=v1.2.3 %s", flags)
		wantText(t, err, want)
	}
}

// A guardedRegistry demands a login, records the tags it gets, and can refuse a package.
type guardedRegistry struct {
	http.Handler

	mu     sync.Mutex
	refuse string
	tagged []string
}

func (g *guardedRegistry) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if user, password, _ := r.BasicAuth(); user != "ci" || password != "pass" {
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	if pkg, isTag := strings.CutSuffix(r.URL.Path, "/manifests/v1.2.3"); isTag && r.Method == http.MethodPut {
		if filepath.Base(pkg) == g.refuse {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		g.tagged = append(g.tagged, filepath.Base(pkg))
	}
	g.Handler.ServeHTTP(w, r)
}

func TestPush(t *testing.T) {
	store := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	guard := &guardedRegistry{Handler: store, refuse: "provider-azure-storage"}
	server, reader := httptest.NewServer(guard), httptest.NewServer(store)
	defer server.Close()
	defer reader.Close()
	host := server.Listener.Addr().String()

	c := builtCheckout(t)
	c.write("docker/config.json", fmt.Sprintf(`{"auths": {%q: {"username": "ci", "password": "pass"}}}`, host))
	t.Setenv("DOCKER_CONFIG", c.path("docker"))
	c.mustRelease("package --registry=%s/team %s", host, selected)

	_, err := c.release("push --registry=%s/other %s", host, selected)
	wantText(t, err, "was not made for "+host+"/other")
	_, err = c.release("push --registry=%s/team --version=v1.2.3 --member=storage", host)
	wantText(t, err, "provider-family-azure:v1.2.3: publish that first")
	_, err = c.release("push --registry=%s/team %s", host, selected)
	wantText(t, err, "cannot push", "provider-azure-storage")

	guard.refuse = ""
	if once, twice := c.mustRelease("push --registry=%s/team %s", host, selected), c.mustRelease("push --registry=%s/team %s", host, selected); once != twice {
		t.Errorf("pushed %s and then %s", once, twice)
	}
	_, err = c.release("push --registry=%s/team --version=v1.2.3 --member=config --platform=linux/amd64", host)
	wantText(t, err, "already published with other content")
	if !slices.Equal(guard.tagged, []string{"provider-family-azure", "provider-azure-storage"}) {
		t.Errorf("want each tag written once, the family's first, got %q", guard.tagged)
	}

	tag, err := name.NewTag(reader.Listener.Addr().String() + "/team/provider-azure-storage:v1.2.3")
	must(t, err)
	for _, architecture := range []string{"amd64", "arm64"} {
		image, err := remote.Image(tag, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: architecture}))
		must(t, err)
		manifest, err := image.Manifest()
		must(t, err)
		wantText(t, manifest.Layers[1].Annotations, "io.crossplane.xpkg:base")
		wantText(t, filesOf(t, image)["/package.yaml"], host+"/team/provider-family-azure")
	}
}
