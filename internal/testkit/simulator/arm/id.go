package arm

import "strings"

// Types that have no provider namespace in their IDs.
const (
	SubscriptionType  = "Microsoft.Resources/subscriptions"
	ResourceGroupType = "Microsoft.Resources/resourceGroups"
	// ProviderType is the type of /subscriptions/{id}/providers/{namespace}.
	ProviderType = "Microsoft.Resources/providers"
)

// An ID is a parsed Resource Manager path. A path that ends in a type, such
// as a collection or an action, has no Name. The zero ID is the tenant.
type ID struct {
	Subscription, Group string
	// Type is the full type, such as "Microsoft.Network/virtualNetworks/subnets".
	Type, Name string

	path, parent string
}

// ParseID parses any path. Like Azure, it ignores empty segments.
func ParseID(path string) ID {
	rest := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	var id ID
	for namespaced := false; len(rest) > 0; {
		key := rest[0]
		id.parent, id.Name = id.path, ""
		switch {
		case strings.EqualFold(key, "providers") && len(rest) > 2:
			id.path += "/providers/" + rest[1]
			id.Type, namespaced = rest[1]+"/"+rest[2], true
			key, rest = rest[2], rest[2:]
		case namespaced:
			id.Type += "/" + key
		case strings.EqualFold(key, "resourceGroups"):
			key, id.Type = "resourceGroups", ResourceGroupType
		default:
			key = strings.ToLower(key)
			id.Type = "Microsoft.Resources/" + key
		}
		id.path += "/" + key
		if len(rest) == 1 {
			break
		}
		id.Name, rest = rest[1], rest[2:]
		id.path += "/" + id.Name
		switch id.Type {
		case SubscriptionType:
			id.Subscription = id.Name
		case ResourceGroupType:
			id.Group = id.Name
		}
	}
	return id
}

func (id ID) String() string { return id.path }

// Key is equal for IDs that Azure treats as the same.
func (id ID) Key() string { return strings.ToLower(id.path) }

// Is tells whether the ID has the given type.
func (id ID) Is(typeName string) bool { return strings.EqualFold(id.Type, typeName) }

// Namespace is the resource provider, such as "Microsoft.Storage".
func (id ID) Namespace() string {
	namespace, _, _ := strings.Cut(id.Type, "/")
	return namespace
}

// Parent is the enclosing resource, group or subscription. An extension
// resource's parent is its scope.
func (id ID) Parent() ID { return ParseID(id.parent) }

// Child appends a relative path such as "subnets/default".
func (id ID) Child(path string) ID { return ParseID(id.path + "/" + path) }

// Top is the outermost resource of a nested one, and otherwise the ID itself.
func (id ID) Top() ID {
	for id.nested() {
		id = id.Parent()
	}
	return id
}

// Within tells whether the ID is scope or lies below it.
func (id ID) Within(scope ID) bool {
	n := len(scope.path)
	return len(id.path) >= n && strings.EqualFold(id.path[:n], scope.path) && (len(id.path) == n || id.path[n] == '/')
}

// GroupID is the ID of the enclosing resource group.
func (id ID) GroupID() ID {
	return ParseID("/subscriptions/" + id.Subscription + "/resourceGroups/" + id.Group)
}

// SubscriptionID is the ID of the enclosing subscription.
func (id ID) SubscriptionID() ID { return ParseID("/subscriptions/" + id.Subscription) }

func (id ID) nested() bool { return strings.Count(id.Type, "/") > 1 }

// leaf is the last segment of the type.
func (id ID) leaf() string { return id.Type[strings.LastIndex(id.Type, "/")+1:] }
