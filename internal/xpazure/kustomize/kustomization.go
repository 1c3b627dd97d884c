package kustomize

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

const pipeInstead = "pipe the output of kustomize build to -f -"

var (
	// remotePath matches what Kustomize would download or clone.
	remotePath = regexp.MustCompile(`(?i)^(git::)?((ssh|https?|file)://|[a-z][a-z0-9-]*@|github\.com[/:])`)
	// credentials matches the parts of a URL that may hold a token.
	credentials = regexp.MustCompile(`[^/]*@|\?.*`)

	errHelm = errors.New("helmCharts needs Helm, and xpazure runs no program: " + pipeInstead)
)

func remote(url string) error {
	return fmt.Errorf("%s is remote, and xpazure fetches nothing: copy it with kustomize localize, or %s", credentials.ReplaceAllString(url, ""), pipeInstead)
}

// kustomization vets a kustomization, and returns it as Kustomize is to read it.
func (f *files) kustomization(path string, text []byte) ([]byte, error) {
	var k types.Kustomization
	if err := k.Unmarshal(text); err != nil {
		return nil, f.refuse(cmp.Or[error](f.brokenYAML(path), &manifest.Error{File: f.shown(path), Err: err}))
	}
	k.FixKustomization()
	if err := f.vet(path, k); err != nil {
		return nil, f.refuse(err)
	}
	for _, resource := range k.Resources {
		f.resources = append(f.resources, filepath.Join(filepath.Dir(path), resource))
	}
	if filepath.Dir(path) != f.root {
		return text, nil
	}
	if f.keepOrigins = slices.Contains(k.BuildMetadata, types.OriginAnnotations); !f.keepOrigins {
		k.BuildMetadata = append(k.BuildMetadata, types.OriginAnnotations)
	}
	k.SortOptions = nil // The order of the files tells which line an object came from.
	return yaml.Marshal(k)
}

func (f *files) vet(path string, k types.Kustomization) error {
	if err := k.CheckEmpty(); err != nil {
		return &manifest.Error{File: f.shown(path), Err: err}
	}
	if len(k.HelmCharts) > 0 {
		return &manifest.Error{File: f.shown(path), Err: errHelm}
	}
	inline := slices.Concat(k.Generators, k.Transformers, k.Validators)
	for _, entry := range slices.Concat(k.Resources, k.Components, inline) {
		if remotePath.MatchString(entry) {
			return &manifest.Error{File: f.shown(path), Err: remote(entry)}
		}
	}
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // Users' files still have it.
		inline = append(inline, patch.Patch)
	}
	for _, patch := range k.PatchesStrategicMerge { //nolint:staticcheck // Users' files still have it.
		inline = append(inline, string(patch))
	}
	return f.weigh(path, inline)
}

// weigh counts texts within a file that Kustomize will read as YAML.
func (f *files) weigh(path string, texts []string) error {
	for _, text := range texts {
		objects, err := f.reader.Parse(f.shown(path), strings.NewReader(text))
		if limit, over := errors.AsType[*manifest.LimitError](err); over {
			return &manifest.Error{File: f.shown(path), Err: fmt.Errorf("in an inline patch or plugin: %w", limit)}
		}
		if err := f.weighPlugins(path, objects); err != nil {
			return err
		}
	}
	return nil
}

// weighPlugins counts the inline patches of built-in plugins.
func (f *files) weighPlugins(path string, objects []manifest.Object) error {
	var inline []string
	for _, o := range objects {
		if o.GetAPIVersion() != konfig.BuiltinPluginApiVersion {
			continue
		}
		for _, value := range o.Object {
			items, _ := value.([]any)
			for _, item := range append(slices.Clip(items), value) {
				if text, ok := item.(string); ok {
					inline = append(inline, text)
				}
			}
		}
	}
	return f.weigh(path, inline)
}

// makeUp returns the kustomization that Flux gives a folder with none: every
// YAML file below it, and each folder that has a kustomization as a whole.
func makeUp(dir string) ([]byte, error) {
	found, err := manifest.Find(dir, ".yaml", ".yml")
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, errNoManifests
	}
	var k types.Kustomization
	for _, path := range found {
		if manifest.IsKustomization(path) {
			path = filepath.Dir(path)
		}
		k.Resources = append(k.Resources, "."+strings.TrimPrefix(path, dir))
	}
	return json.Marshal(k)
}
