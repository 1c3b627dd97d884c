package check

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/reconcile/desire"
	"github.com/providerazure/provider-azure/internal/reconcile/publish"
	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// someSubscription completes IDs. No rule that is applied offline depends on it.
const someSubscription = "00000000-0000-0000-0000-000000000000"

var anywhere = conventions.PublicCloud(someSubscription)

// A verdict is what one object shows by itself.
type verdict struct {
	faults []admission.Fault
	// resource is nil but for a managed resource with a spec.
	resource *resource
	// unavailable says why its plugin's validators were left out, if they were.
	unavailable error
}

// A resource is what a managed resource's manifest tells of its resource in Azure.
type resource struct {
	kind   *kind.Kind
	object managed.Object
	policy managed.Policy
	// links fill the object's fields.
	links []kinds.Link
	// id is empty, or has stand-ins, unless the object alone gives it.
	id string
	// generated says that the ID will follow from the object's UID.
	generated bool
}

// judge applies all rules to an object. Its error is a plugin's failure.
func judge(ctx context.Context, server *admission.Server, written *unstructured.Unstructured) (verdict, error) {
	admitted := server.Admit(ctx, written)
	faults := admitted.Faults
	if kinds.IsConfig(written.GroupVersionKind().GroupKind()) {
		more, err := ruleFaults(server.Kinds, written)
		return verdict{faults: append(faults, more...)}, err
	}
	o := managed.Object{Unstructured: admitted.Object}
	if admitted.Kind == nil || o.ForProvider() == nil {
		return verdict{faults: faults}, nil
	}
	policy := o.Policy(true)
	if err := policy.Validate(); err != nil {
		faults = append(faults, admission.Fault{Path: "spec.managementPolicies", Message: err.Error()})
	}
	if _, err := o.Config().NewConfig(); err != nil {
		faults = append(faults, fromText(err.Error()))
	}
	for _, fault := range publish.Of(admitted.Kind, o).Faults {
		faults = append(faults, admission.Fault{Path: fault.Path, Message: fault.Err.Error()})
	}
	if err := desire.RefusesRotation(admitted.Kind, o, policy); err != nil && desire.PasswordRequest(o) != "" {
		faults = append(faults, warnings([]string{"the annotation " + managed.RotatePassword + ": a new value would be refused, as " + err.Error()}, "")...)
	}
	if o.GetName() == "" {
		o.SetName(unknown.Until("it is named"))
	}
	links := kinds.Links(admitted.Kind, o.Unstructured)
	for _, link := range links {
		if link.Err != nil {
			faults = append(faults, admission.Fault{Path: link.Path, Message: link.Err.Error()})
		}
		if text := link.Uncreatable(admitted.Kind); text != "" && policy.ShouldCreate() {
			faults = append(faults, uncreatable(o, admission.Fault{Path: link.Path, Message: fromText(text).Message}))
		}
		link.Fill(unknown.Until("the reference is resolved"))
	}
	request := reconcile.Request{Kind: admitted.Kind, Object: o, Policy: policy, Secrets: unknown.Secret}
	cloud := declare.Cloud{Ambient: anywhere, Find: func(h declare.Home, _ string) (string, error) {
		return unknown.Until("the " + h.Noun + " is found"), nil
	}}
	preview, err := server.Kinds.Preview(request, cloud)
	if err != nil {
		return verdict{}, err
	}
	for _, text := range preview.Uncreatable {
		faults = append(faults, uncreatable(o, fromText(text)))
	}
	for _, text := range preview.Faults {
		if !unknown.In(text) {
			faults = append(faults, fromText(text))
		}
	}
	faults = slices.Concat(faults, warnings(preview.Ignored, ""), warnings(preview.AsFound, ". The object works only if its resource exists, and has the value"))
	v := verdict{faults: faults, resource: &resource{kind: admitted.Kind, object: o, policy: policy, links: links, id: preview.ID, generated: preview.Generated}}
	if managed.Writes(policy) {
		v.unavailable = server.Kinds.Unavailable(admitted.Kind)
	}
	return v, nil
}

func warnings(texts []string, ending string) (faults []admission.Fault) {
	for _, text := range texts {
		fault := fromText(text + ending)
		fault.Warning = true
		faults = append(faults, fault)
	}
	return faults
}
