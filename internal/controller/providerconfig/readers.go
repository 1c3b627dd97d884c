package providerconfig

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/providerazure/provider-azure/internal/model/configuration"
)

// secretReaders knows which Secret each configuration reads. The zero value is
// ready for concurrent use.
type secretReaders struct {
	mu      sync.Mutex
	secrets map[configuration.Ref]types.NamespacedName
}

func (r *secretReaders) set(ref configuration.Ref, secret types.NamespacedName) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.secrets == nil {
		r.secrets = map[configuration.Ref]types.NamespacedName{}
	}
	r.secrets[ref] = secret
}

func (r *secretReaders) remove(ref configuration.Ref) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.secrets, ref)
}

func (r *secretReaders) of(secret types.NamespacedName) []configuration.Ref {
	r.mu.Lock()
	defer r.mu.Unlock()
	var refs []configuration.Ref
	for ref, read := range r.secrets {
		if read == secret {
			refs = append(refs, ref)
		}
	}
	return refs
}
