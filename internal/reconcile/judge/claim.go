package judge

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/model/record"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
	"github.com/providerazure/provider-azure/internal/reconcile/ownership"
)

// Refused reports whether the object has found a resource that is none of its
// business. It then keeps and shows nothing of it.
func Refused(s locate.Subject, v Verdict) bool {
	s.Record = v.Record
	return v.Presence == locate.Present && s.IsStranger()
}

// Claims returns the object's claim to its resource as it stood before the
// verdict, and as it stands if no rival prevails. Either may be empty.
func Claims(s locate.Subject, v Verdict) (held, gained ownership.Claim) {
	if !s.Writes() || v.Presence == locate.Unknown || meta.WasDeleted(s.Object) {
		return held, gained
	}
	held = ownership.NewClaim(s.Kind, s.Object, v.ID, heldTenure(s, v))
	switch {
	case v.Action == Create:
		gained = ownership.NewClaim(s.Kind, s.Object, v.ID, record.Owned)
	case v.Record.Tenure != record.Seen || (v.Presence == locate.Present && !Refused(s, v)):
		gained = ownership.NewClaim(s.Kind, s.Object, v.ID, v.Record.Tenure)
	}
	return held, gained
}

func heldTenure(s locate.Subject, v Verdict) record.Tenure {
	if (s.Recalled.ID != "" && !s.Kind.SameResource(s.Recalled.ID, v.ID)) || (s.Recalled.Restored && v.Record.Tenure == record.Seen) {
		return record.Seen
	}
	return s.Recalled.Tenure
}

// GiveWay returns the verdict for when a rival's claim prevails: it gains and writes nothing.
func GiveWay(s locate.Subject, v Verdict, to ownership.Claim) (Verdict, error) {
	if held := heldTenure(s, v); held == record.Seen {
		id := v.Record.ID
		v.Record = v.Record.WithoutResource()
		v.Record.ID = id
	} else if v.Presence == locate.Present {
		v.Record.Tenure = held
	}
	v.Action, v.Work, v.Changes, v.Remarks = None, nil, nil, Remarks{Ignored: v.Ignored, Rotating: v.Rotating}
	return v, s.Cannot("manage", to.Refusal(v.ID))
}
