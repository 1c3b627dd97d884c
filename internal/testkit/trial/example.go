package trial

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

const groupResource = "azurerm_resource_group"

// An identity is what a run puts in place of an example's names and placeholders.
type identity struct{ run, subscription, tenant, principal string }

// An example is one file, as the run applies it.
type example struct {
	file    string
	objects []manifest.Object
	// groups are the names of its resource groups.
	groups []string
	// renamed has each name as written, and its fresh one.
	renamed [][2]string
}

// load reads each file, and returns all refusals at once.
func (who identity) load(files []string) (examples []example, err error) {
	for i, file := range files {
		if filepath.Ext(file) != ".yaml" {
			err = errors.Join(err, fmt.Errorf("%s: it is not a .yaml file", file))
			continue
		}
		objects, readErr := manifest.Read(nil, file)
		if readErr != nil {
			err = errors.Join(err, readErr)
			continue
		}
		e := who.localize(file, objects, strconv.Itoa(i))
		examples, err = append(examples, e), errors.Join(err, who.vet(e))
	}
	return examples, err
}

var declarations = sync.OnceValue(func() map[string]declare.Declaration {
	all := map[string]declare.Declaration{}
	for _, d := range catalog.Declarations() {
		all[d.Resource] = d
	}
	return all
})

// declarationOf reports false for an object that is no managed resource of the family.
func declarationOf(o manifest.Object) (declare.Declaration, bool) {
	entry, _, shipped := catalog.Find(o.GroupVersionKind().GroupKind())
	return declarations()[entry.Resource], shipped
}

// azureName is the name that an object gives its resource.
func azureName(o manifest.Object, d declare.Declaration) string {
	if d.Identity.Naming != declare.ByName {
		return values.String(o.Object, "spec.forProvider."+declare.NameArgument)
	}
	if external := meta.GetExternalName(o); external != "" {
		return external
	}
	return o.GetName()
}

// updateOf returns the edit that the life will make, or nil. The life reports one that is malformed.
func updateOf(o manifest.Object) (patch values.Block) {
	if yaml.Unmarshal([]byte(o.GetAnnotations()[managed.LifecycleUpdate]), &patch) != nil {
		return nil
	}
	return patch
}
