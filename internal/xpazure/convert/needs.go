package convert

import (
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/check"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// This file names what is still to do: outside the input, or in documents that are not converted.

const leftToEdit = "it names a cluster-scoped API group, and is left as it is. Edit it if it is meant for the converted objects: " +
	"a patch that no longer applies may have set deletionPolicy to Orphan"

// clusterGroup matches an API group of the cluster scope, by itself or in an apiVersion, but not in an annotation's key.
var clusterGroup = regexp.MustCompile(`\bazure(?:ad)?\.upbound\.io(?:$|[^/\w]|/v\d)`)

// anyGroup matches an apiVersion of either scope.
var anyGroup = regexp.MustCompile(`\bazure(?:ad)?(?:\.m)?\.upbound\.io/v\d`)

func mentionsClusterScope(v any) bool {
	return slices.ContainsFunc(values.Strings(v), clusterGroup.MatchString)
}

// noteMentions warns of another API's object that is about the family's, such as a Composition, a Usage or a role.
func (r *run) noteMentions(o manifest.Object) {
	composes := o.GetKind() == "Composition" || o.GetKind() == "CompositionRevision"
	message := leftToEdit
	switch {
	case composes && r.Namespace == "" && slices.ContainsFunc(values.Strings(o.Object), anyGroup.MatchString):
		message = "it is left as it is, with any former fields, as its patches and templates name them too"
	case r.Namespace == "" || !mentionsClusterScope(o.Object):
		return
	case composes:
		message = "it is left as it is, bases and all. Its patches and templates would have to follow, and its composite's scope decides that of what it composes"
	}
	r.Left++
	r.add(check.Findings(o, []admission.Fault{{Message: message, Warning: true}})...)
}

// noteNeeds warns of each configuration and target that the moved objects need, and that the input lacks.
func (r *run) noteNeeds() {
	known, byKind := map[kinds.Key]bool{}, map[schema.GroupKind][]*unstructured.Unstructured{}
	for _, o := range r.family {
		key := kinds.KeyOf(o)
		known[key], byKind[key.GroupKind()] = true, append(byKind[key.GroupKind()], o)
	}
	for _, o := range r.moved {
		o.faults = nil
		config := o.Config()
		if o.ForProvider() != nil && !slices.ContainsFunc(config.Candidates(), func(c configuration.Ref) bool { return known[kinds.KeyOfConfig(c)] }) {
			known[kinds.KeyOfConfig(config)] = true
			o.warn("spec.providerConfigRef", "it is the first object to need %s, which the input lacks. Convert ProviderConfig %q too, or see that it leads to the same subscription and tenant",
				config.Either(), config.Name)
		}
		for _, link := range kinds.Links(o.kind, o.Unstructured) {
			if len(link.Targets) > 0 && !link.Filled && !slices.ContainsFunc(link.Targets, func(target kinds.Key) bool {
				return known[target] || (target.Name == "" && slices.ContainsFunc(byKind[target.GroupKind()], link.Reaches))
			}) {
				o.warn(link.Path, "it now leads into the namespace %s, where the input has no such %s. Convert that too, or give the value itself", r.Namespace, link.Targets[0].Kind)
			}
		}
		r.add(check.Findings(o.written, o.faults)...)
	}
}
