// Package machinelearningservices declares the kinds of provider-azure-machinelearningservices.
package machinelearningservices

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_ai_foundry", softDeletes(), OfSort("kind", "Hub")),
		Resource("azurerm_ai_foundry_project",
			OfSort("kind", "Project"),
			Name("/subscriptions/{$subscription}/resourceGroups/{ai_services_hub_id:resourceGroups}/providers/Microsoft.MachineLearningServices/workspaces/{name}"),
			InInit("ai_services_hub_id"),
			Example("ai_services_hub_id", Second(nil)),
		),
		Resource("azurerm_machine_learning_compute_cluster", OfSort("properties.computeType", "AmlCompute"), TwoVersions(), FullID(), Harmless("ssh.key_value")),
		Resource("azurerm_machine_learning_compute_instance",
			OfSort("properties.computeType", "ComputeInstance"),
			TwoVersions(), Ignored("location", Text(), "an instance lies where its workspace does"),
		),
		Resource("azurerm_machine_learning_datastore_blobstorage",
			OfSort("properties.datastoreType", "AzureBlob"), Kind("DatastoreBlobStorage"),
			Example("account_key", "ZXhhbXBsZQ=="),
		),
		Resource("azurerm_machine_learning_datastore_datalake_gen2",
			OfSort("properties.datastoreType", "AzureDataLakeGen2"), Kind("DatastoreDataLakeGen2"),
		),
		Resource("azurerm_machine_learning_datastore_fileshare",
			OfSort("properties.datastoreType", "AzureFile"), Kind("DatastoreFileShare"),
		),
		Resource("azurerm_machine_learning_inference_cluster", OfSort("properties.computeType", "AKS"), Sensitive("ssl.key")),
		Resource("azurerm_machine_learning_synapse_spark", OfSort("properties.computeType", "SynapseSpark"), TwoVersions()),
		Resource("azurerm_machine_learning_workspace",
			softDeletes(),
			TwoVersions(), Renamed("public_access_behind_virtual_network_enabled", "public_network_access_enabled"),
			NotOfSort("kind", "Hub", "Project"), IfOmitted("properties.publicNetworkAccess", "Enabled"),
		),
		Resource("azurerm_machine_learning_workspace_network_outbound_rule_fqdn", OfSort("properties.type", "FQDN"), Kind("WorkspaceOutboundRuleFqdn")),
		Resource("azurerm_machine_learning_workspace_network_outbound_rule_private_endpoint",
			OfSort("properties.type", "PrivateEndpoint"),
			Kind("WorkspaceOutboundRulePrivateEndpoint"),
			Example("sub_resource_target", "blob"),
		),
		Resource("azurerm_machine_learning_workspace_network_outbound_rule_service_tag", OfSort("properties.type", "ServiceTag"), Kind("WorkspaceOutboundRuleServiceTag")),
	}
}
