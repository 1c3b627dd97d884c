package ownership

import (
	"strings"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/managed"
)

// Settings are what an object's annotations and its configuration say.
type Settings struct {
	// Always adopts and owns whatever is found.
	Always bool
	// OnDelete is the object's own answer, and ByDefault its configuration's.
	OnDelete, ByDefault providerconfig.OnDelete
}

// SettingsOf lays an object's annotations over its configuration.
func SettingsOf(annotations map[string]string, config providerconfig.Adoption) (Settings, error) {
	policy, err := choice(annotations, managed.Adopt, providerconfig.AdoptIfMatching, providerconfig.AdoptAlways)
	if err != nil {
		return Settings{}, err
	}
	if policy == "" {
		policy = config.Policy
	}
	onDelete, err := choice(annotations, managed.OnDelete, providerconfig.OnDeleteDelete, providerconfig.OnDeleteKeep)
	return Settings{Always: policy == providerconfig.AdoptAlways, OnDelete: onDelete, ByDefault: config.OnDelete}, err
}

// choice returns which of two words an annotation holds, or "" if it is not set.
func choice[T ~string](annotations map[string]string, name string, a, b T) (T, error) {
	given := strings.TrimSpace(annotations[name])
	for _, word := range []T{"", a, b} {
		if strings.EqualFold(given, string(word)) {
			return word, nil
		}
	}
	return "", failure.New(failure.InvalidSpec, "the annotation %s is %q, but must be %s or %s", name, given, a, b)
}
