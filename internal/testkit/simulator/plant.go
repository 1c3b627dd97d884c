package simulator

import (
	"slices"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/cloud"
)

// A Seed is a resource of the public cloud, with a body that no rule may refuse or complete.
type Seed struct {
	ID   string
	Body arm.Object
	// Requests are ways to ask for it. The first that the rules accept gives it what
	// Azure makes along with it, such as its keys and settings.
	Requests []arm.Object
}

// Plant stores resources, of which parents must come before their children. One that the
// rules refuse is tried again after the others, which it may need, and is stored bare in the end.
func (s *Simulator) Plant(seeds ...Seed) {
	seeds = slices.Clone(seeds)
	s.manager.With(func(store *arm.Store) {
		// Resources of different times may have had one name, though it is unique in the cloud.
		store.Nameless = true
		defer func() { store.Nameless = false }()
		var bare []arm.ID
		for len(seeds) > 0 {
			before := len(seeds)
			seeds = slices.DeleteFunc(seeds, func(seed Seed) bool {
				// The rules of a child count on what those of its parent have made.
				id := arm.ParseID(seed.ID)
				done := slices.ContainsFunc(bare, id.Within) || s.grow(store, seed)
				if done {
					store.Save(id, seed.Body.Clone())
				}
				return done
			})
			if len(seeds) == before {
				bare = append(bare, arm.ParseID(seeds[0].ID))
			}
		}
	})
}

// grow reports whether the rules have accepted one of a seed's requests.
func (s *Simulator) grow(store *arm.Store, seed Seed) (accepted bool) {
	// Rules are written for requests, and a reply may have any shape. To panic at one is to refuse it.
	defer func() { accepted = recover() == nil && accepted }()
	return slices.ContainsFunc(seed.Requests, func(input arm.Object) bool {
		q := s.outsiderRequest(seed.ID)
		q.Cloud, _ = cloud.Lookup("management.azure.com")
		q.Input = input
		return store.Apply(q) == nil
	})
}
