package family

import (
	"slices"
	"strings"
)

// An API group is [service.]domain. A domain has three labels, and the
// namespaced scope puts one more after its first: storage.azure.m.upbound.io.
const (
	domainLabels    = 3
	namespacedLabel = "m"
)

// Split takes an API group apart. The domain is that of the cluster scope.
func Split(group string) (service, domain string, namespaced bool) {
	labels := strings.Split(group, ".")
	if at := len(labels) - domainLabels; at > 0 && labels[at] == namespacedLabel {
		labels, namespaced = slices.Delete(labels, at, at+1), true
	}
	at := max(len(labels)-domainLabels, 0)
	return strings.Join(labels[:at], "."), strings.Join(labels[at:], "."), namespaced
}

// InScope returns the API group that one of the cluster scope has in a scope.
func InScope(group string, namespaced bool) string {
	labels := strings.Split(group, ".")
	if !namespaced || len(labels) < domainLabels {
		return group
	}
	return strings.Join(slices.Insert(labels, len(labels)-domainLabels+1, namespacedLabel), ".")
}

// Group returns a member's API group in one scope. That of Entra has only its configurations.
func Group(member string, namespaced bool) string {
	switch member {
	case Root:
		return InScope(Domain, namespaced)
	case Entra:
		return InScope(EntraDomain, namespaced)
	}
	return member + "." + InScope(Domain, namespaced)
}

// ParseGroup returns the member that has an API group. It also accepts the groups
// of services that the family does not ship.
func ParseGroup(group string) (member string, namespaced, ok bool) {
	switch service, domain, namespaced := Split(group); {
	case strings.Contains(service, "."):
	case domain == EntraDomain:
		return Entra, namespaced, true
	case domain == Domain && service == "":
		return Root, namespaced, true
	case domain == Domain && service != Entra:
		return service, namespaced, true
	}
	return "", false, false
}
