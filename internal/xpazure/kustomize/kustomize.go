// Package kustomize builds a Kustomize folder with Kustomize's own library. It
// runs no program, fetches nothing and writes no file.
package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"sync"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// MaxObjects limits one build, whose time grows with the square of its objects.
const MaxObjects = 10_000

// Build returns the objects that a folder builds, each in the place where it
// was written. All that it reads is part of the reader's input. If the folder
// has no kustomization, Build makes one up as Flux does.
func Build(reader *manifest.Reader, dir string) ([]manifest.Object, error) {
	files, err := newFiles(reader, dir)
	if err != nil {
		return nil, fmt.Errorf("cannot build %s: %w", dir, err)
	}
	built, err := run(files)
	// Kustomize takes a file that it could not read for an absent one, or for a folder.
	if files.refusal != nil {
		return nil, files.refusal
	}
	if err != nil {
		return nil, files.explain(err)
	}
	// Kustomize passes over some broken YAML in silence, and loses the objects after it.
	for _, path := range files.resources {
		if fault := files.brokenYAML(path); fault != nil {
			return nil, fault
		}
	}
	return files.place(built.Resources())
}

// building is held during a build: the library keeps its schemas in globals.
var building sync.Mutex

func run(files *files) (built resmap.ResMap, err error) {
	building.Lock()
	defer building.Unlock()
	// The library fetches any path that is a URL with the default transport, and has no option against that.
	defer func(was http.RoundTripper) { http.DefaultTransport = was }(http.DefaultTransport)
	http.DefaultTransport = offline{files}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the library of Kustomize crashed: %v", cause)
		}
	}()
	options := krusty.MakeDefaultOptions()                // These allow only the built-in plugins, and no Helm.
	options.LoadRestrictions = types.LoadRestrictionsNone // files has its own bounds.
	return krusty.MakeKustomizer(options).Run(files, files.root)
}

// offline is a transport that sends nothing.
type offline struct{ files *files }

func (o offline) RoundTrip(request *http.Request) (*http.Response, error) {
	return nil, o.files.refuse(&manifest.Error{File: o.files.entry(), Err: remote(request.URL.String())})
}

// entry returns the path that stands for the whole build.
func (f *files) entry() string { return cmp.Or(manifest.KustomizationIn(f.dir), filepath.Clean(f.dir)) }

var errNoManifests = errors.New("it holds no kustomization, and no .yaml or .yml file")
