// Package hdinsight declares the kinds of provider-azure-hdinsight.
package hdinsight

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_hdinsight_hadoop_cluster", cluster("Hadoop"), autoscales, Example("component_version.hadoop", "3.3")),
		Resource("azurerm_hdinsight_hbase_cluster", Kind("HBaseCluster"), cluster("HBase"), autoscales, Example("component_version.hbase", "2.4")),
		Resource("azurerm_hdinsight_interactive_query_cluster", cluster("InteractiveHive"), autoscales, Example("component_version.interactive_hive", "3.1")),
		Resource("azurerm_hdinsight_kafka_cluster",
			cluster("Kafka"), Harmless("roles.kafka_management_node.ssh_keys"),
			Example("component_version.kafka", "3.2"), Example("roles.worker_node.target_instance_count", 3),
		),
		Resource("azurerm_hdinsight_spark_cluster", cluster("Spark"), autoscales, Example("component_version.spark", "3.3")),
	}
}

var autoscales = AzureOwns("roles.worker_node.target_instance_count", WhenSet("roles.worker_node.autoscale"))

func cluster(sort string) Option {
	return All(
		TwoVersions(), OfSort("properties.clusterDefinition.kind", sort), formerStorage, CreateDefault("tls_min_version", "1.2"),
		Harmless("roles.head_node.ssh_keys", "roles.worker_node.ssh_keys", "roles.zookeeper_node.ssh_keys"),
		NotReturned("storage_account_gen2", "roles.head_node.vm_size", "roles.worker_node.vm_size", "roles.zookeeper_node.vm_size"),
		Example("cluster_version", "5.1"), exampleNode("head_node"), exampleNode("worker_node"), exampleNode("zookeeper_node"),
		Ref("storage_account.storage_container_url", "azurerm_storage_container", Reads("url")),
		Example("storage_account.is_default", true), Example("storage_account.storage_container_url", Any),
	)
}

func exampleNode(role string) Option {
	return All(Example("roles."+role+".password", Any), Example("roles."+role+".vm_size", "Standard_E4_V3"))
}
