// Package check finds, offline, what the API server or a provider would hold
// against some manifests.
package check

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/configuration"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile"
	"github.com/providerazure/provider-azure/internal/reconcile/desire"
	"github.com/providerazure/provider-azure/internal/reconcile/publish"
	"github.com/providerazure/provider-azure/internal/xpazure/admission"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
	"github.com/providerazure/provider-azure/internal/xpazure/unknown"
)

// anywhere completes IDs. No rule that is applied offline depends on its values.
var anywhere = conventions.PublicCloud("00000000-0000-0000-0000-000000000000")

// Of checks what manifest.Read returned. Its error is a plugin's failure, and says nothing of the manifests.
func Of(ctx context.Context, server *admission.Server, objects []manifest.Object, readErr error, progress *console.Progress) (Report, error) {
	report := Report{Findings: []Finding{}}
	for _, fault := range manifest.Faults(readErr) {
		report.add(unreadable(fault))
	}
	results := make([]result, len(objects))
	progress.Expect(len(objects))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, o := range objects {
		if !kinds.InFamily(o.GroupVersionKind().GroupKind()) {
			report.Skipped++
			progress.Step()
			continue
		}
		report.Checked++
		group.Go(func() (err error) {
			// A plugin that has failed would be started again for each object.
			if err := ctx.Err(); err != nil {
				return err
			}
			if results[i], err = resultOf(ctx, server, o); err != nil {
				return fmt.Errorf("cannot check %s at %s:%d: %w", about(o).subject(), o.File, o.Line, err)
			}
			progress.Step()
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return Report{}, err
	}
	noteRepeats(objects, results)
	for i, o := range objects {
		report.add(Findings(o, results[i].faults)...)
	}
	if partly := slices.DeleteFunc(results, func(r result) bool { return r.unavailable == nil }); len(partly) > 0 {
		report.Notes = append(report.Notes, fmt.Sprintf("azuread's rules on allowed values, formats and conflicts were not applied to %s: %v",
			console.Count(len(partly), "object"), partly[0].unavailable))
	}
	return report, nil
}

// A result is what one object shows by itself.
type result struct {
	faults   []admission.Fault
	resource resource
	// unavailable says why its plugin's validators were left out, if they were.
	unavailable error
}

// noteRepeats adds a warning for each object that repeats an earlier one, or its resource.
func noteRepeats(objects []manifest.Object, results []result) {
	first, writers := map[kinds.Key]manifest.Object{}, map[resource]manifest.Object{}
	for i, o := range objects {
		key, r := kinds.KeyOf(o.Unstructured), &results[i]
		if earlier, repeated := first[key]; repeated {
			r.faults = append(r.faults, admission.Fault{
				Path: "metadata.name", Warning: true,
				Message: fmt.Sprintf("the object is also at %s:%d; applied together, the later one wins", earlier.File, earlier.Line),
			})
			continue
		}
		if key.Name != "" && kinds.InFamily(key.GroupKind()) {
			first[key] = o
		}
		if other, taken := writers[r.resource]; taken {
			r.faults = append(r.faults, admission.Fault{Path: "metadata", Warning: true, Message: fmt.Sprintf(
				"%s at %s:%d stands for the same resource. Only one object may write to it, and the other is refused", about(other).subject(), other.File, other.Line)})
		} else if r.resource.key != "" {
			writers[r.resource] = o
		}
	}
}

// A resource is what an object would write to, as far as its manifest tells. Two
// configurations may lead to different subscriptions or directories.
type resource struct {
	config configuration.Ref
	key    string
}

func resultOf(ctx context.Context, server *admission.Server, written manifest.Object) (result, error) {
	admitted := server.Admit(ctx, written.Unstructured)
	faults := admitted.Faults
	for _, path := range written.RepeatedKeys() {
		faults = append(faults, admission.Fault{Path: path, Message: "it is written twice, and only the last counts", Warning: true})
	}
	if kinds.IsConfig(written.GroupVersionKind().GroupKind()) {
		more, err := ruleFaults(server.Kinds, written.Unstructured)
		return result{faults: append(faults, more...)}, err
	}
	o := managed.Object{Unstructured: admitted.Object}
	if admitted.Kind == nil || o.ForProvider() == nil {
		return result{faults: faults}, nil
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
	preview, err := server.Kinds.Preview(request, cloud)
	if err != nil {
		return result{}, err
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
	if !managed.Writes(policy) {
		return result{faults: faults}, nil
	}
	return result{faults: faults, resource: resource{o.Config(), resourceKey(admitted.Kind, preview)}, unavailable: server.Kinds.Unavailable(admitted.Kind)}, nil
}

// resourceKey tells a resource by its ID or, where Graph is yet to assign that, by the
// arguments that it keeps unique. It is empty if the manifest gives neither.
func resourceKey(k *kind.Kind, preview reconcile.Preview) string {
	lookup := k.Declared.Identity.Lookup
	switch {
	case preview.Generated || unknown.In(preview.ID):
		return ""
	case preview.ID != "" || lookup == nil || k.Member != family.Entra:
		return k.ResourceKey(preview.ID)
	}
	unique := values.Block{}
	for _, c := range preview.Changes {
		if slices.Contains(lookup.By, c.Field.Path) {
			unique[c.Field.Path] = c.New
		}
	}
	if len(unique) == 0 || unknown.In(unique) {
		return ""
	}
	return k.Resource + " " + strings.ToLower(values.Format(unique))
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
		f := about(o)
		f.Severity, f.Path, f.Message = Error, asWritten(o, fault.Path), fault.Message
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
