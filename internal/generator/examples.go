package generator

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/internal/generator/example"
	"github.com/providerazure/provider-azure/internal/generator/lives"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

const examplesDir = lives.Examples

func examplePath(k *kind.Kind) string { return path.Join(examplesDir, lives.Name(k.Entry)) }

// writeExamples also proves each ID template: the importer must accept the example's ID.
func (r *run) writeExamples() error {
	var mistakes []error
	for _, d := range slices.Concat(r.Family.Resources, r.Family.Entra.Resources) {
		k, from := r.kinds[d.Resource], example.Family{Kinds: r.kinds, Azurerm: r.azurerm, Driver: r.Driver}
		if k.Member == family.Entra {
			from.Azurerm, from.Driver = nil, r.Entra.Driver
		}
		objects, err := from.For(k)
		if err != nil {
			mistakes = append(mistakes, kind.Mistake(d, "%v", err))
		}
		documents := make([][]byte, len(objects))
		for i, o := range objects {
			if documents[i], err = yaml.Marshal(o); err != nil {
				return fmt.Errorf("%s: %w", examplePath(k), err)
			}
		}
		r.files[examplePath(k)] = append([]byte("# "+notice+"\n"), bytes.Join(documents, []byte("---\n"))...)
	}
	return errors.Join(mistakes...)
}
