package reconcile

import (
	"context"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/reconcile/desire"
	"github.com/providerazure/provider-azure/internal/reconcile/judge"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
)

// renewal makes up the password that an object asks for, and compares its resource with that.
func (in inquiry) renewal(ctx context.Context, s locate.Subject, seen locate.Sighting) (*judge.Renewal, *desire.Password, error) {
	password, err := desire.NextPassword(s, in.Secrets)
	if password == nil {
		return &judge.Renewal{Done: err == nil}, nil, err
	}
	s = locate.Appraise(locate.Decode(s, in.sources(ctx, password.Over(in.Secrets))))
	renewal := &judge.Renewal{Subject: s}
	shares, err := in.shares(ctx, s, seen)
	if err != nil {
		return renewal, nil, err
	}
	s.Record.Secrets = desire.Superseded(s)
	s.Record.Unsent = desire.Unsent(s, seen.Observed(), true)
	renewal.Comparison = desire.Compare(s, seen, shares, func(p driver.Proposal) (driver.Plan, error) { return in.conn.Plan(ctx, p) }, in.validate)
	return renewal, password, nil
}
