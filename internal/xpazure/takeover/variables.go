package takeover

import "strings"

const (
	inSecret    = "put it into the configuration's credentials Secret, as "
	certificate = inSecret + "clientCertificate"
	fromFile    = "use the source Filesystem, whose file has all of the credentials"
	federated   = "use the source OIDCTokenFile or ServiceAccount in the configuration"
	nothing     = "nothing takes its place"
)

func inSpec(field string) string { return "set spec." + field + " in each configuration" }

// replacements has what to do in place of each variable that provider-upjet-azure obeys.
var replacements = map[string]string{
	"ARM_SUBSCRIPTION_ID":                 inSpec("subscriptionID"),
	"ARM_TENANT_ID":                       inSpec("tenantID"),
	"ARM_CLIENT_ID":                       inSpec("clientID"),
	"ARM_CLIENT_ID_FILE_PATH":             inSpec("clientID"),
	"ARM_AUXILIARY_TENANT_IDS":            inSpec("auxiliaryTenantIDs"),
	"ARM_ENVIRONMENT":                     inSpec("environment"),
	"ARM_METADATA_HOSTNAME":               inSpec("metadataHost"),
	"ARM_MSI_ENDPOINT":                    inSpec("msiEndpoint"),
	"ARM_OIDC_TOKEN_FILE_PATH":            inSpec("oidcTokenFilePath"),
	"ARM_STORAGE_USE_AZUREAD":             inSpec("storageUseAzureAD"),
	"ARM_RESOURCE_PROVIDER_REGISTRATIONS": inSpec("features.resourceProviders.registrations"),

	"ARM_CLIENT_SECRET":               inSecret + "clientSecret",
	"ARM_CLIENT_SECRET_FILE_PATH":     fromFile,
	"ARM_CLIENT_CERTIFICATE":          certificate,
	"ARM_CLIENT_CERTIFICATE_PATH":     certificate,
	"ARM_CLIENT_CERTIFICATE_PASSWORD": inSecret + "clientCertificatePassword",
	"ARM_USE_MSI":                     "use the source SystemAssignedManagedIdentity or UserAssignedManagedIdentity in the configuration",
	"ARM_USE_CLI":                     "a provider never signs in with the Azure CLI",

	"ARM_USE_OIDC":                           federated,
	"ARM_USE_AKS_WORKLOAD_IDENTITY":          federated,
	"ARM_OIDC_TOKEN":                         federated,
	"ARM_OIDC_REQUEST_TOKEN":                 federated,
	"ARM_OIDC_REQUEST_URL":                   federated,
	"ARM_OIDC_AZURE_SERVICE_CONNECTION_ID":   federated,
	"ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID": federated,
	"ACTIONS_ID_TOKEN_REQUEST_TOKEN":         federated,
	"ACTIONS_ID_TOKEN_REQUEST_URL":           federated,
	"SYSTEM_ACCESSTOKEN":                     federated,
	"SYSTEM_OIDCREQUESTURI":                  federated,

	// Its flag parser gives each flag that names no variable one that starts with the binary's name.
	"PROVIDER_DEBUG":              "pass --debug",
	"PROVIDER_POLL":               "pass --poll",
	"PROVIDER_SYNC":               "pass --sync",
	"PROVIDER_MAX_RECONCILE_RATE": "pass --max-reconcile-rate",
}

// harmless has the variables whose loss changes nothing in Azure, and why.
var harmless = map[string]string{
	"ARM_SKIP_PROVIDER_REGISTRATION":     "we register no resource provider unless spec.features.resourceProviders says so",
	"ARM_DISABLE_TERRAFORM_PARTNER_ID":   "we send no partner ID",
	"ARM_DISABLE_CORRELATION_REQUEST_ID": "we don't send azurerm's correlation ID",
	"TF_LOG":                             "azurerm's log holds secrets, and is never written; --debug logs more",
}

// ignored returns the advice on a variable that provider-upjet-azure obeys and we don't. It is empty for any other.
func ignored(name string) (Severity, string) {
	switch {
	case harmless[name] != "":
		return Note, harmless[name]
	case replacements[name] == "" && strings.HasPrefix(name, "ARM_"):
		return Changes, nothing
	}
	return Changes, replacements[name]
}
