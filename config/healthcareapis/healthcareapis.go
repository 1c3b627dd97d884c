// Package healthcareapis declares the kinds of provider-azure-healthcareapis.
package healthcareapis

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_healthcare_dicom_service", TwoVersions(), Harmless("service_url"), Hooked("patch-dicom-tags")),
		Resource("azurerm_healthcare_fhir_service", TwoVersions()),
		Resource("azurerm_healthcare_medtech_service",
			TwoVersions(), Ref("eventhub_consumer_group_name", "azurerm_eventhub_consumer_group", Reads(ReadName)),
			Ref("eventhub_name", "azurerm_eventhub", Reads(ReadName)), Ref("eventhub_namespace_name", "azurerm_eventhub_namespace", Reads(ReadName)),
			Example("device_mapping_json", `{"template":[],"templateType":"CollectionContent"}`),
		),
		Resource("azurerm_healthcare_medtech_service_fhir_destination",
			Example("destination_fhir_mapping_json", `{"template":[],"templateType":"CollectionFhirTemplate"}`),
		),
		Resource("azurerm_healthcare_service", TwoVersions()),
		Resource("azurerm_healthcare_workspace"),
	}
}
