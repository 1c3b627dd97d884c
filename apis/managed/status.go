// Package managed holds what the managed kinds of both scopes share.
package managed

import xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

// A Status is the observed state of an object. Each kind embeds it, and so has its methods.
type Status[Observation any] struct {
	xpv2.ObservedStatus `json:",inline"`

	// AtProvider is the resource as Azure last reported it.
	AtProvider Observation `json:"atProvider,omitzero"`
	// Conditions say whether the resource is ready and in step with the spec.
	Conditions []xpv2.Condition `json:"conditions,omitzero"`
}

// GetCondition returns the condition of that type. An absent one is Unknown.
func (s *Status[Observation]) GetCondition(t xpv2.ConditionType) xpv2.Condition {
	return (&xpv2.ConditionedStatus{Conditions: s.Conditions}).GetCondition(t)
}

// SetConditions adds the conditions, in place of any of the same types.
func (s *Status[Observation]) SetConditions(conditions ...xpv2.Condition) {
	status := xpv2.ConditionedStatus{Conditions: s.Conditions}
	status.SetConditions(conditions...)
	s.Conditions = status.Conditions
}

// DeepCopy returns a copy that shares no memory with s.
func (s *Status[Observation]) DeepCopy() *Status[Observation] { return DeepCopy(s) }

// DeepCopyInto overwrites out with a deep copy of s.
func (s *Status[Observation]) DeepCopyInto(out *Status[Observation]) { *out = *DeepCopy(s) }
