package generator

import (
	"path"

	"github.com/providerazure/provider-azure/internal/generator/namereference"
	"github.com/providerazure/provider-azure/internal/model/family"
)

// writeComponents writes a Kustomize Component for each member, and one for all of them.
func (r *run) writeComponents() error {
	const (
		references = "references.yaml"
		header     = "# " + notice + "\n"
		component  = header + "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nconfigurations:\n"
	)
	all := component
	for _, m := range r.members {
		name := family.Package(m.Name)
		r.files[path.Join(family.KustomizeDir, name, references)] = append([]byte(header), namereference.For(m.Name, m.Kinds)...)
		r.files[path.Join(family.KustomizeDir, name, "kustomization.yaml")] = []byte(component + "- " + references + "\n")
		all += "- " + path.Join(name, references) + "\n"
	}
	r.files[path.Join(family.KustomizeDir, "kustomization.yaml")] = []byte(all)
	return nil
}
