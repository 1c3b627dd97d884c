package reconcile

import (
	"cmp"
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// Kinship compares the object of a request with a leaving one's resource, without reading it.
func (r *Reconciler) Kinship(ctx context.Context, conn driver.Connection, req Request, resolved bool, leaving *Assessment) locate.Kinship {
	in := r.inquiry(conn, req)
	s, _, err := in.subject(ctx)
	if err != nil {
		return locate.Unrelated
	}
	kinship := locate.KinshipOf(s, resolved, leaving.Case.Subject, leaving.Case.Seen)
	if kinship == locate.Unrelated {
		return kinship
	}
	if f := failure.From(in.vetReach(ctx, s, leaving.ID)); f != nil && f.Reason == failure.NotAllowed {
		return locate.Unrelated
	}
	return kinship
}

// HandOver makes a successor the owner of what a deleted object owns.
func HandOver(leaving *Assessment, k *kind.Kind, successor managed.Object, policy managed.Policy) {
	m, _ := ownership.Recall(k, successor, policy) // An object with a damaged record is nobody's kin.
	had, r := leaving.Record, m.Record
	if had.Tenure != record.Owned || (m.Tenure == record.Owned && !m.Restored) {
		return
	}
	if r.Name == "" {
		r = r.Renamed(cmp.Or(k.NameOf(leaving.ID), successor.GetName()))
	}
	r.ID, r.Tenure, r.Rotation = leaving.ID, record.Owned, had.Rotation
	r.Creating, r.Updating, r.Inherited = had.Creating, had.Updating, had.Inherited
	r.Secrets, r.Unsent, r.Salt = had.Secrets, had.Unsent, had.SaltOf(leaving.Case.Object)
	put(successor, r)
	meta.AddFinalizer(successor, managed.Finalizer)
}
