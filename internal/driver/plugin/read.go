package plugin

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/values"
)

func (c connection) Read(ctx context.Context, t driver.Target, prior driver.State) (driver.Observation, error) {
	k, o := c.driver.bind(t.Kind), driver.Observation{ID: t.ID, State: prior}
	if err := k.CheckID(t.ID); err != nil {
		return o, invalidID(t.ID, err)
	}
	var reply struct {
		diagnosed
		State    dynamicValue    `json:"new_state"`
		Private  []byte          `json:"private"`
		Identity json.RawMessage `json:"new_identity"`
	}
	err := c.with(ctx, c.driver.plugin.Limits.Read, func(ctx context.Context, p *process) (err error) {
		defer p.log.concealFor(k.secrets(t.Arguments, prior.Values))()
		from := values.Overlay(prior.Values, values.Block{"id": t.ID})
		var kept private
		if len(t.LastObserved) == 0 {
			if from, kept, err = c.imported(ctx, p, k, from); err != nil {
				return err
			}
		}
		current, err := k.encode(from)
		if err != nil {
			return err
		}
		request := fields{"type_name": k.Declared.Resource, "current_state": current, "private": kept.Data, "current_identity": kept.Identity}
		if err := p.call(ctx, readResource, request, &reply); err != nil {
			return err
		}
		return c.explain(p, k, reply.diagnosed)
	})
	if err != nil {
		return o, err
	}
	found, err := k.decode(reply.State)
	if exists := k.Declared.Identity.ExistsWhile; err != nil || found == nil || (exists != nil && !exists(found)) {
		return o, err
	}
	kept, err := json.Marshal(private{Data: reply.Private, Identity: reply.Identity})
	o.Exists, o.ID, o.State = true, cmp.Or(values.String(found, "id"), t.ID), driver.State{Values: found, Private: kept}
	return o, err
}

// imported completes what a first read starts from with what the plugin makes of the ID. Many
// reads go by other attributes than that. Not every resource can be imported, so a refusal is left to the read.
func (c connection) imported(ctx context.Context, p *process, k typed, known values.Block) (values.Block, private, error) {
	var reply struct {
		diagnosed
		Resources []struct {
			Type     string          `json:"type_name"`
			State    dynamicValue    `json:"state"`
			Private  []byte          `json:"private"`
			Identity json.RawMessage `json:"identity"`
		} `json:"imported_resources"`
	}
	if err := p.call(ctx, importResource, fields{"type_name": k.Declared.Resource, "id": known["id"]}, &reply); err != nil {
		return nil, private{}, err
	}
	if isOutage(reply.text()) {
		// A read without those attributes might call the resource missing.
		return nil, private{}, c.explain(p, k, reply.diagnosed)
	}
	if reply.errors() != nil || len(reply.Resources) == 0 || reply.Resources[0].Type != k.Declared.Resource {
		return known, private{}, nil
	}
	first := reply.Resources[0]
	found, err := k.decode(first.State)
	if id := values.String(found, "id"); id != "" {
		known["id"] = id
	}
	// The identity is left out: what is known may correct what it was made of, such as a default region.
	return values.Overlay(found, known), private{Data: first.Private}, err
}

func privateOf(s driver.State) (p private) {
	_ = json.Unmarshal(s.Private, &p) // It is empty for a resource that could not be read.
	return p
}
