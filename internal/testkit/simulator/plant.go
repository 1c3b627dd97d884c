package simulator

import (
	"slices"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/cloud"
)

// Plant stores a resource of the public cloud with a body that no rule may refuse or
// complete. The rules still give it what Azure makes along with it, such as its keys and
// settings, from the first of the requests that they accept.
func (s *Simulator) Plant(id string, body arm.Object, requests ...arm.Object) {
	s.manager.With(func(store *arm.Store) {
		_ = slices.ContainsFunc(requests, func(input arm.Object) bool {
			q := s.outsiderRequest(id)
			q.Cloud, _ = cloud.Lookup("management.azure.com")
			q.Input = input
			return store.Apply(q) == nil
		})
		store.Save(arm.ParseID(id), body.Clone())
	})
}
