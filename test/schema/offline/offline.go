// Package offline prunes, defaults and validates objects by the shipped CRDs,
// with kube-apiserver's own libraries. It costs far less for each kind than a
// real server, which starts a store and a watch cache too. It converts nothing.
package offline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// ReadCRD returns a kind's shipped CRD in one scope.
func ReadCRD(repository string, e kind.Entry, namespaced bool) (*extv1.CustomResourceDefinition, error) {
	data, err := os.ReadFile(filepath.Join(repository, family.CRDDir, crd.FileName(e.GVK(namespaced).Group, e.Plural)))
	if err != nil {
		return nil, err
	}
	definition := &extv1.CustomResourceDefinition{}
	return definition, yaml.Unmarshal(data, definition)
}

// An API serves the stored version of one CRD.
type API struct {
	apiVersion, kind string
	namespaced       bool

	structure *structural.Structural
	openAPI   validation.SchemaValidator
	rules     *cel.Validator
}

// Serve compiles a CRD's schema and rules.
func Serve(definition *extv1.CustomResourceDefinition) (*API, error) {
	versions := definition.Spec.Versions
	stored := versions[slices.IndexFunc(versions, func(v extv1.CustomResourceDefinitionVersion) bool { return v.Storage })]
	if !stored.Served || stored.Subresources == nil || stored.Subresources.Status == nil {
		return nil, fmt.Errorf("%s does not serve %s with a status", definition.Name, stored.Name)
	}
	a := &API{apiVersion: definition.Spec.Group + "/" + stored.Name, kind: definition.Spec.Names.Kind, namespaced: definition.Spec.Scope == extv1.NamespaceScoped}
	var props apiextensions.JSONSchemaProps
	err := extv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(stored.Schema.OpenAPIV3Schema, &props, nil)
	if err == nil {
		a.structure, err = structural.NewStructural(&props)
	}
	if err == nil {
		a.openAPI, _, err = validation.NewSchemaValidator(&props)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot build the schema of %s: %w", definition.Name, err)
	}
	a.rules = cel.NewValidator(a.structure, true, celconfig.PerCallLimit)
	return a, nil
}

// Create returns an object as a server would store it, with strict field validation.
func (a *API) Create(ctx context.Context, u *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	created, err := a.decode(u)
	if err != nil {
		return nil, err
	}
	delete(created.Object, "status")
	return created, a.validate(ctx, created, nil)
}

// UpdateStatus returns a stored object with a new status.
func (a *API) UpdateStatus(ctx context.Context, stored *unstructured.Unstructured, status any) (*unstructured.Unstructured, error) {
	sent := stored.DeepCopy()
	sent.Object["status"] = status
	updated, err := a.decode(sent)
	if err != nil {
		return nil, err
	}
	return updated, a.validate(ctx, updated, stored.Object)
}

// decode takes an object through JSON, which settles the types of its numbers.
func (a *API) decode(sent *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if sent.GetAPIVersion() != a.apiVersion || sent.GetKind() != a.kind || (sent.GetNamespace() != "") != a.namespaced {
		return nil, fmt.Errorf("the CRD stores %s of %s (namespaced: %t)", a.kind, a.apiVersion, a.namespaced)
	}
	data, err := sent.MarshalJSON()
	if err != nil {
		return nil, err
	}
	u := &unstructured.Unstructured{}
	if err := u.UnmarshalJSON(data); err != nil {
		return nil, err
	}
	if unknown := pruning.PruneWithOptions(u.Object, a.structure, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}); len(unknown) > 0 {
		return nil, fmt.Errorf("unknown fields %q", unknown)
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(u.Object, a.structure)
	defaulting.Default(u.Object, a.structure)
	return u, nil
}

func (a *API) validate(ctx context.Context, u *unstructured.Unstructured, old any) error {
	errs := validation.ValidateCustomResource(nil, u.Object, a.openAPI)
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, a.structure, u.Object)...)
	if len(errs) == 0 {
		errs, _ = a.rules.Validate(ctx, nil, a.structure, u.Object, old, celconfig.RuntimeCELCostBudget)
	}
	return errs.ToAggregate()
}
