package soak

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/google/uuid"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerazure/provider-azure/config/catalog"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/values"
)

const namespace = "default"

// A shape is how the soak uses one kind.
type shape struct {
	member, kind string
	// prefix starts the objects' names.
	prefix string
	parent *shape
	// count is how many there are at the start.
	count int
	// path follows the parent's ID. It is empty where the provider picks the name.
	path string
	// fixed returns the fields that never change.
	fixed func(*item) values.Block
	// settings are the fields that do.
	settings []setting
	// connects says that the object writes a connection Secret.
	connects bool
}

// A setting is a field of the spec, and where Azure shows it.
type setting struct {
	field, inAzure string
	// draw returns a value, or nil to leave the field out.
	draw func(*rand.Rand) any
}

func oneOf(choices ...any) func(*rand.Rand) any {
	return func(random *rand.Rand) any { return choices[random.IntN(len(choices))] }
}

var (
	labels = oneOf(values.Block{"team": "red"}, values.Block{"team": "blue"}, values.Block{"team": "red", "tier": "gold"}, values.Block{"tier": "iron"})
	texts  = oneOf("first", "second", "third", "fourth")
	tags   = setting{"tags", "tags", func(random *rand.Rand) any { return oneOf(nil, labels(random), labels(random))(random) }}

	group = &shape{
		member: family.Root, kind: "ResourceGroup", prefix: "group", count: 6, path: "/resourceGroups/",
		fixed:    func(*item) values.Block { return values.Block{"location": "westeurope"} },
		settings: []setting{tags},
	}
	account = &shape{
		member: "storage", kind: "Account", prefix: "account", parent: group, count: 8, path: "/providers/Microsoft.Storage/storageAccounts/", connects: true,
		fixed: func(i *item) values.Block {
			return values.Block{"resourceGroupNameRef": i.parent.ref(), "location": "westeurope", "accountTier": "Standard", "accountReplicationType": "LRS"}
		},
		settings: []setting{tags, {"accessTier", "properties.accessTier", oneOf("Hot", "Cool")}},
	}
	cluster = &shape{
		member: "containerservice", kind: "KubernetesCluster", prefix: "cluster", parent: group, count: 2, path: "/providers/Microsoft.ContainerService/managedClusters/", connects: true,
		fixed: func(i *item) values.Block {
			secret := i.secretRef(plantedSecret)
			secret["key"] = plantedKey
			return values.Block{
				"resourceGroupNameRef": i.parent.ref(), "location": "westeurope", "dnsPrefix": i.name,
				"defaultNodePool":  values.Block{"name": systemPool, "vmSize": "Standard_D2s_v5", "nodeCount": 1.0},
				"servicePrincipal": values.Block{"clientId": i.principal(), "clientSecretSecretRef": secret},
			}
		},
		settings: []setting{tags},
	}
	shapes = []*shape{group, account, cluster, {
		member: "storage", kind: "Container", prefix: "container", parent: account, count: 8, path: "/blobServices/default/containers/",
		fixed:    func(i *item) values.Block { return values.Block{"storageAccountIdRef": i.parent.ref()} },
		settings: []setting{{"metadata", "properties.metadata", labels}},
	}, {
		member: "containerservice", kind: "KubernetesClusterNodePool", prefix: "pool", parent: cluster, count: 3, path: "/agentPools/",
		fixed: func(i *item) values.Block {
			return values.Block{"kubernetesClusterIdRef": i.parent.ref(), "vmSize": "Standard_D4s_v5"}
		},
		settings: []setting{{"nodeCount", "properties.count", oneOf(1.0, 2.0, 3.0, 4.0)}},
	}, {
		member: "authorization", kind: "TrustedAccessRoleBinding", prefix: "binding", parent: cluster, count: 2, path: "/trustedAccessRoleBindings/",
		fixed: func(i *item) values.Block {
			return values.Block{
				"kubernetesClusterIdRef": i.parent.ref(),
				"sourceResourceId":       i.parent.parent.id + "/providers/Microsoft.DataProtection/backupVaults/" + i.name,
				"roles":                  []any{"Microsoft.DataProtection/backupVaults/backup-operator"},
			}
		},
	}, {
		member: "authorization", kind: "RoleAssignment", prefix: "grant", parent: group, count: 4,
		fixed: func(i *item) values.Block {
			return values.Block{"scope": i.parent.id, "roleDefinitionName": "Reader", "principalId": i.principal()}
		},
		settings: []setting{{"description", "properties.description", texts}},
	}, {
		member: "authorization", kind: "PolicyDefinition", prefix: "policy", count: 3, path: "/providers/Microsoft.Authorization/policyDefinitions/",
		fixed: func(*item) values.Block {
			return values.Block{"policyType": "Custom", "mode": "All", "policyRule": `{"if": {"field": "tags", "exists": false}, "then": {"effect": "audit"}}`}
		},
		settings: []setting{{"displayName", "properties.displayName", texts}},
	}}
)

const systemPool = "system"

func (s *shape) gvk(namespaced bool) schema.GroupVersionKind {
	entry, _, _ := catalog.Find(schema.GroupKind{Group: family.Group(s.member, namespaced), Kind: s.kind})
	return entry.GVK(namespaced)
}

// An item is an object as its user wants it.
type item struct {
	*shape
	name       string
	parent     *item
	namespaced bool
	// id is the resource's, unless the provider picks its name.
	id     string
	chosen values.Block
}

func (i *item) String() string { return i.kind + "/" + i.name }

func (i *item) ref() values.Block { return values.Block{"name": i.name} }

func (i *item) secretRef(name string) values.Block {
	if i.namespaced {
		return values.Block{"name": name}
	}
	return values.Block{"name": name, "namespace": namespace}
}

func (i *item) principal() string { return uuid.NewSHA1(uuid.NameSpaceOID, []byte(i.name)).String() }

func (i *item) within(other *item) bool { return i != nil && (i == other || i.parent.within(other)) }

func (i *item) edit(random *rand.Rand) {
	i.chosen = values.Block{}
	for _, s := range i.settings {
		if v := s.draw(random); v != nil {
			i.chosen[s.field] = v
		}
	}
}

func (i *item) manifest() *unstructured.Unstructured {
	spec := values.Block{"forProvider": values.Overlay(i.fixed(i), i.chosen)}
	if i.connects {
		spec["writeConnectionSecretToRef"] = i.secretRef(i.name)
	}
	object := &unstructured.Unstructured{Object: values.Block{"spec": spec}}
	object.SetGroupVersionKind(i.gvk(i.namespaced))
	object.SetName(i.name)
	if i.namespaced {
		object.SetNamespace(namespace)
	}
	return object
}

// An estate is the model: what the cluster and Azure must hold in the end.
type estate struct {
	subscription string
	items        []*item
	deleted      []*item
}

// add adds an item of a shape, and whatever parents it lacks. It returns all that are new.
func (e *estate) add(random *rand.Rand, s *shape) []*item {
	var added []*item
	i := &item{shape: s, namespaced: random.IntN(2) == 0, id: "/subscriptions/" + e.subscription}
	if s.parent != nil {
		parents := slices.DeleteFunc(slices.Clone(e.items), func(p *item) bool { return p.shape != s.parent })
		if len(parents) == 0 {
			added = e.add(random, s.parent)
			parents = added[len(added)-1:]
		}
		i.parent = parents[random.IntN(len(parents))]
		i.namespaced, i.id = i.parent.namespaced, i.parent.id
	}
	i.name = fmt.Sprint(s.prefix, len(e.items)+len(e.deleted))
	if i.id += s.path + i.name; s.path == "" {
		i.id = ""
	}
	i.edit(random)
	e.items = append(e.items, i)
	return append(added, i)
}

// remove removes an item and all that lie in it, and returns them.
func (e *estate) remove(root *item) []*item {
	removed := slices.DeleteFunc(slices.Clone(e.items), func(i *item) bool { return !i.within(root) })
	e.items = slices.DeleteFunc(e.items, func(i *item) bool { return i.within(root) })
	e.deleted = append(e.deleted, removed...)
	return removed
}

// owns reports whether a resource in Azure is the item's.
func (i *item) owns(id string, body values.Block) bool {
	if i.id == "" {
		return strings.HasPrefix(id, i.parent.id+"/") && values.String(body, "properties.principalId") == i.principal()
	}
	return strings.EqualFold(id, i.id)
}
