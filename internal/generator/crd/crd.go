// Package crd derives a kind's CustomResourceDefinitions from its model.
package crd

import (
	"fmt"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// FileName is the name of a CRD's file in family.CRDDir.
func FileName(group, plural string) string { return fmt.Sprintf("%s_%s.yaml", group, plural) }

// For returns the kind's CRD in one scope.
func For(k *kind.Kind, namespaced bool) *extv1.CustomResourceDefinition {
	return Explained(k, namespaced, nil)
}

// Explained is For with the meanings of fields in their descriptions.
func Explained(k *kind.Kind, namespaced bool, meanings Meanings) *extv1.CustomResourceDefinition {
	gvk := k.GVK(namespaced)
	_, domain, _ := family.Split(gvk.Group)
	category, _, _ := strings.Cut(domain, ".")
	crd := &extv1.CustomResourceDefinition{
		TypeMeta:   metav1.TypeMeta{APIVersion: extv1.SchemeGroupVersion.String(), Kind: "CustomResourceDefinition"},
		ObjectMeta: metav1.ObjectMeta{Name: k.Plural + "." + gvk.Group},
		Spec: extv1.CustomResourceDefinitionSpec{
			Group: gvk.Group,
			Scope: extv1.ClusterScoped,
			Names: extv1.CustomResourceDefinitionNames{
				Kind: k.Name, ListKind: k.Name + "List", Plural: k.Plural, Singular: k.Singular(),
				Categories: []string{"crossplane", "managed", category},
			},
		},
	}
	if namespaced {
		crd.Spec.Scope = extv1.NamespaceScoped
	}
	if gvk.Version != kind.V1Beta1 {
		crd.Spec.Versions = append(crd.Spec.Versions, version(kind.V1Beta1, builder{Kind: k, lists: true, meanings: meanings}))
		crd.Spec.Conversion = conversion(k.Member)
	}
	stored := version(gvk.Version, builder{Kind: k, namespaced: namespaced, meanings: meanings})
	stored.Storage = true
	crd.Spec.Versions = append(crd.Spec.Versions, stored)
	return crd
}

func version(name string, b builder) extv1.CustomResourceDefinitionVersion {
	return extv1.CustomResourceDefinitionVersion{
		Name:         name,
		Served:       true,
		Schema:       &extv1.CustomResourceValidation{OpenAPIV3Schema: new(b.root())},
		Subresources: &extv1.CustomResourceSubresources{Status: &extv1.CustomResourceSubresourceStatus{}},
		AdditionalPrinterColumns: []extv1.CustomResourceColumnDefinition{
			{Name: "SYNCED", Type: "string", JSONPath: ".status.conditions[?(@.type=='Synced')].status"},
			{Name: "READY", Type: "string", JSONPath: ".status.conditions[?(@.type=='Ready')].status"},
			{Name: "EXTERNAL-NAME", Type: "string", JSONPath: `.metadata.annotations.crossplane\.io/external-name`},
			{Name: "REASON", Type: "string", JSONPath: ".status.conditions[?(@.type=='Synced')].reason"},
			{Name: "AGE", Type: "date", JSONPath: ".metadata.creationTimestamp"},
			{Name: "MESSAGE", Type: "string", Priority: 1, JSONPath: ".status.conditions[?(@.type=='Synced')].message"},
		},
	}
}

// conversion names a Service so that the CRD is valid as it stands. Crossplane
// replaces it with the provider's own.
func conversion(member string) *extv1.CustomResourceConversion {
	return &extv1.CustomResourceConversion{
		Strategy: extv1.WebhookConverter,
		Webhook: &extv1.WebhookConversion{
			ConversionReviewVersions: []string{"v1"},
			ClientConfig: &extv1.WebhookClientConfig{Service: &extv1.ServiceReference{
				Namespace: "crossplane-system", Name: family.Package(member), Path: new("/convert"), Port: new(int32(9443)),
			}},
		},
	}
}
