package controller

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/discovery"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// directoryLife is how long a directory trusts what it has found. What it has not, it
// asks for again after discoveryPeriod.
const directoryLife = time.Minute

// A directory finds the kinds of other members in the cluster. A provider is built with
// only those that its references name by default. It is safe for concurrent use.
type directory struct {
	served discovery.ServerResourcesInterface

	mu    sync.Mutex
	asked time.Time
	// newest has the version of each kind that is stored.
	newest map[schema.GroupKind]string
}

// named implements references.Finder.
func (d *directory) named(name string, namespaced bool) ([]schema.GroupVersionKind, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	found, age := d.known(name, namespaced), time.Since(d.asked)
	if age < discoveryPeriod || (found != nil && age < directoryLife) {
		return found, nil
	}
	if err := d.ask(); err != nil {
		return nil, fmt.Errorf("cannot list the cluster's kinds: %w", err)
	}
	return d.known(name, namespaced), nil
}

func (d *directory) known(name string, namespaced bool) (found []schema.GroupVersionKind) {
	for gk, v := range d.newest {
		if _, scope, _ := family.ParseGroup(gk.Group); gk.Kind == name && scope == namespaced {
			found = append(found, gk.WithVersion(v))
		}
	}
	slices.SortFunc(found, func(a, b schema.GroupVersionKind) int { return strings.Compare(a.Group, b.Group) })
	return found
}

func (d *directory) ask() error {
	_, lists, err := d.served.ServerGroupsAndResources()
	if failed, partial := discovery.GroupDiscoveryFailedErrorGroups(err); partial {
		err = nil
		for gv, cause := range failed {
			// A broken API of someone else's is no concern of ours.
			if _, _, ours := family.ParseGroup(gv.Group); ours {
				err = errors.Join(err, cause)
			}
		}
	}
	if err != nil {
		return err
	}
	d.asked, d.newest = time.Now(), map[schema.GroupKind]string{}
	for _, list := range lists {
		for _, resource := range list.APIResources {
			gvk := schema.FromAPIVersionAndKind(list.GroupVersion, resource.Kind)
			if _, _, ours := family.ParseGroup(gvk.Group); ours && version.CompareKubeAwareVersionStrings(gvk.Version, d.newest[gvk.GroupKind()]) > 0 {
				d.newest[gvk.GroupKind()] = gvk.Version
			}
		}
	}
	return nil
}

// stored returns the version of a kind that is read without a conversion. If that can't
// be told, the given one does too.
func (d *directory) stored(gvk schema.GroupVersionKind) schema.GroupVersionKind {
	_, namespaced, _ := family.ParseGroup(gvk.Group)
	found, _ := d.named(gvk.Kind, namespaced)
	if i := slices.IndexFunc(found, func(f schema.GroupVersionKind) bool { return f.Group == gvk.Group }); i >= 0 {
		return found[i]
	}
	return gvk
}
