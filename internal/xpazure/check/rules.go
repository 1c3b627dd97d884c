package check

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// ruleFaults names the entries of a configuration's spec.ignoreChanges that no kind has. A
// provider can't tell those from the fields of other services.
func ruleFaults(set kinds.Set, config *unstructured.Unstructured) (faults []admission.Fault, _ error) {
	entries, _, _ := unstructured.NestedStringSlice(config.Object, "spec", "ignoreChanges") // Admission reports another type.
	_, domain, _ := family.Split(config.GroupVersionKind().Group)
	for i, entry := range entries {
		for _, path := range diff.Entries(entry) {
			switch known, err := someKindHas(set, domain, path); {
			case err != nil:
				return nil, err
			case !known:
				faults = append(faults, admission.Fault{Path: fmt.Sprintf("spec.ignoreChanges[%d]", i), Message: fmt.Sprintf("no kind has the field %q under spec.forProvider", path)})
			}
		}
	}
	return faults, nil
}

// someKindHas looks among the kinds that may use a configuration under a domain.
func someKindHas(set kinds.Set, domain, path string) (bool, error) {
	for _, entry := range catalog.Entries() {
		if domain == family.EntraDomain && entry.Member != family.Entra {
			continue
		}
		k, err := set.Find(entry.GVK(false).GroupKind())
		if err != nil || len(diff.SharedElsewhere(k, []string{path})) > 0 {
			return err == nil, err
		}
	}
	return false, nil
}
