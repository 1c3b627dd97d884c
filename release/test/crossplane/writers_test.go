//go:build linux

package crossplane_test

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// watchOver fails the test if a pod from the stand-in's registry gets a flag that only we have, or
// runs while another of its Provider may write. With no registry, it watches no more.
func (k *kubelet) watchOver(reference string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.reference = reference
}

func (k *kubelet) watched() string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.reference
}

// gracePeriod lets a watched pod outlive its Deployment, as a real one does. Commands that did not wait would overtake it.
func (k *kubelet) gracePeriod(p *pod) time.Duration {
	if k.watched() == "" || slices.Contains(p.args(), "--dry-run") {
		return 0
	}
	return 5 * time.Second
}

func (k *kubelet) checkStart(started *pod) {
	registry := k.watched()
	if registry == "" {
		return
	}
	isReference := func(p *pod) bool { return strings.HasPrefix(p.image(), registry+"/") }
	writes := func(p *pod) bool { return !slices.Contains(p.args(), "--dry-run") }
	if isReference(started) && (!writes(started) || strings.Contains(strings.Join(started.args(), " "), "--allow-tenant")) {
		k.t.Errorf("%s would not start with %q", started.image(), started.args())
	}
	for _, other := range slices.Concat(k.ending, slices.Collect(maps.Values(k.pods))) {
		if other.template.Labels[providerLabel] == started.template.Labels[providerLabel] && isReference(other) != isReference(started) && writes(other) && writes(started) {
			k.t.Errorf("%s started while %s could write", started.image(), other.image())
		}
	}
}
