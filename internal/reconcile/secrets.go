package reconcile

import (
	"maps"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/reconcile/desire"
	"github.com/providerazure/provider-azure/internal/reconcile/locate"
	"github.com/providerazure/provider-azure/internal/reconcile/spec"
)

// SecretsDiffer reports whether the spec's Secrets hold other values than the
// record knows of, or a new password is asked for. It asks Azure nothing.
func SecretsDiffer(req Request) bool {
	s, err := locate.Recall(locate.Subject{Kind: req.Kind, Object: req.Object, Policy: req.Policy}, providerconfig.Spec{})
	if err != nil || !s.Policy.ShouldUpdate() {
		return false
	}
	if request := desire.PasswordRequest(s.Object); request != "" && request != s.Record.PasswordRequest {
		return true
	}
	s = locate.Appraise(locate.Decode(s, spec.Sources{Secrets: req.Secrets, Cloud: declare.Offline()}))
	known := maps.Clone(s.Record.Secrets)
	for path, digest := range s.Digests {
		if s.Record.Unsent[path] == digest {
			delete(s.Digests, path)
			delete(known, path)
		}
	}
	return !maps.Equal(s.Digests, known)
}
