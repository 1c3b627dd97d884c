package generator

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/generator/jsonschema"
	"github.com/providerazure/provider-azure/internal/generator/meaning"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// MinExplained is the percentage of the fields with values that must get a meaning.
const MinExplained = 95

// An Explanation is what a release has beyond the repository's files: the CRDs and JSON
// schemas with azurerm's prose, and the notices that go with that.
type Explanation struct {
	// Files are by path below crds/, schemas/ and notices/.
	Files map[string][]byte
	Tally meaning.Tally
	// Kinds are the shipped ones, by resource.
	Kinds map[string]*kind.Kind

	mu       sync.Mutex
	versions []schema.GroupVersionKind
}

// Explain joins each field's meaning into the CRDs. It takes those of the configuration
// kinds from the repository, and fails if too few fields get a meaning.
func Explain(in Input, azurerm Module, repository fs.FS) (*Explanation, error) {
	notices, err := azurerm.notices()
	if err != nil {
		return nil, err
	}
	e := &Explanation{Files: notices}
	_, err = through(in,
		stage{"explain the kinds", e.addKinds},
		stage{"explain the configuration kinds", func(*run) error { return e.addConfigurations(repository) }},
		stage{"write the index of the schemas", func(*run) error { return e.addSchema(jsonschema.IndexFile, jsonschema.Index(e.versions)) }},
	)
	if err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Explanation) addKinds(r *run) error {
	e.Kinds = maps.Clone(r.kinds)
	docs := meaning.Docs{Pages: r.Docs, Kinds: r.kinds}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, k := range r.kinds {
		group.Go(func() error {
			if k.Member == family.Entra {
				return e.addKind(k, docs.FromProse(k, r.Entra.Prose(k.Resource)))
			}
			meanings, err := docs.Of(k)
			if err != nil {
				return err
			}
			e.mu.Lock()
			e.Tally.Add(k.Fields, meanings)
			e.mu.Unlock()
			return e.addKind(k, meanings)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if e.Tally.Values.Percent() < MinExplained {
		return fmt.Errorf("only %v fields have a meaning, and %d%% must; teach internal/generator/meaning how azurerm's pages list the others", e.Tally.Values, MinExplained)
	}
	return nil
}

func (e *Explanation) addKind(k *kind.Kind, meanings crd.Meanings) error {
	for _, namespaced := range scopes {
		definition := crd.Explained(k, namespaced, meanings)
		text, err := crdText(definition)
		if err != nil {
			return err
		}
		if err := e.addCRD(definition, text, k); err != nil {
			return err
		}
	}
	return nil
}

func (e *Explanation) addConfigurations(repository fs.FS) error {
	for _, name := range configurationCRDs {
		text, err := fs.ReadFile(repository, path.Join(family.CRDDir, name))
		if err != nil {
			return fmt.Errorf("%w; run make generate", err)
		}
		var definition extv1.CustomResourceDefinition
		if err := yaml.Unmarshal(text, &definition); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := e.addCRD(&definition, text, nil); err != nil {
			return err
		}
	}
	return nil
}

// addCRD adds a CRD's file, and the schema of each of its versions.
func (e *Explanation) addCRD(definition *extv1.CustomResourceDefinition, text []byte, k *kind.Kind) error {
	schemas := jsonschema.For(definition, k)
	for gvk, s := range schemas {
		if err := e.addSchema(jsonschema.FileName(gvk), s); err != nil {
			return err
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.Files[path.Join("crds", crd.FileName(definition.Spec.Group, definition.Spec.Names.Plural))] = text
	for gvk := range schemas {
		e.versions = append(e.versions, gvk)
	}
	return nil
}

func (e *Explanation) addSchema(name string, s *jsonschema.Schema) error {
	text, err := json.Marshal(s)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.Files[path.Join("schemas", name)] = append(text, '\n')
	return nil
}
