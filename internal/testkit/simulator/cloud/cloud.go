// Package cloud names the hosts of the Azure clouds that the simulator stands in for.
package cloud

import "strings"

// A Cloud is a set of host names that belong together.
type Cloud struct {
	// Login, Management and Graph are the hosts of Entra ID, Resource Manager and Microsoft Graph.
	Login, Management, Graph string
	// Storage, Vault and HSM are the DNS suffixes of the data planes.
	Storage, Vault, HSM string
}

// Simulated is the cloud behind the simulator's loopback address.
var Simulated = Cloud{"login.simulator.test", "management.simulator.test", "graph.simulator.test", "core.simulator.test", "vault.simulator.test", "managedhsm.simulator.test"}

var all = []Cloud{
	Simulated,
	{"login.microsoftonline.com", "management.azure.com", "graph.microsoft.com", "core.windows.net", "vault.azure.net", "managedhsm.azure.net"},
	{"login.microsoftonline.us", "management.usgovcloudapi.net", "graph.microsoft.us", "core.usgovcloudapi.net", "vault.usgovcloudapi.net", "managedhsm.usgovcloudapi.net"},
	{"login.chinacloudapi.cn", "management.chinacloudapi.cn", "microsoftgraph.chinacloudapi.cn", "core.chinacloudapi.cn", "vault.azure.cn", "managedhsm.azure.cn"},
}

// A Service is what answers at a host name.
type Service int

// The services of a cloud.
const (
	Unknown Service = iota
	Login
	Management
	Graph
	Storage
	// Vault is the data plane of key vaults and of managed HSMs.
	Vault
)

// Lookup tells the cloud and service of a host name without a port. An
// unknown name gives the Simulated cloud and the Unknown service.
func Lookup(host string) (Cloud, Service) {
	host = strings.ToLower(host)
	for _, c := range all {
		switch {
		case host == c.Login:
			return c, Login
		case host == c.Management:
			return c, Management
		case host == c.Graph:
			return c, Graph
		case strings.HasSuffix(host, "."+c.Storage):
			return c, Storage
		case strings.HasSuffix(host, "."+c.Vault), strings.HasSuffix(host, "."+c.HSM):
			return c, Vault
		}
	}
	return Simulated, Unknown
}
