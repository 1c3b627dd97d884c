package packages

import (
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/providerazure/provider-azure/internal/model/family"
)

var (
	registryForm = regexp.MustCompile(`^[\w.:-]+/[a-z0-9][a-z0-9._/-]*$`)
	versionForm  = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[\w.-]+)?$`)
)

// CheckRegistry fails unless a registry, with no slash at its end, could hold the packages.
func CheckRegistry(registry string) error {
	if !registryForm.MatchString(registry) {
		return fmt.Errorf("the registry %q is not a host and a lower-case organisation, such as registry.example.com/team", registry)
	}
	return nil
}

// Install returns the Providers and the activation policy that meet the needs.
func (n Needs) Install(registry, version string) ([]*unstructured.Unstructured, error) {
	registry = strings.TrimRight(registry, "/")
	if err := CheckRegistry(registry); err != nil {
		return nil, err
	}
	_, organisation, _ := strings.Cut(registry, "/")
	if !versionForm.MatchString(version) {
		return nil, fmt.Errorf("the version %q is not of the form v1.2.3", version)
	}
	var objects []*unstructured.Unstructured
	var activate []any
	for _, p := range n.Packages {
		name := p.Name
		if name == family.Package(family.Root) {
			name = DependencyName(organisation + "/" + name)
		} else {
			for _, crd := range p.Kinds {
				activate = append(activate, crd)
			}
		}
		objects = append(objects, object("pkg.crossplane.io/v1", "Provider", name, "package", registry+"/"+p.Name+":"+version))
	}
	// The family package's kinds are always active, and a policy can't be empty.
	if activate != nil {
		objects = append(objects, object("apiextensions.crossplane.io/v1alpha1", "ManagedResourceActivationPolicy", "azure", "activate", activate))
	}
	return objects, nil
}

// DependencyName is what Crossplane calls the Provider of a repository that it
// installs itself. Under any other name, an upgrade installs a second one.
func DependencyName(repository string) string {
	repository = repository[:min(len(repository), validation.DNS1123LabelMaxLength)]
	return strings.Trim(strings.NewReplacer(".", "-", "/", "-", "_", "").Replace(repository), "-")
}

func object(apiVersion, kind, name, field string, value any) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": apiVersion, "kind": kind, "metadata": map[string]any{"name": name}, "spec": map[string]any{field: value},
	}}
}
