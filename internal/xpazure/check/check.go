// Package check finds, offline, what the API server or a provider would hold
// against some manifests.
package check

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// anywhere completes IDs. No rule that is applied offline depends on its values.
var anywhere = conventions.PublicCloud("00000000-0000-0000-0000-000000000000")

// Of checks what manifest.Read returned.
func Of(ctx context.Context, server *admission.Server, objects []manifest.Object, readErr error, progress *console.Progress) Report {
	report := Report{Findings: []Finding{}}
	for _, fault := range manifest.Faults(readErr) {
		report.add(unreadable(fault))
	}
	faults := make([][]admission.Fault, len(objects))
	resources := make([]resource, len(objects))
	progress.Expect(len(objects))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, o := range objects {
		if !kinds.InFamily(o.GroupVersionKind().GroupKind()) {
			report.Skipped++
			progress.Step()
			continue
		}
		report.Checked++
		group.Go(func() error {
			faults[i], resources[i] = faultsOf(ctx, server, o)
			progress.Step()
			return nil
		})
	}
	_ = group.Wait() // Faults are results, not errors.

	first, writers := map[kinds.Key]manifest.Object{}, map[resource]manifest.Object{}
	for i, o := range objects {
		key := kinds.KeyOf(o.Unstructured)
		if earlier, repeated := first[key]; repeated {
			faults[i] = append(faults[i], admission.Fault{
				Path: "metadata.name", Warning: true,
				Message: fmt.Sprintf("the object is also at %s:%d; applied together, the later one wins", earlier.File, earlier.Line),
			})
		} else if key.Name != "" && kinds.InFamily(key.GroupKind()) {
			first[key] = o
			if other, taken := writers[resources[i]]; taken {
				faults[i] = append(faults[i], admission.Fault{Path: "metadata", Warning: true, Message: fmt.Sprintf(
					"%s at %s:%d stands for the same resource. Only one object may write to it, and the other is refused", kinds.KeyOf(other.Unstructured), other.File, other.Line)})
			} else if resources[i].key != "" {
				writers[resources[i]] = o
			}
		}
		report.add(Findings(o, faults[i])...)
	}
	return report
}

// A resource is what an object would write to, as far as its manifest tells. Two
// configurations may lead to different subscriptions.
type resource struct {
	config configuration.Ref
	key    string
}

func faultsOf(ctx context.Context, server *admission.Server, written manifest.Object) ([]admission.Fault, resource) {
	admitted := server.Admit(ctx, written.Unstructured)
	faults := admitted.Faults
	for _, path := range written.RepeatedKeys() {
		faults = append(faults, admission.Fault{Path: path, Message: "it is written twice, and only the last counts", Warning: true})
	}
	o := managed.Object{Unstructured: admitted.Object}
	if admitted.Kind == nil || o.ForProvider() == nil {
		return faults, resource{}
	}
	policy := o.Policy(true)
	if err := policy.Validate(); err != nil {
		faults = append(faults, admission.Fault{Path: "spec.managementPolicies", Message: err.Error()})
	}
	if _, err := o.Config().NewConfig(); err != nil {
		faults = append(faults, fromText(err.Error()))
	}
	if o.GetName() == "" {
		o.SetName(unknown.Until("it is named"))
	}
	for _, link := range kinds.Links(admitted.Kind, o.Unstructured) {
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
	preview := reconcile.PreviewOf(server.Kinds.Driver, request, cloud)
	for _, text := range preview.Uncreatable {
		faults = append(faults, uncreatable(o, fromText(text)))
	}
	for _, text := range preview.Faults {
		if !unknown.In(text) {
			faults = append(faults, fromText(text))
		}
	}
	faults = slices.Concat(faults, warnings(preview.Ignored, ""), warnings(preview.AsFound, ". The object works only if its resource exists, and has the value"))
	if !managed.Writes(policy) || preview.Generated || unknown.In(preview.ID) {
		return faults, resource{}
	}
	return faults, resource{o.Config(), admitted.Kind.ResourceKey(preview.ID)}
}

func warnings(texts []string, ending string) (faults []admission.Fault) {
	for _, text := range texts {
		fault := fromText(text + ending)
		fault.Warning = true
		faults = append(faults, fault)
	}
	return faults
}

// Findings places an object's faults in its file. A field gets one error and
// one warning at most: later ones tend to follow from the first.
func Findings(o manifest.Object, faults []admission.Fault) []Finding {
	var findings []Finding
	for _, fault := range faults {
		f := Finding{Severity: Error, File: o.File, Object: kinds.KeyOf(o.Unstructured), Path: asWritten(o, fault.Path), Message: fault.Message}
		if fault.Warning {
			f.Severity = Warning
		}
		f.Line = o.LineOf(f.Path)
		if !slices.ContainsFunc(findings, func(other Finding) bool {
			return other.Path == f.Path && other.Severity == f.Severity && f.Path != "" && f.Path != kind.ForProvider
		}) {
			findings = append(findings, f)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	return findings
}
