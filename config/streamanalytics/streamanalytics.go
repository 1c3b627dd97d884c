// Package streamanalytics declares the kinds of provider-azure-streamanalytics.
package streamanalytics

import (
	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_stream_analytics_cluster"),
		Resource("azurerm_stream_analytics_function_javascript_uda",
			Plural("functionjavascriptudas"), TwoVersions(), InInit("stream_analytics_job_id"), javaScript, notA("Scalar"),
		),
		Resource("azurerm_stream_analytics_function_javascript_udf",
			javaScript, notA("Aggregate"),
			Ref("stream_analytics_job_name", "azurerm_stream_analytics_job", Reads(ReadName)),
		),
		Resource("azurerm_stream_analytics_job",
			TwoVersions(),
			Example("streaming_units", 3), Example("transformation_query", "SELECT * INTO [output] FROM [input]"),
		),
		Resource("azurerm_stream_analytics_job_schedule",
			Preexisting(), jobState, Example("start_mode", "JobStartTime"),
			ExampleUpdate("start_mode", "CustomTime"), ExampleUpdate("start_time", "2030-01-01T00:00:00Z"),
		),
		Resource("azurerm_stream_analytics_job_storage_account",
			InlineIn("azurerm_stream_analytics_job", "job_storage_account"),
			ExistsWith("properties.jobStorageAccount.accountName"), Hooked("refuse-to-replace-job"),
			Example("authentication_mode", "Msi"), ExampleOf("azurerm_stream_analytics_job", "identity", Any),
		),
		Resource("azurerm_stream_analytics_managed_private_endpoint"),
		Resource("azurerm_stream_analytics_output_blob",
			TwoVersions(), Ref("stream_analytics_job_name", "azurerm_stream_analytics_job", Reads(ReadName)), InInit("stream_analytics_job_name"),
			source("Microsoft.Storage/Blob"),
		),
		Resource("azurerm_stream_analytics_output_cosmosdb", Kind("OutputCosmosDB"), source("Microsoft.Storage/DocumentDB"), ExampleUpdate("document_id", "id")),
		Resource("azurerm_stream_analytics_output_eventhub",
			Kind("OutputEventHub"), TwoVersions(), Ref("servicebus_namespace", "azurerm_eventhub_namespace", Reads(ReadName)),
			source("Microsoft.ServiceBus/EventHub"),
			afterJob,
		),
		Resource("azurerm_stream_analytics_output_function",
			OutsideRef("function_app", "web", "FunctionApp", Reads("name")), InInit("stream_analytics_job_name"), source("Microsoft.AzureFunction"),
		),
		Resource("azurerm_stream_analytics_output_mssql",
			Kind("OutputMSSQL"), FullID(), Ref("database", "azurerm_mssql_database", Reads(ReadName)),
			Ref("server", "azurerm_mssql_server", Reads(ReadName)),
			Ref("stream_analytics_job_name", "azurerm_stream_analytics_job", Reads(ReadName)),
			Ref("table", "azurerm_storage_table", Reads(ReadName)), Ref("user", "azurerm_mssql_server", Reads("administrator_login")),
			source("Microsoft.Sql/Server/Database"),
		),
		Resource("azurerm_stream_analytics_output_powerbi", Kind("OutputPowerBI"), InInit("stream_analytics_job_id"), source("PowerBI")),
		Resource("azurerm_stream_analytics_output_servicebus_queue",
			Kind("OutputServiceBusQueue"), TwoVersions(), FullID(), Ref("servicebus_namespace", "azurerm_servicebus_namespace", Reads(ReadName)),
			Ref("stream_analytics_job_name", "azurerm_stream_analytics_job", Reads(ReadName)), source("Microsoft.ServiceBus/Queue"),
		),
		Resource("azurerm_stream_analytics_output_servicebus_topic",
			Kind("OutputServiceBusTopic"), TwoVersions(), FullID(), Ref("servicebus_namespace", "azurerm_servicebus_namespace", Reads(ReadName)),
			Ref("stream_analytics_job_name", "azurerm_stream_analytics_job", Reads(ReadName)), source("Microsoft.ServiceBus/Topic"),
		),
		Resource("azurerm_stream_analytics_output_synapse",
			Ref("stream_analytics_job_name", "azurerm_stream_analytics_job", Reads(ReadName)),
			Ref("user", "azurerm_synapse_workspace", Reads("sql_administrator_login")), source("Microsoft.Sql/Server/DataWarehouse"),
		),
		Resource("azurerm_stream_analytics_output_table",
			Ref("table", "azurerm_storage_table", Reads("name")), source("Microsoft.Storage/Table"),
			afterJob,
		),
		Resource("azurerm_stream_analytics_reference_input_blob",
			TwoVersions(), FullID(), Ref("stream_analytics_job_name", "azurerm_stream_analytics_job", Reads(ReadName)),
			source("Microsoft.Storage/Blob"), notA("Stream"),
		),
		Resource("azurerm_stream_analytics_reference_input_mssql",
			Kind("ReferenceInputMSSQL"), Ref("database", "azurerm_mssql_database", Reads(ReadName)),
			Ref("server", "azurerm_mssql_server", Reads("fully_qualified_domain_name")), source("Microsoft.Sql/Server/Database"), notA("Stream"),
			afterJob,
		),
		Resource("azurerm_stream_analytics_stream_input_blob",
			TwoVersions(), FullID(), Ref("stream_analytics_job_name", "azurerm_stream_analytics_job", Reads(ReadName)),
			source("Microsoft.Storage/Blob"), notA("Reference"),
		),
		Resource("azurerm_stream_analytics_stream_input_eventhub",
			Kind("StreamInputEventHub"), TwoVersions(), FullID(), Ref("servicebus_namespace", "azurerm_eventhub_namespace", Reads(ReadName)),
			Ref("stream_analytics_job_name", "azurerm_stream_analytics_job", Reads(ReadName)), source("Microsoft.ServiceBus/EventHub"),
		),
		Resource("azurerm_stream_analytics_stream_input_eventhub_v2", Kind("StreamInputEventHubV2"), source("Microsoft.EventHub/EventHub")),
		Resource("azurerm_stream_analytics_stream_input_iothub",
			Kind("StreamInputIOTHub"), TwoVersions(), FullID(),
			Ref("eventhub_consumer_group_name", "azurerm_eventhub_consumer_group", Reads(ReadName)),
			Ref("iothub_namespace", "azurerm_iothub", Reads(ReadName)),
			Ref("stream_analytics_job_name", "azurerm_stream_analytics_job", Reads(ReadName)), source("Microsoft.Devices/IotHubs"),
		),
	}
}

var javaScript = OfSort("properties.properties.binding.type", "Microsoft.StreamAnalytics/JavascriptUdf")

// afterJob is for the examples of kinds that must spell out their job's name, as provider-upjet-azure demands.
var afterJob = All(
	Example("stream_analytics_job_name", From("azurerm_stream_analytics_job", ReadName)),
	Example("resource_group_name", From("azurerm_stream_analytics_job", "resource_group_name")),
)

func source(name string) Option { return OfSort("properties.datasource.type", name) }

// notA tells apart the two inputs of one source, and the two functions of one language.
func notA(other string) Option { return NotOfSort("properties.type", other) }

// jobState has a schedule, which Azure does not know, be ready while its job runs.
var jobState = RealState(States{
	Path: "properties.jobState", Serving: []string{"Running", "Degraded"}, Changing: []string{"Scaling"},
	Passing: []string{"Starting", "Restarting", "Stopping"}, Deleting: []string{"Deleting"}, Stopped: []string{"Created", "Stopped"}, Failed: []string{"Failed"},
	View: &View{Name: "../..", APIVersion: "2021-10-01-preview", Word: func(job values.Block) string { return values.String(job, "properties.jobState") }},
})
