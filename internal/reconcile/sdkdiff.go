package reconcile

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/reconcile/diff"
)

// sdkDiff asks azurerm for the way from a.state, which holds observed, to a
// configuration. Configured is the part of that which the user wrote.
func (a *Assessment) sdkDiff(ctx context.Context, observed, config, configured values.Block) (plan *terraform.InstanceDiff, err error) {
	resource := a.Kind.Terraform
	whole, err := a.Kind.ToTerraform(config)
	if err != nil {
		return nil, invalid(err)
	}
	wanted := terraform.NewResourceConfigShimmed(whole, resource.CoreConfigSchema())
	restoreEmptyBlocks(a.Kind.Fields, config, wanted.Config)
	if a.state.RawConfig, err = a.Kind.ToTerraform(configured); err != nil {
		return nil, invalid(err)
	}
	if a.state.RawPlan, err = a.Kind.ToTerraform(values.Overlay(observed, config)); err != nil {
		return nil, invalid(err)
	}
	err = a.call(ctx, &trace.Trace{Reading: true}, a.ID, func(ctx context.Context, azurerm Azurerm) error {
		meta, err := a.meta(ctx, azurerm, "")
		if err == nil {
			plan, err = resource.SimpleDiff(ctx, a.state, wanted, meta)
		}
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

// restoreEmptyBlocks undoes the SDK's taking an empty list of blocks for an unset
// one, which would leave a computed list as it is.
func restoreEmptyBlocks(fields kind.Fields, config values.Block, shimmed map[string]any) {
	for f := range fields.Arguments() {
		inner, isSingle := config[f.Name].(values.Block)
		switch items := values.Blocks(shimmed[f.Name]); {
		case !f.IsBlock() || config[f.Name] == nil:
		case isSingle && len(items) == 1:
			restoreEmptyBlocks(f.Fields, inner, items[0])
		case !isSingle && f.Schema.Computed && values.IsZero(config[f.Name]):
			shimmed[f.Name] = []any{}
		}
	}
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
	changes := diff.Compare(a.Kind.Fields, old, planned, kind.ForProvider)
	for i, c := range changes {
		through := a.rebuiltThrough(c.Field)
		changes[i].Replaces = !a.updatable() || (through != "" && values.String(a.spec, through) == "") ||
			slices.ContainsFunc(replacing, func(path string) bool { return related(path, c.Field.Path) })
	}
	return changes, nil
}

func (a *Assessment) updatable() bool {
	return a.Kind.Terraform.Update != nil || a.Kind.Terraform.UpdateContext != nil //nolint:staticcheck // Most of azurerm uses Update.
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

// rebuilds reports whether the changes take a rotation that the spec permits.
func (a *Assessment) rebuilds() bool {
	return slices.ContainsFunc(a.Changes, func(c diff.Change) bool { return a.rebuiltThrough(c.Field) != "" }) &&
		!slices.ContainsFunc(a.Changes, func(c diff.Change) bool { return c.Replaces })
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
