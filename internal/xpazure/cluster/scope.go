package cluster

import (
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// IsClusterScoped reports whether the cluster serves a kind, of any API, without namespaces.
func (c *Cluster) IsClusterScoped(gk schema.GroupKind) bool {
	mapping, err := c.mapper.RESTMapping(gk)
	return err == nil && mapping.Scope.Name() == meta.RESTScopeNameRoot
}
