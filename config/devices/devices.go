// Package devices declares the kinds of provider-azure-devices.
package devices

import (
	"github.com/providerazure/provider-azure/config/conventions"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_iothub", TwoVersions(), Harmless("enrichment.key"), Unordered("endpoint"), SentIfConfigured("endpoint.subscription_id")),
		Resource("azurerm_iothub_certificate"),
		Resource("azurerm_iothub_consumer_group", Example("eventhub_endpoint_name", "events")),
		Resource("azurerm_iothub_dps", Kind("IOTHubDPS"), TwoVersions()),
		Resource("azurerm_iothub_dps_certificate", Kind("IOTHubDPSCertificate"), InInit("iot_dps_name")),
		Resource("azurerm_iothub_dps_shared_access_policy",
			Kind("IOTHubDPSSharedAccessPolicy"), Name(conventions.InGroup+"Microsoft.Devices/provisioningServices/{iothub_dps_name}/keys/{name}"),
			NotInInit("resource_group_name"),
			Example("service_config", true), ExampleUpdate("registration_read", true),
		),
		Resource("azurerm_iothub_endpoint_cosmosdb_account",
			Kind("IOTHubEndpointCosmosDBAccount"), DroppedBy("azurerm_iothub", "endpoint"), SentIfConfigured("subscription_id"),
			Example("primary_key", exampleKey), Example("secondary_key", exampleKey), Example("endpoint_uri", "https://example.documents.azure.com:443/"),
			ExampleUpdate("partition_key_name", "device"), ExampleUpdate("partition_key_template", "{deviceid}"),
		),
		Resource("azurerm_iothub_endpoint_eventhub", Kind("IOTHubEndpointEventHub"), SentIfConfigured("subscription_id"), busConnection),
		Resource("azurerm_iothub_endpoint_servicebus_queue", Kind("IOTHubEndpointServiceBusQueue"), SentIfConfigured("subscription_id"), busConnection),
		Resource("azurerm_iothub_endpoint_servicebus_topic", Kind("IOTHubEndpointServiceBusTopic"), SentIfConfigured("subscription_id"), busConnection),
		Resource("azurerm_iothub_endpoint_storage_container",
			Ref("container_name", "azurerm_storage_container", Reads(ReadName)), SentIfConfigured("subscription_id"),
			storageConnection,
		),
		Resource("azurerm_iothub_enrichment",
			FullID(conventions.InGroup+"Microsoft.Devices/iotHubs/{iothub_name}/enrichments/{key}"),
			Ref("endpoint_names", "azurerm_iothub_endpoint_storage_container", Reads(ReadName)), Harmless("key"),
		),
		Resource("azurerm_iothub_fallback_route",
			Unnamed(), Ref("endpoint_names", "azurerm_iothub_endpoint_storage_container", Reads(ReadName)), Preexisting(),
		),
		Resource("azurerm_iothub_file_upload",
			ExistsWith("properties.storageEndpoints.$default.containerName"), Hooked("clear-file-upload", "write-under-hub-lock"), storageConnection,
		),
		Resource("azurerm_iothub_route", Ref("endpoint_names", "azurerm_iothub_endpoint_storage_container", Reads(ReadName))),
		Resource("azurerm_iothub_shared_access_policy", Example("service_connect", true)),
	}
}

const exampleKey = "UmVwbGFjZS10aDFzLVZhbHVl"

var (
	busConnection     = connection("Endpoint=sb://example.servicebus.windows.net/;SharedAccessKeyName=send;SharedAccessKey=" + exampleKey + ";EntityPath=example")
	storageConnection = connection("DefaultEndpointsProtocol=https;AccountName=example;AccountKey=" + exampleKey + ";EndpointSuffix=core.windows.net")
)

// connection is for an endpoint's connection string, whose key Azure masks.
func connection(example string) Option {
	return All(Hooked("keep-connection-password"), Example("connection_string", example))
}
