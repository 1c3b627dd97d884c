package generator

import (
	"github.com/providerazure/provider-azure/internal/generator/admission"
	"github.com/providerazure/provider-azure/internal/model/family"
)

// writePolicies gives a file to each member that has a rule.
func (r *run) writePolicies() error {
	for _, m := range r.members {
		text, err := admission.For(m.Kinds)
		if err != nil {
			return err
		}
		if len(text) > 0 {
			r.files[family.PolicyFile(m.Name)] = append([]byte("# "+notice+"\n"), text...)
		}
	}
	return nil
}
