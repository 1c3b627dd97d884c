package providers

import (
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// publicDNS has zones, each of which comes with an SOA record at its apex.
func publicDNS() []arm.Type {
	const zoneType = networkNamespace + "dnsZones"
	return []arm.Type{{
		Name: zoneType, Stateless: true,
		Defaults: arm.JSON(`{"properties": {"maxNumberOfRecordSets": 10000, "zoneType": "Public", "nameServers": ["ns1.dns.simulator.test."]}}`),
		Stored:   addSOA,
	}, {
		Name: zoneType + "/SOA", Implicit: true,
		Defaults: arm.JSON(`{"properties": {"TTL": 3600, "SOARecord": {"host": "ns1.dns.simulator.test.",
			"email": "azuredns-hostmaster.microsoft.com", "serialNumber": 1, "refreshTime": 3600, "retryTime": 300, "expireTime": 2419200, "minimumTTL": 300}}}`),
	}}
}

func addSOA(w *arm.Write) {
	if w.Old == nil {
		w.Put(w.ID.Child("SOA/@"), nil)
	}
}

func privateDNS() []arm.Type {
	const zoneType = networkNamespace + "privateDnsZones"
	types := []arm.Type{{
		Name: zoneType, Create: accepted, Update: accepted, Delete: asyncDelete,
		Defaults: arm.JSON(`{"properties": {"maxNumberOfRecordSets": 25000, "maxNumberOfVirtualNetworkLinks": 1000, "maxNumberOfVirtualNetworkLinksWithRegistration": 100}}`),
		Stored:   addSOA,
		Render: func(s *arm.Store, r *arm.Resource, body arm.Object) {
			links := len(s.Children(r.ID, zoneType+"/virtualNetworkLinks"))
			body.Set("properties.numberOfVirtualNetworkLinks", links)
			body.Set("properties.numberOfRecordSets", len(s.Children(r.ID, ""))-links)
		},
		Guard: func(q *arm.Request, r *arm.Resource) *arm.Error {
			if links := q.Store.Children(r.ID, zoneType+"/virtualNetworkLinks"); len(links) > 0 {
				return conflict("CannotDeleteResource", "Cannot delete resource while nested resources exist. Some existing nested resource IDs include: '%s'.", links[0].ID)
			}
			return nil
		},
	}, {
		Name: zoneType + "/virtualNetworkLinks", Create: accepted, Update: accepted, Delete: asyncDelete,
		Defaults: arm.JSON(`{"properties": {"virtualNetworkLinkState": "Completed", "registrationEnabled": false}}`),
	}}
	for _, kind := range []string{"A", "AAAA", "CNAME", "MX", "PTR", "SOA", "SRV", "TXT"} {
		record := arm.Type{Name: zoneType + "/" + kind, Stateless: true, Prepare: func(w *arm.Write) *arm.Error {
			w.Body.Set("properties.fqdn", strings.TrimPrefix(w.ID.Name+"."+w.ID.Parent().Name+".", "@."))
			return nil
		}}
		if kind == "SOA" {
			record.Implicit, record.Defaults = true, arm.JSON(`{"properties": {"ttl": 3600, "soaRecord": {"host": "azureprivatedns.net",
				"email": "azureprivatedns-host.microsoft.com", "serialNumber": 1, "refreshTime": 3600, "retryTime": 300, "expireTime": 2419200, "minimumTtl": 10}}}`)
		}
		types = append(types, record)
	}
	return types
}
