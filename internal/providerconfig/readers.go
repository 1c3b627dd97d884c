package providerconfig

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/providerazure/provider-azure/internal/credentials"
)

// secretReaders knows which Secret each configuration reads. The zero value is
// ready for concurrent use.
type secretReaders struct {
	mu      sync.Mutex
	secrets map[credentials.Ref]types.NamespacedName
}

func (r *secretReaders) set(ref credentials.Ref, secret types.NamespacedName) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.secrets == nil {
		r.secrets = map[credentials.Ref]types.NamespacedName{}
	}
	r.secrets[ref] = secret
}

func (r *secretReaders) remove(ref credentials.Ref) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.secrets, ref)
}

func (r *secretReaders) of(secret types.NamespacedName) []credentials.Ref {
	r.mu.Lock()
	defer r.mu.Unlock()
	var refs []credentials.Ref
	for ref, read := range r.secrets {
		if read == secret {
			refs = append(refs, ref)
		}
	}
	return refs
}
