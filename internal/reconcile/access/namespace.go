// Package access says what a configuration lets an object do: whether its namespace may use
// it, and where in Azure it may reach. It makes no request.
package access

import (
	"path"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
)

// VetNamespace fails unless an object may use a configuration. It does not tell who else may.
func VetNamespace(o managed.Object, allowed providerconfig.Namespaces) error {
	admits := func(pattern string) bool {
		matched, _ := path.Match(pattern, o.GetNamespace()) // A malformed one, which the CRD refuses, admits nobody.
		return matched
	}
	if allowed == nil || !o.Namespaced() || slices.ContainsFunc(allowed, admits) {
		return nil
	}
	return refusal(o, "the namespace %q is not in spec.allowedNamespaces of %s", o.GetNamespace(), o.Config().Either())
}

// refusal adds to a cause what becomes of the object, and what its user can do.
func refusal(o managed.Object, cause string, args ...any) error {
	f := failure.New(failure.NotAllowed, cause, args...)
	switch f.Message += ". Ask that configuration's owner, or name another in spec.providerConfigRef"; {
	case meta.WasDeleted(o):
		f.Message += ". To let the object go and leave its resource in Azure, set the annotation " + managed.OnDelete + " to " + string(providerconfig.OnDeleteKeep)
	case len(o.AtProvider()) > 0:
		f.Message += ". Until then the resource stays as it is, and is not managed"
	}
	return f
}
