package providers

import (
	"cmp"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	networkNamespace    = "Microsoft.Network/"
	subnetType          = networkNamespace + "virtualNetworks/subnets"
	privateEndpointType = networkNamespace + "privateEndpoints"
)

func network() arm.Provider {
	types := []arm.Type{virtualNetwork(), subnet(), securityGroup(), route(), privateEndpoint(), privateZoneGroup(),
		withInlineChildren(networkType("routeTables", `{}`, nil), "routes"),
		networkType("virtualHubs", `{"routingState": "Provisioned"}`, nil),
		withParts("loadBalancers", "frontendIPConfigurations", "inboundNatPools", "inboundNatRules", "loadBalancingRules", "outboundRules", "probes"),
		withParts("loadBalancers/backendAddressPools", "loadBalancerBackendAddresses"),
		networkInterface(), publicIP(), gatewayConnection(), networkManager(),
		{Name: networkNamespace + "expressRouteGateways"}, expressRouteConnection(),
		networkType("ipGroups", `{"firewalls": [], "firewallPolicies": []}`, nil),
		withParts("azureFirewalls", "ipConfigurations", "applicationRuleCollections", "natRuleCollections", "networkRuleCollections"),
	}
	for _, name := range []string{
		"networkSecurityGroups/securityRules", "natGateways", "virtualNetworkGateways",
	} {
		types = append(types, networkType(name, `{}`, nil))
	}
	return arm.Provider{Types: slices.Concat(types, privateDNS(), publicDNS())}
}

// withParts has lists in its properties that are never absent, and whose entries have IDs.
func withParts(name string, lists ...string) arm.Type {
	return networkType(name, `{}`, func(w *arm.Write) *arm.Error {
		for _, list := range lists {
			w.Body.Default("properties."+list, []any{})
			for _, part := range w.Body.Objects("properties." + list) {
				identifyPart(w, list, part)
			}
		}
		return nil
	})
}

// networkType is a type with the long operations and bookkeeping that Microsoft.Network has throughout.
func networkType(name, defaults string, prepare func(*arm.Write) *arm.Error) arm.Type {
	return arm.Type{
		Name: networkNamespace + name, Defaults: arm.JSON(`{"properties": ` + defaults + `}`),
		Create: arm.Answer{Poll: arm.AsyncOperation, State: "Updating"}, Update: async, Patch: ok, Delete: asyncDelete,
		Prepare: func(w *arm.Write) *arm.Error {
			w.Body["etag"] = `W/"` + uuid.NewString() + `"`
			if !strings.Contains(name, "/") {
				w.Keep("properties.resourceGuid", uuid.NewString())
			}
			if prepare == nil {
				return nil
			}
			return prepare(w)
		},
	}
}

// withInlineChildren makes a list in a type's properties a view of its child
// resources. A write that gives the list deletes the children that it leaves out.
func withInlineChildren(t arm.Type, list string) arm.Type {
	childType, path := t.Name+"/"+list, "properties."+list
	t.Render = func(s *arm.Store, r *arm.Resource, body arm.Object) {
		children := []arm.Object{}
		for _, child := range s.Children(r.ID, childType) {
			children = append(children, s.Read(child))
		}
		body.Set(path, children)
	}
	t.Stored = func(w *arm.Write) {
		if w.Input.Get(path) == nil {
			return
		}
		given := w.Input.Objects(path)
		for _, child := range w.Store.Children(w.ID, childType) {
			if !slices.ContainsFunc(given, func(o arm.Object) bool { return strings.EqualFold(o.Text("name"), child.ID.Name) }) {
				w.Store.Remove(child.ID)
			}
		}
		for _, child := range given {
			w.Put(w.ID.Child(list+"/"+child.Text("name")), child)
		}
	}
	return t
}

// busyRelative returns the parent or a sibling on which an operation runs, or nil.
func busyRelative(q *arm.Request) *arm.Resource {
	for _, r := range append(q.Store.Children(q.ID.Parent(), q.ID.Type), parentOf(q)) {
		if r.Busy() {
			return r
		}
	}
	return nil
}

// userOf returns a resource of the given type that has id at path, or nil.
func userOf(s *arm.Store, id arm.ID, typeName, path string) *arm.Resource {
	for _, r := range s.OfType(typeName) {
		if arm.ParseID(r.Body.Text(path)).Within(id) {
			return r
		}
	}
	return nil
}

func checkReference(w *arm.Write, path string) *arm.Error {
	if id := w.Body.Text(path); id != "" && w.Store.Get(arm.ParseID(id)) == nil {
		return badRequest("InvalidResourceReference",
			"Resource %s referenced by resource %s was not found. Please make sure that the referenced resource exists, and that both resources are in the same region.", id, w.ID)
	}
	return nil
}

// guardSubnets refuses to delete a subnet, or a network of subnets, that is in use.
func guardSubnets(q *arm.Request, r *arm.Resource) *arm.Error {
	if user := cmp.Or(
		userOf(q.Store, r.ID, privateEndpointType, "properties.subnet.id"), userOf(q.Store, r.ID, poolType, "properties.vnetSubnetID"),
		listerOf(q.Store, r.ID, nicType, ipConfigurationsPath, "properties.subnet.id"),
	); user != nil {
		return badRequest("InUseSubnetCannotBeDeleted", "Subnet %s is in use by %s and cannot be deleted. In order to delete the subnet, delete all the resources within the subnet.", r.ID.Name, user.ID)
	}
	return nil
}

func virtualNetwork() arm.Type {
	t := networkType("virtualNetworks", `{"privateEndpointVNetPolicies": "Disabled", "virtualNetworkPeerings": [], "enableDdosProtection": false}`, nil)
	t.Guard = guardSubnets
	return withInlineChildren(t, "subnets")
}

func subnet() arm.Type {
	t := networkType("virtualNetworks/subnets",
		`{"delegations": [], "privateEndpointNetworkPolicies": "Disabled", "privateLinkServiceNetworkPolicies": "Enabled"}`, prepareSubnet)
	t.Guard = guardSubnets
	t.Missing = func(id arm.ID) *arm.Error {
		return arm.Errorf(http.StatusNotFound, "NotFound", "Resource %s not found.", id)
	}
	return t
}

func prefixes(texts ...string) []netip.Prefix {
	var list []netip.Prefix
	for _, text := range texts {
		if prefix, err := netip.ParsePrefix(text); err == nil {
			list = append(list, prefix)
		}
	}
	return list
}

func subnetPrefixes(subnet arm.Object) []netip.Prefix {
	return prefixes(append(subnet.Texts("properties.addressPrefixes"), subnet.Text("properties.addressPrefix"))...)
}

func prepareSubnet(w *arm.Write) *arm.Error {
	if busy := busyRelative(w.Request); busy != nil {
		return conflict("AnotherOperationInProgress", "Another operation on this or dependent resource is in progress: %s.", busy.ID)
	}
	vnet := parentOf(w.Request)
	for _, prefix := range subnetPrefixes(w.Body) {
		if !slices.ContainsFunc(prefixes(vnet.Body.Texts("properties.addressSpace.addressPrefixes")...), func(space netip.Prefix) bool {
			return space.Contains(prefix.Addr()) && space.Bits() <= prefix.Bits()
		}) {
			return badRequest("NetcfgSubnetRangeOutsideVnet", "Subnet '%s' is not valid because its IP address range is outside the IP address range of virtual network '%s'.", w.ID.Name, vnet.ID.Name)
		}
		for _, other := range w.Store.Children(vnet.ID, subnetType) {
			if other.ID != w.ID && slices.ContainsFunc(subnetPrefixes(other.Body), prefix.Overlaps) {
				return badRequest("NetcfgSubnetRangesOverlap", "Subnet '%s' is not valid because its IP address range overlaps with that of an existing subnet in virtual network '%s'.", w.ID.Name, vnet.ID.Name)
			}
		}
	}
	for _, delegation := range w.Body.Objects("properties.delegations") {
		identifyPart(w, "delegations", delegation)
		delegation.Set("properties.actions", []string{subnetType + "/join/action"})
	}
	return checkReference(w, "properties.networkSecurityGroup.id")
}

// identifyPart gives a named entry of a list in the body the look of a child resource.
func identifyPart(w *arm.Write, list string, part arm.Object) {
	id := w.ID.Child(list + "/" + part.Text("name"))
	part["id"], part["type"], part["etag"] = id.String(), id.Type, w.Body["etag"]
	part.Set("properties.provisioningState", "Succeeded")
}

func securityGroup() arm.Type {
	t := networkType("networkSecurityGroups", `{}`, nil)
	t.Guard = func(q *arm.Request, r *arm.Resource) *arm.Error {
		if user := userOf(q.Store, r.ID, subnetType, "properties.networkSecurityGroup.id"); user != nil {
			return badRequest("InUseNetworkSecurityGroupCannotBeDeleted", "Network security group %s cannot be deleted because it is in use by the following resources: %s.", r.ID, user.ID)
		}
		return nil
	}
	return withInlineChildren(t, "securityRules")
}

func route() arm.Type {
	return networkType("routeTables/routes", `{}`, func(w *arm.Write) *arm.Error {
		if busyRelative(w.Request) == nil {
			return nil
		}
		return &arm.Error{
			Status: http.StatusTooManyRequests, Code: "RetryableError", Message: "A retryable error occurred.", RetryAfter: time.Second,
			Details: []arm.Error{{Code: "RetryableErrorDueToAnotherOperation", Message: "Another operation is updating resource " + w.ID.Parent().String() + "."}},
		}
	})
}

// privateEndpoint comes with a network interface, which Azure puts in the same group.
func privateEndpoint() arm.Type {
	nic := func(body arm.Object) (id arm.ID) {
		for _, reference := range body.Objects("properties.networkInterfaces") {
			id = arm.ParseID(reference.Text("id"))
		}
		return id
	}
	t := networkType("privateEndpoints", `{"customDnsConfigs": []}`, func(w *arm.Write) *arm.Error {
		for list, status := range map[string]string{"privateLinkServiceConnections": "Approved", "manualPrivateLinkServiceConnections": "Pending"} {
			for _, connection := range w.Body.Objects("properties." + list) {
				identifyPart(w, list, connection)
				connection.Set("properties.privateLinkServiceConnectionState.status", status)
			}
		}
		name := cmp.Or(w.Body.Text("properties.customNetworkInterfaceName"), w.ID.Name+".nic."+uuid.NewString())
		w.Keep("properties.networkInterfaces", []arm.Object{{"id": w.ID.GroupID().Child("providers/" + networkNamespace + "networkInterfaces/" + name).String()}})
		return checkReference(w, "properties.subnet.id")
	})
	t.Stored = func(w *arm.Write) {
		if subnet := w.Store.Get(arm.ParseID(w.Body.Text("properties.subnet.id"))); w.Old == nil && subnet != nil {
			w.Put(nic(w.Body), arm.Object{"location": w.Body["location"], "managedBy": w.ID.String(), "properties": arm.Object{"ipConfigurations": []arm.Object{{
				"name": "privateEndpointIpConfig", "properties": arm.Object{"privateIPAddress": freeAddress(w.Store, subnet), "subnet": arm.Object{"id": subnet.ID.String()}},
			}}}})
		}
	}
	t.Deleted = func(s *arm.Store, r *arm.Resource) { s.Remove(nic(r.Body)) }
	return t
}

// freeAddress hands out a subnet's addresses in order, after the four that Azure reserves.
func freeAddress(s *arm.Store, subnet *arm.Resource) string {
	ranges := subnetPrefixes(s.Read(subnet))
	if len(ranges) == 0 {
		return ""
	}
	used := subnet.Hidden.Number("addresses")
	subnet.Hidden["addresses"] = used + 1
	address := ranges[0].Addr()
	for range 4 + int(used) {
		address = address.Next()
	}
	return address.String()
}

func privateZoneGroup() arm.Type {
	return networkType("privateEndpoints/privateDnsZoneGroups", `{}`, func(w *arm.Write) *arm.Error {
		for _, config := range w.Body.Objects("properties.privateDnsZoneConfigs") {
			identifyPart(w, "privateDnsZoneConfigs", config)
			config.Set("properties.recordSets", []any{})
		}
		return nil
	})
}
