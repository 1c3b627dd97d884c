// Package datafactory declares the kinds of provider-azure-datafactory.
package datafactory

import (
	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_data_factory", Kind("Factory"), TwoVersions()),
		Resource("azurerm_data_factory_credential_service_principal", ofType("ServicePrincipal")),
		Resource("azurerm_data_factory_credential_user_managed_identity", ofType("ManagedIdentity")),
		Resource("azurerm_data_factory_custom_dataset",
			Kind("CustomDataSet"), TwoVersions(), Ref("linked_service.name", "azurerm_data_factory_linked_custom_service", Reads(ReadName)),
			Example("type", "Json"), Example("type_properties_json", `{"location":{"relativeUrl":"data.json","type":"HttpServerLocation"}}`),
			Hooked("read-unknown-type"),
		),
		Resource("azurerm_data_factory_customer_managed_key",
			InlineIn("azurerm_data_factory", "customer_managed_key_id"),
			InlineIn("azurerm_data_factory", "customer_managed_key_identity_id"),
			ExistsWith("properties.encryption.vaultBaseUrl"),
		),
		Resource("azurerm_data_factory_data_flow",
			TwoVersions(), Ref("sink.dataset.name", "azurerm_data_factory_dataset_json", Reads(ReadName)),
			Ref("source.dataset.name", "azurerm_data_factory_dataset_json", Reads(ReadName)), ofType("MappingDataFlow"),
		),
		Resource("azurerm_data_factory_dataset_azure_blob", Kind("DataSetAzureBlob"), ofType("AzureBlob")),
		Resource("azurerm_data_factory_dataset_azure_sql_table", Kind("DataSetAzureSQLTable"), ofType("AzureSqlTable")),
		Resource("azurerm_data_factory_dataset_binary", Kind("DataSetBinary"), TwoVersions(), ofType("Binary"), Example("sftp_server_location", Any)),
		Resource("azurerm_data_factory_dataset_cosmosdb_sqlapi", Kind("DataSetCosmosDBSQLAPI"), ofType("CosmosDbSqlApiCollection")),
		Resource("azurerm_data_factory_dataset_delimited_text", Kind("DataSetDelimitedText"), TwoVersions(), ofType("DelimitedText")),
		Resource("azurerm_data_factory_dataset_http", Kind("DataSetHTTP"), ofType("HttpFile")),
		Resource("azurerm_data_factory_dataset_json", Kind("DataSetJSON"), TwoVersions(), ofType("Json"), Example("http_server_location", Any)),
		Resource("azurerm_data_factory_dataset_mysql", Kind("DataSetMySQL"), ofType("RelationalTable")),
		Resource("azurerm_data_factory_dataset_parquet", Kind("DataSetParquet"), TwoVersions(), ofType("Parquet")),
		Resource("azurerm_data_factory_dataset_postgresql", Kind("DataSetPostgreSQL"), ofType("RelationalTable")),
		Resource("azurerm_data_factory_dataset_snowflake", Kind("DataSetSnowflake"), ofType("SnowflakeTable")),
		Resource("azurerm_data_factory_dataset_sql_server_table", Kind("DataSetSQLServerTable"), ofType("SqlServerTable")),
		Resource("azurerm_data_factory_flowlet_data_flow", ofType("Flowlet")),
		Resource("azurerm_data_factory_integration_runtime_azure",
			ofType("Managed"), NotOfSort("properties.typeProperties.ssisProperties.edition", "Standard", "Enterprise"),
		),
		Resource("azurerm_data_factory_integration_runtime_azure_ssis",
			Kind("IntegrationRuntimeAzureSSIS"), TwoVersions(), Ref("vnet_integration.subnet_name", "azurerm_subnet", Reads(ReadName)),
			ofType("Managed"),
			NotOfSort("properties.typeProperties.computeProperties.dataFlowProperties.computeType", "General", "ComputeOptimized", "MemoryOptimized"),
		),
		Resource("azurerm_data_factory_integration_runtime_self_hosted",
			ofType("SelfHosted"), Sensitive("primary_authorization_key", "secondary_authorization_key"),
		),
		Resource("azurerm_data_factory_linked_custom_service",
			TwoVersions(), Sensitive("type_properties_json"),
			Example("type", "HttpServer"), Example("type_properties_json", `{"authenticationType":"Anonymous","url":"https://example.com"}`),
			Hooked("read-unknown-type"),
		),
		Resource("azurerm_data_factory_linked_service_azure_blob_storage",
			TwoVersions(), ofType("AzureBlobStorage"), Sensitive("service_principal_key"),
			// Upjet runs two acronyms together in the name of a Secret reference.
			Renamed("sasuri", "sas_uri"), Renamed("key_vault_sas_token", "sas_token_linked_key_vault_key"),
			Ref("key_vault_sas_token.linked_service_name", "azurerm_data_factory_linked_service_key_vault", Reads(ReadName)),
			Sensitive("connection_string_insecure"), Hooked("keep-account-key"),
		),
		Resource("azurerm_data_factory_linked_service_azure_databricks",
			TwoVersions(), ofType("AzureDatabricks"),
			Renamed("msi_work_space_resource_id", "msi_workspace_id"), Ref("msi_work_space_resource_id", "azurerm_databricks_workspace"),
		),
		Resource("azurerm_data_factory_linked_service_azure_file_storage", TwoVersions(), ofType("AzureFileStorage")),
		Resource("azurerm_data_factory_linked_service_azure_function", TwoVersions(), ofType("AzureFunction")),
		Resource("azurerm_data_factory_linked_service_azure_search",
			Ref("search_service_key", "azurerm_search_service", Reads("primary_key")), Sensitive("search_service_key", "encrypted_credential"),
			ofType("AzureSearch"),
		),
		Resource("azurerm_data_factory_linked_service_azure_sql_database",
			TwoVersions(), ofType("AzureSqlDatabase"), Sensitive("connection_string", "service_principal_key"),
		),
		Resource("azurerm_data_factory_linked_service_azure_table_storage", ofType("AzureTableStorage")),
		Resource("azurerm_data_factory_linked_service_cosmosdb", Kind("LinkedServiceCosmosDB"), ofType("CosmosDb")),
		Resource("azurerm_data_factory_linked_service_cosmosdb_mongoapi", Kind("LinkedServiceCosmosDBMongoapi"), ofType("CosmosDbMongoDbApi")),
		Resource("azurerm_data_factory_linked_service_data_lake_storage_gen2", ofType("AzureBlobFS")),
		Resource("azurerm_data_factory_linked_service_key_vault", ofType("AzureKeyVault")),
		Resource("azurerm_data_factory_linked_service_kusto",
			Plural("linkedservicekustoes"), Ref("kusto_endpoint", "azurerm_kusto_cluster", Reads("uri")), ofType("AzureDataExplorer"),
		),
		Resource("azurerm_data_factory_linked_service_mysql",
			NoCreateWith("driver_version", "azurerm refuses that driver; use V2", "V1"), ofType("MySql"), Sensitive("connection_string"),
			DefaultWas("driver_version", "V1"),
		),
		Resource("azurerm_data_factory_linked_service_odata", Kind("LinkedServiceOData"), TwoVersions(), ofType("OData")),
		Resource("azurerm_data_factory_linked_service_odbc", TwoVersions(), ofType("Odbc"), Sensitive("connection_string")),
		Resource("azurerm_data_factory_linked_service_postgresql", Kind("LinkedServicePostgreSQL"), ofType("PostgreSql"), Sensitive("connection_string")),
		Resource("azurerm_data_factory_linked_service_sftp", Kind("LinkedServiceSFTP"), ofType("Sftp")),
		Resource("azurerm_data_factory_linked_service_snowflake", TwoVersions(), ofType("Snowflake"), Sensitive("connection_string"), keepPassword),
		Resource("azurerm_data_factory_linked_service_sql_managed_instance", ofType("AzureSqlMI"), keepPassword),
		Resource("azurerm_data_factory_linked_service_sql_server", TwoVersions(), ofType("SqlServer"), Sensitive("connection_string"), keepPassword),
		Resource("azurerm_data_factory_linked_service_synapse", TwoVersions(), ofType("AzureSqlDW"), Sensitive("connection_string"), keepPassword),
		Resource("azurerm_data_factory_linked_service_web", ofType("Web"), Example("authentication_type", "Anonymous")),
		Resource("azurerm_data_factory_managed_private_endpoint",
			FullID(), ExampleOf("azurerm_data_factory", "managed_virtual_network_enabled", true),
			Example("subresource_name", "blob"),
		),
		Resource("azurerm_data_factory_pipeline", Renamed("moniter_metrics_after_duration", "monitor_metrics_after_duration")),
		Resource("azurerm_data_factory_trigger_blob_event",
			Ref("pipeline.name", "azurerm_data_factory_pipeline", Reads(ReadName)), ofType("BlobEventsTrigger"),
			stopsFor("additional_properties", "events", "blob_path_begins_with", "blob_path_ends_with", "ignore_empty_blobs"),
		),
		Resource("azurerm_data_factory_trigger_custom_event",
			Ref("pipeline.name", "azurerm_data_factory_pipeline", Reads(ReadName)), ofType("CustomEventsTrigger"),
			stopsFor("additional_properties", "events", "subject_begins_with", "subject_ends_with"),
		),
		Resource("azurerm_data_factory_trigger_schedule",
			TwoVersions(), ofType("ScheduleTrigger"), Hooked("keep-all-pipelines"),
			stopsFor("schedule", "start_time", "end_time", "time_zone", "frequency", "interval", "pipeline_name", "pipeline_parameters"),
		),
		Resource("azurerm_data_factory_trigger_tumbling_window",
			ofType("TumblingWindowTrigger"), stopsFor("additional_properties", "delay", "end_time", "max_concurrency", "retry", "trigger_dependency"),
		),
	}
}

func ofType(name string) Option { return OfSort("properties.type", name) }

var keepPassword = Hooked("keep-connection-password")

// stopsFor takes a trigger's own fields that can change. azurerm stops it for any update.
func stopsFor(paths ...string) Option {
	const state = "properties.runtimeState"
	return StopsItself("trigger", "activated", States{
		Path: state, Serving: []string{"Started"}, Stopped: []string{"Stopped", "Disabled"},
		View: &View{APIVersion: "2018-06-01", Word: func(trigger values.Block) string { return values.String(trigger, state) }},
	}, append(paths, "annotations", "description", "pipeline")...)
}
