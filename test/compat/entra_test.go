package compat

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// The tables have no configuration kinds. These are the fields of the reference's.
func TestEntrasConfigurationsHaveTheReferencesFields(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"azuread.upbound.io_providerconfigs", "azuread.m.upbound.io_providerconfigs", "azuread.m.upbound.io_clusterproviderconfigs"} {
		text, err := os.ReadFile(filepath.Join(repository, family.CRDDir, name+".yaml"))
		if err != nil {
			t.Fatal(err)
		}
		var definition extv1.CustomResourceDefinition
		if err := yaml.Unmarshal(text, &definition); err != nil {
			t.Fatal(err)
		}
		spec := definition.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]
		for field := range strings.FieldsSeq("credentials clientID tenantID environment msiEndpoint oidcTokenFilePath reconciliationPolicy") {
			if _, ok := spec.Properties[field]; !ok {
				t.Errorf("%s lacks spec.%s", name, field)
			}
		}
		if required := strings.Join(spec.Required, " "); required != "credentials" {
			t.Errorf("%s requires %s, want only credentials", name, required)
		}
	}
}
