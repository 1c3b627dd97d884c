// Package keyvault declares the kinds of provider-azure-keyvault.
package keyvault

import (
	"fmt"
	"time"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	. "github.com/providerazure/provider-azure/internal/model/declare"
)

const (
	inVault         = "https://{key_vault_id:vaults}.{$vault}/"
	inHSM           = "https://{managed_hsm_id:managedHSMs}.{$hsm}/"
	principalPolicy = "{key_vault_id*}/objectId/{object_id}"
)

type features = providerconfig.Features

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_key_vault",
			Kind("Vault"), TwoVersions(), Renamed("enable_rbac_authorization", "rbac_authorization_enabled"),
			CreateDefault("rbac_authorization_enabled", false), UnorderedBy("object_id", "access_policy"),
			SoftDeletes("vaults", func(f features) bool { return f.KeyVault.PurgeSoftDeleteOnDestroy }),
			Ignored("contact", Blocks(Members{"email": Text(), "name": Text(), "phone": Text()}), "azurerm does not send it; use CertificateContacts"),
		),
		Resource("azurerm_key_vault_access_policy",
			ShortID([]string{"object_id", "application_id"}, principalPolicy+"/applicationId/{application_id}", principalPolicy),
		),
		Resource("azurerm_key_vault_certificate",
			TwoVersions(), versioned("certificates", func(f features) bool { return f.KeyVault.PurgeSoftDeletedCertificatesOnDestroy }),
			AzureFills("certificate_policy.x509_certificate_properties.extended_key_usage"), selfSignedExample(),
		),
		Resource("azurerm_key_vault_certificate_contacts", FullID(inVault+"certificates/contacts"), NotRequired("contact")),
		Resource("azurerm_key_vault_certificate_issuer", Name(inVault+"certificates/issuers/{name}"), InInit("key_vault_id")),
		Resource("azurerm_key_vault_key",
			TwoVersions(), versioned("keys", func(f features) bool { return f.KeyVault.PurgeSoftDeletedKeysOnDestroy }), Unordered("key_opts"),
			// azurerm has no field for a key's being disabled, and each of its updates enables it.
			Hooked("keep-key-disabled"),
			// Each version that the policy makes has later dates.
			AzureRaises("expiration_date", WhenSet("rotation_policy.expire_after"), compareTimes),
			AzureRaises("not_before_date", WhenSet("rotation_policy.expire_after"), compareTimes),
		),
		Resource("azurerm_key_vault_managed_hardware_security_module",
			TwoVersions(), SoftDeletesTo(Tombstone{
				Path: "Microsoft.KeyVault/locations/{location}/deletedManagedHSMs/{name}", APIVersion: "2023-07-01",
				Purged: func(f features) bool { return f.KeyVault.PurgeSoftDeletedHardwareSecurityModulesOnDestroy },
			}),
		),
		Resource("azurerm_key_vault_managed_hardware_security_module_key",
			Name(inHSM+"keys/{name}"), datesInNanoseconds(), Hooked("keep-hsm-key-disabled"), Example("key_type", "RSA-HSM"), Example("key_size", 2048),
			SoftDeletes("hsm-keys", func(f features) bool { return f.KeyVault.PurgeSoftDeletedHardwareSecurityModuleKeysOnDestroy }),
		),
		Resource("azurerm_key_vault_managed_hardware_security_module_key_rotation_policy",
			FullID("{managed_hsm_key_id*}"), Preexisting(), Example("expire_after", "P60D"),
			Example("time_after_creation", "P30D"),
		),
		Resource("azurerm_key_vault_managed_hardware_security_module_role_assignment",
			FullID(inHSM+"{scope*}/providers/Microsoft.Authorization/roleAssignments/{name}"), Example("scope", "/keys"),
			Example("name", "22222222-2222-4222-8222-222222222222"),
			// A template drops one final slash, which is all of the scope "/".
			SpeltInID("scope", func(scope string) string { return scope + "/" }),
			Example("role_definition_id", "/Microsoft.KeyVault/providers/Microsoft.Authorization/roleDefinitions/21dbd100-6940-42c2-9190-5d6cb909625b"),
			Ref("role_definition_id", "azurerm_key_vault_managed_hardware_security_module_role_definition", Reads("resource_manager_id")),
		),
		Resource("azurerm_key_vault_managed_hardware_security_module_role_definition",
			FullID(inHSM+"//providers/Microsoft.Authorization/roleDefinitions/{name}"), Example("role_name", "Example"),
		),
		Resource("azurerm_key_vault_managed_storage_account",
			Name(inVault+"storage/{name}"), InInit("key_vault_id"), Harmless("storage_account_key"), Hooked("delete-account-not-secret"),
		),
		Resource("azurerm_key_vault_managed_storage_account_sas_token_definition",
			Kind("ManagedStorageAccountSASTokenDefinition"), Name("{managed_storage_account_id*}/sas/{name}"), Sensitive("sas_template_uri"),
		),
		Resource("azurerm_key_vault_secret",
			versioned("secrets", func(f features) bool { return f.KeyVault.PurgeSoftDeletedSecretsOnDestroy }), WriteOnly("value"), datesInNanoseconds(),
		),
	}
}

// versioned names an item as "name/version". Until the version is known, a hook
// reads "latest" as the newest.
func versioned(collection string, purged func(features) bool) Option {
	item := inVault + collection + "/{name}/"
	return All(ShortID([]string{"name", "version"}, item+"{version}", item+"latest"), Versioned(),
		Hooked("latest-of-"+collection), SoftDeletes(collection, purged))
}

// selfSignedExample is a server's certificate, in the form that other services take.
func selfSignedExample() Option {
	const policy = "certificate_policy."
	const key, x509 = policy + "key_properties.", policy + "x509_certificate_properties."
	return All(
		Example(policy+"issuer_parameters.name", "Self"), Example(policy+"secret_properties.content_type", "application/x-pkcs12"),
		Example(key+"key_type", "RSA"), Example(key+"key_size", 2048), Example(key+"exportable", true),
		Example(x509+"subject", "CN=www.example.com"), Example(x509+"validity_in_months", 12),
		Example(x509+"key_usage", []any{"digitalSignature", "keyEncipherment"}), Example(x509+"extended_key_usage", "1.3.6.1.5.5.7.3.1"),
	)
}

// datesInNanoseconds is for the items whose dates azurerm counts in nanoseconds since 1970.
func datesInNanoseconds() Option {
	dates := []string{"expiration_date", "not_before_date"}
	return All(Respelt(inWholeSeconds, dates...), Refuses(overflows, dates...))
}

// inWholeSeconds drops a fraction, which azurerm would send where the API has an integer.
func inWholeSeconds(date string) string {
	if t, err := time.Parse(time.RFC3339, date); err == nil && t.Nanosecond() != 0 {
		return t.Format(time.RFC3339)
	}
	return date
}

// overflows refuses a date whose nanoseconds don't fit 64 bits. The year 9999 would become 1816.
func overflows(date string) error {
	if t, err := time.Parse(time.RFC3339, date); err == nil && !time.Unix(0, t.UnixNano()).Equal(t) {
		return fmt.Errorf("azurerm would send another date for %s. Choose one in the years 1678 to 2261, or leave the field out for no limit", date)
	}
	return nil
}

// compareTimes orders RFC 3339 times. It has no opinion on anything else.
func compareTimes(a, b string) int {
	first, errFirst := time.Parse(time.RFC3339, a)
	second, errSecond := time.Parse(time.RFC3339, b)
	if errFirst != nil || errSecond != nil {
		return 0
	}
	return first.Compare(second)
}
