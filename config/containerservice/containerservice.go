// Package containerservice declares the kinds of provider-azure-containerservice.
package containerservice

import (
	"encoding/base64"
	"path"
	"strconv"
	"strings"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	onAChannel := WhenSet("automatic_upgrade_channel")
	return []Declaration{
		Resource("azurerm_kubernetes_cluster",
			TwoVersions(),
			conventions.SubnetRef("aci_connector_linux.subnet_name", Reads(ReadName)),
			kubeconfig,
			Resubmit(),
			SameWhen("kubernetes_version", atLeastPatch),
			AzureRaises("kubernetes_version", onAChannel, conventions.CompareVersions),
			nodePool("default_node_pool.", onAChannel),
			Rotates(rotation(defaultPoolIDs)),
			NotOfSort("sku.name", "Automatic"),
			RebuiltThrough("default_node_pool.temporary_name_for_rotation",
				"default_node_pool.name", "default_node_pool.only_critical_addons_enabled"),
			CreateDefault("node_provisioning_profile", values.Block{"mode": "Manual"}),
			Harmless("linux_profile.ssh_key.key_data"),
			formerCluster(),
			Example("default_node_pool.node_count", 1),
			Example("default_node_pool.name", "system"), // With the example's own name, the pool of that name would adopt this one.
		),
		Resource("azurerm_kubernetes_cluster_node_pool",
			TwoVersions(),
			Resubmit(), Unordered("node_taints"),
			// A pool can't see its cluster's upgrade channel, and AKS takes no pool back a version.
			nodePool("", Always),
			Rotates(rotation(poolIDs)),
			AzureAdds("kubernetes.azure.com/scalesetpriority", "node_taints", "node_labels"),
		),
		Resource("azurerm_kubernetes_cluster_extension"),
		Resource("azurerm_kubernetes_fleet_manager",
			TwoVersions(),
			Ignored("hub_profile", nil, "azurerm does not send it"),
		),
		Resource("azurerm_kubernetes_automatic_cluster", OfSort("sku.name", "Automatic"), kubeconfig),
		Resource("azurerm_kubernetes_cluster_deployment_safeguard"),
		Resource("azurerm_kubernetes_fleet_member"),
		Resource("azurerm_kubernetes_fleet_update_run"),
		Resource("azurerm_kubernetes_fleet_update_strategy"),
		Resource("azurerm_kubernetes_flux_configuration", Example("git_repository.url", Any), Harmless("bucket.access_key")),
	}
}

const preview = "azurerm has dropped this AKS preview feature"

// nodePool declares what a cluster's default pool and any other pool share.
func nodePool(in string, upgraded *Condition) Option {
	var rotated []string
	for _, name := range []string{
		"fips_enabled", "host_encryption_enabled", "kubelet_config", "kubelet_disk_type", "linux_os_config",
		"max_pods", "node_public_ip_enabled", "os_disk_size_gb", "os_disk_type", "pod_subnet_id", "snapshot_id",
		"ultra_ssd_enabled", "vm_size", "vnet_subnet_id", "zones",
	} {
		rotated = append(rotated, in+name)
	}
	return All(
		AzureOwns(in+"node_count", When(in+"auto_scaling_enabled")),
		SameWhen(in+"orchestrator_version", atLeastPatch),
		AzureRaises(in+"orchestrator_version", upgraded, conventions.CompareVersions),
		RebuiltThrough(in+"temporary_name_for_rotation", rotated...),
		Renamed(in+"enable_auto_scaling", in+"auto_scaling_enabled"),
		Renamed(in+"enable_host_encryption", in+"host_encryption_enabled"),
		Renamed(in+"enable_node_public_ip", in+"node_public_ip_enabled"),
		Renamed(in+"kubelet_config.container_log_max_line", in+"kubelet_config.container_log_max_files"),
		Renamed(in+"linux_os_config.transparent_huge_page_enabled", in+"linux_os_config.transparent_huge_page"),
		Ignored(in+"custom_ca_trust_enabled", Flag(), preview),
		Ignored(in+"message_of_the_day", Text(), preview),
	)
}

func formerCluster() Option {
	const (
		entra  = "azure_active_directory_role_based_access_control."
		legacy = "AKS has retired the legacy Entra ID integration; every integration is managed now"
	)
	return All(
		Renamed("api_server_authorized_ip_ranges", "api_server_access_profile.authorized_ip_ranges"),
		Renamed("api_server_access_profile.vnet_integration_enabled", "api_server_access_profile.virtual_network_integration_enabled"),
		Renamed("automatic_channel_upgrade", "automatic_upgrade_channel"),
		Renamed("node_os_channel_upgrade", "node_os_upgrade_channel"),
		Renamed("network_profile.ebpf_data_plane", "network_profile.network_data_plane"),
		Was(Former{
			Path: "web_app_routing.dns_zone_id", Schema: Text(), Successor: "web_app_routing.dns_zone_ids",
			Upgrade: func(b values.Block, _ Cloud) (any, error) {
				if b["dns_zone_id"] == "" {
					return []any{}, nil
				}
				return []any{b["dns_zone_id"]}, nil
			},
		}),
		DefaultWas("oidc_issuer_enabled", false),
		Ignored("storage_profile.disk_driver_version", Text(), preview),
		Unenforceable("enable_pod_security_policy", Flag(), "Kubernetes has removed pod security policies", nil),
		Unenforceable("public_network_access_enabled", Flag(), "azurerm does not send it; use privateClusterEnabled", func(b values.Block) bool {
			return b["public_network_access_enabled"] == false && b["private_cluster_enabled"] != true
		}),
		Ignored("network_profile.docker_bridge_cidr", Text(), "AKS no longer runs Docker"),
		Unenforceable("default_node_pool.node_taints", ListOf(Text()), "AKS allows no taints on the default pool; use onlyCriticalAddonsEnabled", nil),
		Ignored(entra+"managed", Flag(), legacy),
		Ignored(entra+"client_app_id", Text(), legacy),
		Ignored(entra+"server_app_id", Text(), legacy),
		Ignored(entra+"server_app_secret", Secret(), legacy),
	)
}

// atLeastPatch accepts Azure's version if it is the wanted minor version at the
// wanted patch or a later one, which automatic upgrades bring.
func atLeastPatch(want, have string) bool {
	w, h := strings.Split(want, "."), strings.Split(have, ".")
	if len(w) < 2 || len(h) < 2 || w[0] != h[0] || w[1] != h[1] {
		return false
	}
	if len(w) == 2 || len(h) == 2 {
		return len(w) == 2
	}
	wanted, errWanted := strconv.Atoi(w[2])
	actual, errActual := strconv.Atoi(h[2])
	return errWanted == nil && errActual == nil && actual >= wanted
}

func rotation(ids func(id string, arguments values.Block) (pool, standIn string)) Rotation {
	return Rotation{
		APIVersion: "2025-02-01", IDs: ids,
		ReadOnly: []string{"provisioningState", "currentOrchestratorVersion", "nodeImageVersion", "eTag", "status"},
	}
}

func poolIDs(id string, pool values.Block) (own, standIn string) {
	return id, path.Dir(id) + "/" + values.String(pool, "temporary_name_for_rotation")
}

func defaultPoolIDs(id string, cluster values.Block) (own, standIn string) {
	pool, _ := cluster["default_node_pool"].(values.Block)
	return poolIDs(id+"/agentPools/"+values.String(pool, "name"), pool)
}

var kubeconfig = Connection(
	KeyFrom("kubeconfig", "kube_config_raw", "A whole kubeconfig file"),
	pemKey("kubeconfig.clustercacertificate", "cluster_ca_certificate", "The cluster's CA certificate"),
	pemKey("kubeconfig.clientcertificate", "client_certificate", "The client's certificate"),
	pemKey("kubeconfig.clientkey", "client_key", "The client's private key"),
)

// pemKey publishes a member of kube_config, which azurerm gives in base64.
func pemKey(name, member, holds string) Key {
	return Key{Name: name, Holds: holds + ", as PEM", Value: func(cluster values.Block) (string, bool) {
		configs := values.Blocks(cluster["kube_config"])
		if len(configs) == 0 {
			return "", false
		}
		pem, err := base64.StdEncoding.DecodeString(values.String(configs[0], member))
		return string(pem), err == nil
	}}
}
