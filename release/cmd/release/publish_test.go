package main

import (
	"fmt"
	"io"
	"log"
	"maps"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

func TestPushAndSign(t *testing.T) {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	team := server.Listener.Addr().String() + "/team"
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	c := builtCheckout(t)
	c.run("make", "build", "MEMBERS=", "CLI=xpazure", "PLATFORMS=linux/amd64 linux/arm64")
	c.mustRelease("package --registry=%s --cli=xpazure --schemas %s", team, selected)
	cosign := c.recorder("cosign", "")

	_, err := c.release("sign --version=v1.2.3")
	wantText(t, err, "which `make push` writes")
	_, err = c.release("push --registry=%s-other --version=v1.2.3 --cli=xpazure", team)
	wantText(t, err, "make package REGISTRY="+team+"-other")
	c.mustRelease("push --registry=%s --cli=xpazure %s", team, selected)
	c.mustRelease("sign --version=v1.2.3")

	var want strings.Builder
	var tag name.Tag
	for _, image := range []string{
		"provider-family-azure:v1.2.3", "takeover-provider-family-azure:v2.101002.3", "provider-azure-storage:v1.2.3", "takeover-provider-azure-storage:v2.101002.3", "xpazure:v1.2.3",
	} {
		tag, err = name.NewTag(team + "/" + image)
		must(t, err)
		published, err := remote.Head(tag)
		must(t, err)
		fmt.Fprintf(&want, "sign --new-bundle-format=false --use-signing-config=false --yes %s@%s\n", tag.Repository, published.Digest)
	}
	fmt.Fprintf(&want, "sign-blob --bundle=%s.sigstore.json --yes %[1]s\n", c.path("dist/checksums_v1.2.3.txt"))
	if got := cosign(); got != want.String() {
		t.Errorf("want cosign to run as:\n%s\ngot:\n%s", &want, got)
	}
	wantText(t, c.read("dist/checksums_v1.2.3.txt"), "digests_v1.2.3.txt", "schemas_v1.2.3.tar.gz", "admission_v1.2.3.tar.gz", "kustomize_v1.2.3.tar.gz", "sboms_v1.2.3.tar.gz", "xpazure_v1.2.3_linux_arm64.tar.gz")
	wantText(t, c.run("tar", "-tzf", "dist/sboms_v1.2.3.tar.gz"), "provider-azure-storage_v1.2.3_linux_arm64.cdx.json", "xpazure_v1.2.3_linux_amd64.cdx.json")

	for _, architecture := range []string{"amd64", "arm64"} {
		image, err := remote.Image(tag, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: architecture}))
		must(t, err)
		file, err := image.ConfigFile()
		must(t, err)
		files := filesOf(t, image)
		wantText(t, fmt.Sprint(file.Config.User, file.Config.Env), "2000:2000", "PATH=/usr/local/bin", "HOME=/tmp")
		wantText(t, files[file.Config.Entrypoint[0]], "GOARCH="+architecture)
		wantText(t, files["/etc/ssl/certs/ca-certificates.crt"]+files["/notices/NOTICE"], "BEGIN CERTIFICATE", notice)
		wantTakeoverPackage(t, team, architecture)
	}

	c.recorder("cosign", "exit 1")
	_, err = c.release("sign --version=v1.2.3")
	wantText(t, err, "cannot sign "+team+"/provider-family-azure@sha256:")
}

// wantTakeoverPackage fails unless storage's takeover package is the ordinary one without its dependency.
func wantTakeoverPackage(t *testing.T, team, architecture string) {
	t.Helper()
	pull := func(image string) map[string]string {
		tag, err := name.NewTag(team + "/" + image)
		must(t, err)
		pulled, err := remote.Image(tag, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: architecture}))
		must(t, err)
		return filesOf(t, pulled)
	}
	want, got := pull("provider-azure-storage:v1.2.3"), pull("takeover-provider-azure-storage:v2.101002.3")
	dependency := regexp.MustCompile(`(?m)^  dependsOn:\n(    .*\n)+`)
	wantText(t, dependency.FindString(want["/package.yaml"]), team+"/provider-family-azure")
	if want["/package.yaml"] = dependency.ReplaceAllString(want["/package.yaml"], ""); !maps.Equal(got, want) {
		t.Errorf("the takeover package differs in more than its dependency. Its package.yaml is:\n%s", got["/package.yaml"])
	}
}

func TestAnnounce(t *testing.T) {
	for version, marks := range map[string]string{"v1.2.3": "--prerelease=false", "v1.2.3-rc.1": "--prerelease --latest=false"} {
		c := newCheckout(t)
		expand := strings.NewReplacer("*", version).Replace
		assets := expand("dist/xpazure_*_linux_amd64.tar.gz dist/schemas_*.tar.gz dist/admission_*.tar.gz dist/kustomize_*.tar.gz dist/sboms_*.tar.gz dist/digests_*.txt dist/checksums_*.txt dist/checksums_*.txt.sigstore.json")
		c.write(expand("dist/provider-family-azure_*_linux_amd64.xpkg"), "in the registry")
		gh := c.recorder("gh", `test "$2" != view`)
		for file := range strings.FieldsSeq(assets) {
			_, err := c.release("announce --version=%s", version)
			wantText(t, err, "make package")
			c.write(file, "")
		}

		c.mustRelease("announce --version=%s", version)
		if got, want := gh(), expand("release view *\nrelease create * --verify-tag --generate-notes "+marks+" "+assets+"\n"); got != want {
			t.Errorf("for a new release, want:\n%s\ngot:\n%s", want, got)
		}
		gh = c.recorder("gh", "")
		c.mustRelease("announce --version=%s", version)
		if got, want := gh(), expand("release view *\nrelease upload * --clobber "+assets+"\nrelease edit * "+marks+" --draft=false\n"); got != want {
			t.Errorf("for one that exists, want:\n%s\ngot:\n%s", want, got)
		}
		c.recorder("gh", "echo Bad credentials >&2; exit 1")
		_, err := c.release("announce --version=%s", version)
		wantText(t, err, "cannot create the release "+version, "Bad credentials")
	}
}

func TestTag(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", "/dev/null")
	c, origin := newCheckout(t), t.TempDir()
	c.run("git", "init", "--bare", origin)
	c.run("git", "remote", "add", "origin", origin)
	tag := func(names ...string) {
		for _, name := range names {
			c.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "tag", "--message=test", name)
		}
	}
	tag("v0.1.0")
	c.write("apis/go.mod", "module "+module+"/apis\n")
	c.commit()
	tag("v1.0.0-rc.1", "v1.0.0", "apis/v1.0.0", "v1.1.0", "v2.0.0")
	c.write("apis/go.mod", "module "+module+"/apis/v2\n")
	c.commit()
	tag("apis/v1.1.0", "v1.2.0", "v2.1.0")
	c.run("git", "push", "--tags", "origin")

	before := c.run("git", "ls-remote", "origin")
	c.mustRelease("check-tag --version=v2.1.0")
	for version, want := range map[string]string{
		"1.0.0":  "not of the form v1.2.3",
		"v0.1.0": "cannot read apis/go.mod",
		"v1.1.0": "apis/v1.1.0 is already on commit",
		"v1.2.0": "Go needs the path " + module + "/apis,",
		"v2.0.0": "Go needs the path " + module + "/apis/v2,",
		"v3.0.0": "cannot find the tag v3.0.0",
	} {
		for _, command := range []string{"check-tag", "tag"} {
			_, err := c.release("%s --version=%s", command, version)
			wantText(t, err, want)
		}
	}
	if after := c.run("git", "ls-remote", "origin"); after != before {
		t.Errorf("a check or a refusal changed the tags from:\n%s\nto:\n%s", before, after)
	}

	for _, version := range []string{"v1.0.0-rc.1", "v1.0.0-rc.1", "v1.0.0", "v2.1.0"} {
		c.mustRelease("tag --version=%s", version)
		wantText(t, c.run("git", "--git-dir="+origin, "rev-parse", "apis/"+version+"^{commit}"), c.run("git", "rev-parse", version+"^{commit}"))
	}
}
