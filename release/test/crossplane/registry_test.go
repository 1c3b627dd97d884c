//go:build linux

package crossplane_test

import (
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/dist"
	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

var (
	platform = v1.Platform{OS: "linux", Architecture: runtime.GOARCH}
	// runtimes holds each binary's runtime, so that it is compressed once for all versions and tests.
	runtimes sync.Map // A path to func() (xpkg.Runtime, error).
)

func startRegistry(t *testing.T) string {
	t.Helper()
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func (c *controlPlane) release(organisation, version string) xpkg.Release {
	return xpkg.Release{Registry: c.registry + "/" + organisation, Version: version}
}

// publish pushes members' packages, made of the binaries in bin/.
func publish(t *testing.T, release xpkg.Release, members ...string) {
	t.Helper()
	for _, member := range members {
		publishWith(t, release, member, "")
	}
}

// publishWith pushes a member's package with further objects in it.
func publishWith(t *testing.T, release xpkg.Release, name, extra string) {
	t.Helper()
	m := member(t, name)
	stream, err := release.Stream(repository, m)
	must(t, err)
	push(t, release, m.Package, filepath.Join(repository, "bin", m.Package), append(stream, extra...))
}

func push(t *testing.T, release xpkg.Release, pkg, binary string, stream []byte) {
	t.Helper()
	compress, _ := runtimes.LoadOrStore(binary, sync.OnceValues(func() (xpkg.Runtime, error) {
		program, err := readProgram(pkg, binary)
		if err != nil {
			return xpkg.Runtime{}, err
		}
		return xpkg.NewRuntime(program)
	}))
	compressed, err := compress.(func() (xpkg.Runtime, error))()
	must(t, err)
	image, err := xpkg.Image(platform, compressed, stream)
	must(t, err)
	tag, err := release.Tag(pkg)
	must(t, err)
	_, err = xpkg.Push(t.Context(), tag, image)
	must(t, err)
}

func readProgram(pkg, binary string) (program xpkg.Program, err error) {
	if program.Binary, err = os.ReadFile(binary); err != nil || pkg != family.Package(family.Entra) {
		return program, err
	}
	if program.Plugin, err = xpkg.ReadPlugin(filepath.Dir(binary), platform); err != nil {
		return program, err
	}
	program.Loader, err = xpkg.ReadLoader(filepath.Dir(binary), platform)
	return program, err
}

// skipWithoutEntra skips a test on a platform for which azuread's plugin is not pinned.
func skipWithoutEntra(t *testing.T) {
	t.Helper()
	if reason := dist.Lacks(member(t, family.Entra), platform); reason != nil {
		t.Skip("there is no provider-azuread here:", reason)
	}
}

func member(t *testing.T, name string) family.Member {
	t.Helper()
	members, err := family.Load(repository)
	must(t, err)
	i := slices.IndexFunc(members, func(m family.Member) bool { return m.Name == name })
	if i < 0 {
		t.Fatalf("the family has no member %s", name)
	}
	return members[i]
}
