// Package reference holds the types of the fields that fill an argument from
// another object. They are supersets of Crossplane's.
//
// +kubebuilder:object:generate=true
package reference

import xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

// Target points a reference or selector at another kind or field than the
// declared one.
type Target struct {
	// APIVersion of a kind of this provider family, in the referrer's scope.
	APIVersion string `json:"apiVersion,omitempty"`
	// Kind of the object to read.
	Kind string `json:"kind,omitempty"`
	// FieldPath of the value to read, under status.atProvider.
	FieldPath string `json:"fieldPath,omitempty"`
}

// A Reference names a cluster-scoped object.
type Reference struct {
	// Name of the object.
	Name string `json:"name"`
	// Policy says when to resolve, and whether that must succeed.
	Policy *xpv2.Policy `json:"policy,omitempty"`

	Target `json:",inline"`
}

// A Selector finds cluster-scoped objects.
type Selector struct {
	// MatchLabels are those that an object must have.
	MatchLabels map[string]string `json:"matchLabels,omitempty"`
	// MatchControllerRef demands that it has the referrer's controller.
	MatchControllerRef *bool `json:"matchControllerRef,omitempty"`
	// Policy says when to resolve, and whether that must succeed.
	Policy *xpv2.Policy `json:"policy,omitempty"`

	Target `json:",inline"`
}

// A NamespacedReference names a namespaced object.
type NamespacedReference struct {
	// Name of the object.
	Name string `json:"name"`
	// Namespace to look in. The default is the referrer's.
	Namespace string `json:"namespace,omitempty"`
	// Policy says when to resolve, and whether that must succeed.
	Policy *xpv2.Policy `json:"policy,omitempty"`

	Target `json:",inline"`
}

// A NamespacedSelector finds namespaced objects.
type NamespacedSelector struct {
	// MatchLabels are those that an object must have.
	MatchLabels map[string]string `json:"matchLabels,omitempty"`
	// MatchControllerRef demands that it has the referrer's controller.
	MatchControllerRef *bool `json:"matchControllerRef,omitempty"`
	// Policy says when to resolve, and whether that must succeed.
	Policy *xpv2.Policy `json:"policy,omitempty"`
	// Namespace to look in. The default is the referrer's.
	Namespace string `json:"namespace,omitempty"`

	Target `json:",inline"`
}
