package engine

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/providerazure/provider-azure/internal/diff"
	"github.com/providerazure/provider-azure/internal/failure"
	"github.com/providerazure/provider-azure/internal/kind"
	"github.com/providerazure/provider-azure/internal/trace"
	"github.com/providerazure/provider-azure/internal/values"
)

// sdkDiff asks azurerm for the way from a.state, which holds observed, to a configuration.
func (a *Assessment) sdkDiff(ctx context.Context, observed, config values.Block) (plan *terraform.InstanceDiff, err error) {
	resource := a.Kind.Terraform
	if a.state.RawConfig, err = a.Kind.ToTerraform(config); err != nil {
		return nil, invalid(err)
	}
	if a.state.RawPlan, err = a.Kind.ToTerraform(values.Overlay(observed, config)); err != nil {
		return nil, invalid(err)
	}
	err = a.call(ctx, &trace.Trace{Reading: true}, a.ID, func(ctx context.Context, meta any) (err error) {
		plan, err = resource.SimpleDiff(ctx, a.state, terraform.NewResourceConfigShimmed(a.state.RawConfig, resource.CoreConfigSchema()), meta)
		return err
	})
	if e := failure.From(err); e != nil {
		if e.Reason == failure.ReconcileError {
			e.Reason = failure.InvalidSpec // Azure had no part in it.
		}
		return nil, e
	}
	plan.RawConfig, plan.RawState, plan.RawPlan = a.state.RawConfig, a.state.RawState, a.state.RawPlan
	for key, attribute := range plan.Attributes {
		if _, had := a.state.Attributes[key]; attribute.NewRemoved && !had {
			delete(plan.Attributes, key)
		}
	}
	return plan, nil
}

// changes lists what a.plan changes, without the differences that are none.
func (a *Assessment) changes() ([]diff.Change, error) {
	resource := a.Kind.Terraform
	data, err := schema.InternalMap(resource.SchemaMap()).Data(a.state, a.plan)
	if err != nil {
		return nil, err
	}
	old, planned := values.Block{}, values.Block{}
	for f := range a.Kind.Fields.Arguments() {
		if data.HasChange(f.Name) && !a.leftToAzure(f) {
			before, after := data.GetChange(f.Name)
			old[f.Name], planned[f.Name] = fromSDK(f, before), fromSDK(f, after)
		}
	}
	var replacing []string
	for key, attribute := range a.plan.Attributes {
		if attribute.RequiresNew && !attribute.NewComputed {
			replacing = append(replacing, withoutIndices(key))
		}
	}
	updatable := resource.Update != nil || resource.UpdateContext != nil //nolint:staticcheck // Most of azurerm uses Update.
	changes := diff.Compare(a.Kind.Fields, old, planned, kind.ForProvider)
	for i, c := range changes {
		through := a.rebuiltThrough(c.Field)
		changes[i].Replaces = !updatable || (through != "" && values.String(a.spec, through) == "") ||
			slices.ContainsFunc(replacing, func(path string) bool { return related(path, c.Field.Path) })
	}
	return changes, nil
}

// leftToAzure reports whether the plan expects Azure to compute a top-level field.
func (a *Assessment) leftToAzure(f *kind.Field) bool {
	return slices.ContainsFunc([]string{f.Name, f.Name + ".#", f.Name + ".%"}, func(key string) bool {
		attribute := a.plan.Attributes[key]
		return attribute != nil && attribute.NewComputed
	})
}

// rebuiltThrough returns the argument that permits the rebuild that a change of
// the field takes, or "".
func (a *Assessment) rebuiltThrough(f *kind.Field) string {
	for path := f.Path; path != ""; path, _ = values.Split(path) {
		if through := a.Kind.Fields.Find(path).RebuiltThrough; through != "" {
			return through
		}
	}
	return ""
}

// fromSDK converts a value that the SDK's ResourceData returned.
func fromSDK(f *kind.Field, v any) any {
	if set, ok := v.(*schema.Set); ok {
		v = set.List()
	}
	if !f.IsBlock() {
		return values.Copy(v)
	}
	list, _ := v.([]any)
	items := make([]any, len(list))
	for i, item := range list {
		members, _ := item.(map[string]any) // An empty block is nil.
		block := values.Block{}
		for member := range f.Fields.Arguments() {
			if value := fromSDK(member, members[member.Name]); value != nil {
				block[member.Name] = value
			}
		}
		items[i] = block
	}
	switch {
	case len(items) == 0:
		return nil
	case f.Single:
		return items[0]
	}
	return items
}
