package standalone

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	packaged "github.com/providerazure/provider-azure/package"
)

// configFields are those of a configuration's spec that mean something for any cloud.
var configFields = []string{"credentials", "adoption", "deletionProtection", "reconciliationPolicy"}

// writeCRDs writes those of the configurations, and those of the kinds in both scopes, as YAML.
func writeCRDs(w io.Writer, m kind.Member, kinds []*kind.Kind) error {
	crds, err := configCRDs(m.Domain())
	if err != nil {
		return err
	}
	for _, k := range kinds {
		crds = append(crds, crd.For(k, false), crd.For(k, true))
	}
	wording := strings.NewReplacer(family.Package(m.Name), m.Package(), "Microsoft Entra", "the cloud", "Azure", "the cloud")
	for _, c := range crds {
		if conversion := c.Spec.Conversion; conversion != nil {
			conversion.Webhook.ClientConfig.Service.Name = m.Package()
		}
		object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(c)
		if err != nil {
			return err
		}
		delete(object, "status")
		reword(object, wording)
		text, err := yaml.Marshal(object)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "---\n%s", text); err != nil {
			return err
		}
	}
	return nil
}

// reword changes the descriptions at any depth.
func reword(object values.Block, wording *strings.Replacer) {
	for key, v := range object {
		if text, ok := v.(string); ok && key == "description" {
			object[key] = wording.Replace(text)
		}
		for _, inner := range values.Blocks(v) {
			reword(inner, wording)
		}
	}
}

// configCRDs returns Entra's under another domain, as the controller reads them into the same Go types.
func configCRDs(domain string) (crds []*extv1.CustomResourceDefinition, _ error) {
	files, err := fs.Glob(packaged.ConfigCRDs, path.Join("crds", family.Entra+".*"))
	if err != nil {
		return nil, err
	}
	category, _, _ := strings.Cut(domain, ".")
	for _, file := range files {
		text, err := packaged.ConfigCRDs.ReadFile(file)
		if err != nil {
			return nil, err
		}
		c := &extv1.CustomResourceDefinition{}
		if err := yaml.Unmarshal(text, c); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", file, err)
		}
		_, _, namespaced := family.Split(c.Spec.Group)
		c.Spec.Group, c.Spec.Names.Categories = family.InScope(domain, namespaced), []string{"crossplane", "provider", category}
		c.Name, c.Annotations = c.Spec.Names.Plural+"."+c.Spec.Group, nil
		for _, version := range c.Spec.Versions {
			if properties := version.Schema.OpenAPIV3Schema.Properties; c.Spec.Names.Kind != providerconfig.KindUsage {
				properties["spec"] = forAnyCloud(properties["spec"])
			}
		}
		crds = append(crds, c)
	}
	return crds, nil
}

// forAnyCloud leaves out of a configuration's spec what only Entra has.
func forAnyCloud(spec extv1.JSONSchemaProps) extv1.JSONSchemaProps {
	spec.Description = "Says who the provider is in the cloud."
	maps.DeleteFunc(spec.Properties, func(name string, _ extv1.JSONSchemaProps) bool { return !slices.Contains(configFields, name) })
	credentials := spec.Properties["credentials"].Properties
	source := credentials["source"]
	source.Enum = []extv1.JSON{{Raw: []byte(values.Format(providerconfig.SourceSecret))}, {Raw: []byte(values.Format(providerconfig.SourceFilesystem))}}
	credentials["source"] = source
	delete(credentials, "env")
	return spec
}
