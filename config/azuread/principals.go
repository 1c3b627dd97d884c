package azuread

import (
	"path"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

const principal = "azuread_service_principal"

func principals() []Declaration {
	ofPrincipal := All(Ref("service_principal_id", principal, Reads(ReadName)), pathIn("/servicePrincipals/", "service_principal_id"))
	return []Declaration{
		Resource("azuread_service_principal", In("serviceprincipals", "Principal"), TwoVersions(), AssignedAfter("/servicePrincipals/"),
			search{in: "/servicePrincipals", filter: [][2]string{{"appId", "client_id"}}}.option(),
			Ref("client_id", application, Reads("client_id")), OneOf("", "tags", "feature_tags", "features"), ExampleUpdate("notes", "Updated"),
		),
		Resource("azuread_service_principal_certificate", In("serviceprincipals", "Certificate"), ofPrincipal,
			FullID("{service_principal_id:servicePrincipals}/certificate/{key_id}"), certificate,
		),
		Resource("azuread_service_principal_password", In("serviceprincipals", "Password"), ofPrincipal, password),
		Resource("azuread_service_principal_token_signing_certificate", In("serviceprincipals", "TokenSigningCertificate"), ofPrincipal, AssignedID(), caselessID,
			LookFor("a signing certificate of its service principal that was made then"), Hooked("own-certificate-only"),
		),
		Resource("azuread_service_principal_claims_mapping_policy_assignment", In("serviceprincipals", "ClaimsMappingPolicyAssignment"), ofPrincipal,
			Ref("claims_mapping_policy_id", "azuread_claims_mapping_policy", Reads(ReadName)), pathIn("/policies/claimsMappingPolicies/", "claims_mapping_policy_id"),
			FullID("{service_principal_id*}/claimsMappingPolicies/{claims_mapping_policy_id}"), SpeltInID("claims_mapping_policy_id", path.Base),
		),
		Resource("azuread_service_principal_delegated_permission_grant", In("serviceprincipaldelegated", "PermissionGrant"), AssignedAfter("/oauth2PermissionGrants/"),
			search{
				in: "/oauth2PermissionGrants", filter: [][2]string{{"clientId", "service_principal_object_id"}},
				match: [][2]string{{"resourceId", "resource_service_principal_object_id"}, {"principalId", "user_object_id"}},
			}.option(),
			objectID("service_principal_object_id", principal), objectID("resource_service_principal_object_id", principal), objectID("user_object_id", user),
			Example("claim_values", "openid"), ExampleUpdate("claim_values", []any{"openid", "profile"}),
		),
		Resource("azuread_app_role_assignment", In("app", "RoleAssignment"), AssignedID(),
			search{in: "/servicePrincipals/{resource_object_id}/appRoleAssignedTo", match: [][2]string{{"principalId", "principal_object_id"}, {"appRoleId", "app_role_id"}}}.option(),
			objectID("principal_object_id", principal), objectID("resource_object_id", principal), Example("app_role_id", "00000000-0000-0000-0000-000000000000"),
		),

		Resource("azuread_synchronization_job", In("synchronization", "Job"), ofPrincipal, AssignedID(),
			LookFor("a provisioning job of its service principal with the template {template_id}"), Example("template_id", "dataBricks"), ExampleUpdate("enabled", false),
		),
		Resource("azuread_synchronization_secret", In("synchronization", "Secret"), ofPrincipal, FullID("{service_principal_id*}"), ExistsWhile(has("credential")),
			Harmless("credential.key"), Example("credential.key", "BaseAddress"), Example("credential.value", "https://example.com/scim"),
		),
		Resource("azuread_synchronization_job_provision_on_demand", In("synchronization", "JobProvisionOnDemand"), ofPrincipal, AssignedAfter(""),
			LookFor("a run at that time in the service principal's provisioning logs. Any UUID will do as its ID"),
			Ref("synchronization_job_id", "azuread_synchronization_job"), Example("parameter.subject.object_type_name", "User"),
			Example("synchronization_job_id", "/servicePrincipals/"+exampleID+"/synchronization/jobs/dataBricks"),
		),
	}
}
