package plugin

import (
	"cmp"
	"context"
	"errors"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// A write is a driver.Write. It reports no progress, as the plugin's requests can't be seen.
type write struct {
	conn    connection
	kind    typed
	request fields
	// known are the values whose secrets the plugin may quote.
	known []values.Block
	// id is empty for a create whose ID only the cloud can give.
	id               string
	creates, deletes bool
}

// A refusal is a driver.Write that is not made.
type refusal struct{ err error }

func (r refusal) Apply(context.Context, func(driver.Progress)) driver.Result {
	return driver.Result{Err: r.err}
}

func (c connection) Delete(t driver.Target, prior driver.State) driver.Write {
	k, kept := c.driver.bind(t.Kind), privateOf(prior)
	before, err := k.encode(values.Overlay(prior.Values, values.Block{"id": t.ID}))
	none, noneErr := k.encode(nil)
	if err = errors.Join(err, noneErr, invalidID(t.ID, k.CheckID(t.ID))); err != nil {
		return refusal{err}
	}
	return write{conn: c, kind: k, known: []values.Block{t.Arguments, prior.Values}, deletes: true, request: fields{
		"type_name": k.Declared.Resource, "prior_state": before, "planned_state": none, "config": none, "planned_private": kept.Data, "planned_identity": kept.Identity,
	}}
}

func (w write) Apply(ctx context.Context, _ func(driver.Progress)) (result driver.Result) {
	result.Err = w.conn.with(ctx, w.conn.driver.plugin.Limits.Write, func(ctx context.Context, p *process) error {
		defer p.log.concealFor(w.kind.secrets(w.known...))()
		var reply struct {
			diagnosed
			State dynamicValue `json:"new_state"`
		}
		result.Wrote = true
		if err := p.call(ctx, applyResource, w.request, &reply); err != nil {
			return err
		}
		after, undecoded := w.kind.decode(reply.State)
		defer p.log.concealFor(w.kind.secrets(after))()
		err := w.conn.explain(p, w.kind, reply.diagnosed)
		if !w.deletes {
			result.ID = values.String(after, "id")
		}
		switch {
		case err == nil && w.deletes:
			return nil
		case err == nil && undecoded == nil && result.ID == "" && w.id == "":
			// A write ends with a read, which a cloud that lags may answer with nothing.
			return failure.New(failure.AzureUnavailable, "the resource was made, but the read that followed did not show it")
		case err == nil, w.creates && result.ID != "":
			result.Values = after
		case w.creates && undecoded == nil:
			// A plugin returns what it has made, unless it never learnt of it.
			result.Wrote = w.conn.driver.leavesDoubt(reply.text())
		}
		return cmp.Or(err, undecoded)
	})
	return result
}
