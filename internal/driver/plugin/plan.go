package plugin

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/driver/tf"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// A planned change is the request that carries it out, and what it is expected to give.
type planned struct {
	request fields
	// value may have unknown parts, which after lacks.
	value cty.Value
	after values.Block
	// replacing has the paths of the fields whose change the plugin would make by a replacement.
	replacing []string
}

func (c connection) Plan(ctx context.Context, p driver.Proposal) (driver.Plan, error) {
	k, prior := c.driver.bind(p.Kind), p.Prior.Values
	if err := k.CheckID(p.ID); err != nil {
		return driver.Plan{}, invalidID(p.ID, err)
	}
	config := argumentsOf(k.Fields, p.Config)
	if prior == nil {
		config = tf.WithoutEmptyTexts(k.Kind, config)
	}
	var change planned
	err := c.with(ctx, c.driver.plugin.Limits.Read, func(ctx context.Context, on *process) (err error) {
		defer on.log.concealFor(k.secrets(config, prior))()
		if change, err = c.plan(ctx, on, k, prior, config, privateOf(p.Prior)); err != nil || prior == nil {
			return err
		}
		// A default is no difference for an argument that no read tells.
		if prior = values.CopyBlock(prior); addDefaults(k.Fields, prior, config, change.after) {
			change, err = c.plan(ctx, on, k, prior, config, privateOf(p.Prior))
		}
		return err
	})
	if err != nil {
		return driver.Plan{}, err
	}
	plan := driver.Plan{Write: write{conn: c, kind: k, request: change.request, known: []values.Block{config, prior}, id: p.ID, creates: prior == nil}}
	if prior == nil {
		return plan, nil
	}
	plan.Before, plan.After = values.Block{}, values.Block{}
	before, after := argumentsOf(k.Fields, prior), argumentsOf(k.Fields, expected(k.Fields, change.after, prior))
	for f := range k.Fields.Arguments() {
		switch {
		case !change.value.GetAttr(f.Name).IsKnown():
		case f.Equivalent(after[f.Name], before[f.Name]):
			// A plugin may tell false from unset, where the cloud does not.
			change.replacing = slices.DeleteFunc(change.replacing, func(path string) bool { return values.Related(path, f.Name) })
		default:
			plan.Before[f.Name], plan.After[f.Name] = before[f.Name], after[f.Name]
		}
	}
	plan.Replacing = slices.Compact(slices.Sorted(slices.Values(change.replacing)))
	if len(plan.Replacing) > 0 {
		// What a plugin does when it is told to update what it would replace is its own affair.
		plan.Write = refusal{failure.New(failure.ReplacementRefused, "the plugin %s would replace the resource for a change of %s", c.driver.plugin.Name, k.ManifestPath(plan.Replacing[0]))}
	}
	return plan, nil
}

func (c connection) plan(ctx context.Context, p *process, k typed, prior, config values.Block, kept private) (change planned, err error) {
	var encoded [3]dynamicValue
	for i, b := range []values.Block{prior, proposed(k.Fields, config, prior), config} {
		if encoded[i], err = k.encode(b); err != nil {
			return change, err
		}
	}
	var reply struct {
		diagnosed
		State     dynamicValue    `json:"planned_state"`
		Replacing []attributePath `json:"requires_replace"`
		Private   []byte          `json:"planned_private"`
		Identity  json.RawMessage `json:"planned_identity"`
	}
	if err := p.call(ctx, planResource, fields{
		"type_name": k.Declared.Resource, "prior_state": encoded[0], "proposed_new_state": encoded[1], "config": encoded[2],
		"prior_private": kept.Data, "prior_identity": kept.Identity,
	}, &reply); err != nil {
		return change, err
	}
	if e := failure.From(c.explain(p, k, reply.diagnosed)); e != nil {
		if e.Reason == failure.ReconcileError {
			e.Reason = failure.InvalidSpec // The cloud had no part in it.
		}
		return change, e
	}
	if change.value, err = k.value(reply.State); err != nil {
		return change, err
	}
	if change.value.IsNull() {
		return change, failure.New(failure.PluginFailed, "the plugin %s has planned no resource", c.driver.plugin.Name)
	}
	before, err := k.value(encoded[0])
	if err != nil {
		return change, err
	}
	change.after = tf.FromObject(k.Fields, change.value)
	for _, path := range reply.Replacing {
		// Terraform too passes over those that don't change, such as the ID, which the SDK always adds.
		if path.differs(before, change.value) {
			change.replacing = append(change.replacing, tf.PathOf(path.key()))
		}
	}
	change.request = fields{
		"type_name": k.Declared.Resource, "prior_state": encoded[0], "planned_state": reply.State, "config": encoded[2],
		"planned_private": reply.Private, "planned_identity": reply.Identity,
	}
	return change, nil
}
