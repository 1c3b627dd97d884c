package ownership

import (
	"cmp"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/model/record"
)

// A Claim is one object's wish to write to a resource.
type Claim struct {
	// Resource is the resource's key, or "" if the object claims none.
	Resource string
	// Object is the object's title.
	Object  string
	Tenure  record.Tenure
	Created time.Time
	Deleted bool
}

// NewClaim returns an object's claim to the resource with an ID.
func NewClaim(k *kind.Kind, o managed.Object, id string, tenure record.Tenure) Claim {
	return Claim{Resource: k.ResourceKey(id), Object: o.Title(), Tenure: tenure, Created: o.GetCreationTimestamp().Time, Deleted: meta.WasDeleted(o)}
}

// ClaimOf returns the claim that a stored object has, going by what it remembers.
func ClaimOf(k *kind.Kind, o managed.Object, policy managed.Policy) Claim {
	m, _ := Recall(k, o, policy) // An object with a damaged record writes nothing.
	if !managed.Writes(policy) {
		return Claim{}
	}
	return NewClaim(k, o, m.ID, m.Tenure)
}

var ranks = map[record.Tenure]int{record.Owned: 2, record.Matched: 1}

// Compare puts the claim that prevails first: the firmer tenure, then that of an
// object that stays, then the older.
func Compare(a, b Claim) int {
	going := map[bool]int{true: 1}
	return cmp.Or(
		cmp.Compare(ranks[b.Tenure], ranks[a.Tenure]), cmp.Compare(going[a.Deleted], going[b.Deleted]),
		a.Created.Compare(b.Created), cmp.Compare(a.Object, b.Object),
	)
}

// Prevailing returns the rival to which a claim must give way, if there is one.
func Prevailing(own Claim, rivals []Claim) (Claim, bool) {
	if len(rivals) == 0 {
		return Claim{}, false
	}
	best := slices.MinFunc(rivals, Compare)
	return best, Compare(best, own) < 0
}

// Refusal is what an object says that has to give way to the claim.
func (c Claim) Refusal(id string) *failure.Error {
	return failure.New(failure.ResourceContested, "%s manages %s already, and only one object may write to a resource. "+
		"Delete either object, which leaves the resource to the other, or set this one's spec.managementPolicies to [Observe]", c.Object, id)
}
