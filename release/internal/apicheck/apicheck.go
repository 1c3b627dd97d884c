// Package apicheck finds the changes that break existing manifests, stored objects, command lines or Go programs.
package apicheck

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

// Compare returns one line for each break between two sets of CRD files, given by path.
func Compare(released, current map[string][]byte) ([]string, error) {
	before, err := parseChanged(released, current)
	if err != nil {
		return nil, err
	}
	after, err := parseChanged(current, released)
	if err != nil {
		return nil, err
	}
	var breaks []string
	for _, name := range slices.Sorted(maps.Keys(before)) {
		old := before[name]
		found := []string{departure(old, after)}
		if now, ok := after[name]; ok {
			found = compareCRD(old.Spec, now.Spec)
		}
		for _, text := range found {
			breaks = append(breaks, fmt.Sprintf("%s.%s: %s", old.Spec.Names.Kind, old.Spec.Group, text))
		}
	}
	return breaks, nil
}

// parseChanged returns, by name, the CRDs whose files are not the same in the other set.
func parseChanged(files, other map[string][]byte) (map[string]*extv1.CustomResourceDefinition, error) {
	crds := map[string]*extv1.CustomResourceDefinition{}
	for path, content := range files {
		if !strings.HasSuffix(path, ".yaml") || bytes.Equal(content, other[path]) {
			continue
		}
		crd := &extv1.CustomResourceDefinition{}
		if err := yaml.Unmarshal(content, crd); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
		crds[crd.Name] = crd
	}
	return crds, nil
}

func departure(old *extv1.CustomResourceDefinition, after map[string]*extv1.CustomResourceDefinition) string {
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if now := after[name].Spec; now.Names.Kind == old.Spec.Names.Kind && now.Scope == old.Spec.Scope {
			return "the kind is gone; it may have moved to " + name
		}
	}
	return "the kind is gone"
}

func compareCRD(old, now extv1.CustomResourceDefinitionSpec) []string {
	var breaks []string
	if old.Names.Kind != now.Names.Kind {
		breaks = append(breaks, "the kind is now named "+now.Names.Kind)
	}
	if old.Scope != now.Scope {
		breaks = append(breaks, fmt.Sprintf("the scope changed from %s to %s", old.Scope, now.Scope))
	}
	for _, version := range old.Versions {
		i := slices.IndexFunc(now.Versions, func(v extv1.CustomResourceDefinitionVersion) bool { return v.Name == version.Name })
		if i < 0 || version.Served && !now.Versions[i].Served {
			breaks = append(breaks, version.Name+" is no longer served")
			continue
		}
		for _, text := range compareSchema("", schemaOf(version), schemaOf(now.Versions[i])) {
			breaks = append(breaks, version.Name+" "+text)
		}
	}
	return breaks
}

func schemaOf(version extv1.CustomResourceDefinitionVersion) extv1.JSONSchemaProps {
	if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
		return extv1.JSONSchemaProps{}
	}
	return *version.Schema.OpenAPIV3Schema
}
