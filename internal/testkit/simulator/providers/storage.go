package providers

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const storageAccountType = "Microsoft.Storage/storageAccounts"

func storage() arm.Provider {
	types := []arm.Type{storageAccount(), blobContainer(), immutabilityPolicy(), fileShare(), localUser(), objectReplicationPolicy()}
	return arm.Provider{
		Types: slices.Concat(types, storageServices(), plainStorageTypes()),
		Routes: map[string]arm.Handler{
			"POST Microsoft.Storage/checkNameAvailability":               checkAccountName,
			"PUT " + storageAccountType + "/objectReplicationPolicies/*": nameReplicationPolicy,
		},
	}
}

func storageAccount() arm.Type {
	return arm.Type{
		Name: storageAccountType, Merge: true,
		Create: arm.Answer{Status: http.StatusAccepted, Poll: arm.Location, Undo: true},
		Defaults: arm.JSON(`{"tags": {}, "properties": {
			"allowBlobPublicAccess": false, "allowCrossTenantReplication": false, "allowCrossTenantDelegationSas": false,
			"minimumTlsVersion": "TLS1_2", "supportsHttpsTrafficOnly": true, "privateEndpointConnections": [], "statusOfPrimary": "available",
			"networkAcls": {"bypass": "AzureServices", "defaultAction": "Allow", "ipRules": [], "ipv6Rules": [], "virtualNetworkRules": []},
			"encryption": {"keySource": "Microsoft.Storage", "services": {"blob": {"keyType": "Account"}, "file": {"keyType": "Account"}}}}}`),
		Prepare: prepareAccount,
		Stored:  furnishAccount,
		Busy: func(q *arm.Request, _ *arm.Resource) *arm.Error {
			if q.Method == http.MethodPut {
				return nil
			}
			return conflict("StorageAccountOperationInProgress", "An operation is currently performing on this storage account that requires exclusive access.")
		},
		Actions: map[string]arm.Action{"POST listKeys": listAccountKeys, "POST regenerateKey": regenerateAccountKey},
	}
}

// accountServices returns the endpoints that an account of this kind and tier has.
func accountServices(account arm.Object) []string {
	premium := account.Text("sku.tier") == "Premium"
	switch kind := account.Text("kind"); {
	case kind == "FileStorage":
		return []string{"file"}
	case kind == "BlockBlobStorage":
		return []string{"blob", "dfs", "web"}
	case kind == "BlobStorage":
		return []string{"blob", "dfs", "table"}
	case kind == "Storage" && premium:
		return []string{"blob"}
	case kind == "Storage":
		return []string{"blob", "file", "queue", "table"}
	case premium:
		return []string{"blob", "web"}
	}
	return []string{"blob", "dfs", "file", "queue", "table", "web"}
}

var accountName = regexp.MustCompile(`^[a-z0-9]{3,24}$`)

func checkAccount(w *arm.Write) *arm.Error {
	kind, premium := w.Body.Text("kind"), w.Body.Text("sku.tier") == "Premium"
	switch {
	case !accountName.MatchString(w.ID.Name):
		return badRequest("AccountNameInvalid", "%s is not a valid storage account name. Storage account name must be between 3 and 24 characters in length and use numbers and lower-case letters only.", w.ID.Name)
	case w.Body.Text("location") == "":
		return badRequest("LocationRequired", "The location property is required for this definition.")
	case w.Body.Text("sku.name") == "":
		return badRequest("AccountTypeMissing", "The accountType field is missing from the request.")
	case w.Body.Number("properties.keyPolicy.keyExpirationPeriodInDays") < 0:
		return badRequest("InvalidValuesForRequestParameters", "Values for request parameters are invalid: keyPolicy.keyExpirationPeriodInDays.")
	case kind == "BlockBlobStorage" && !premium, kind == "BlobStorage" && premium, premium && strings.Contains(w.Body.Text("sku.name"), "G"):
		return badRequest("InvalidValuesForRequestParameters", "Values for request parameters are invalid: kind, sku.")
	case w.Changes("sku.tier"):
		return conflict("StorageAccountTypeConversionNotAllowed", "Storage account type %s cannot be changed to %s.", w.Old.Text("sku.name"), w.Body.Text("sku.name"))
	case w.Changes("properties.isHnsEnabled"):
		return badRequest("AccountPropertyCannotBeUpdated", "The property 'isHnsEnabled' was specified in the input, but it cannot be updated as it is read-only.")
	case w.Old != nil:
		return nil
	}
	switch other := namesake(w, w.Store.Named(storageAccountType, w.ID.Name), "properties.primaryEndpoints", w.Cloud.Storage); {
	case other == nil:
		return nil
	case strings.EqualFold(other.ID.Subscription, w.ID.Subscription):
		return conflict("StorageAccountInAnotherResourceGroup", "The account %s is already in another resource group in this subscription.", w.ID.Name)
	}
	return conflict("StorageAccountAlreadyTaken", "The storage account named %s is already taken.", w.ID.Name)
}

func prepareAccount(w *arm.Write) *arm.Error {
	tier, replication, _ := strings.Cut(w.Body.Text("sku.name"), "_")
	w.Body.Set("sku.tier", strings.TrimSuffix(tier, "V2"))
	w.Body.Default("kind", "StorageV2")
	if err := checkAccount(w); err != nil {
		return err
	}
	now, properties := arm.Now(), w.Body.Object("properties")
	w.Keep("properties.creationTime", now)
	w.Keep("properties.keyCreationTime", arm.Object{"key1": now, "key2": now})
	properties["primaryLocation"] = w.Body["location"]
	for service := range properties.Object("encryption.services") {
		properties.Set("encryption.services."+service+".enabled", true)
		w.Keep("properties.encryption.services."+service+".lastEnabledTime", now)
	}
	if properties.Text("encryption.keySource") == "Microsoft.Storage" {
		properties.Delete("encryption.keyvaultproperties", "encryption.identity")
	}
	switch w.Body.Text("kind") {
	case "FileStorage":
		properties.Default("largeFileSharesState", "Enabled")
	case "BlobStorage", "StorageV2":
		properties.Default("accessTier", "Hot")
	}
	properties.Delete("primaryEndpoints", "secondaryEndpoints", "secondaryLocation", "statusOfSecondary")
	for _, service := range accountServices(w.Body) {
		host := "." + strings.Replace(service, "web", "z1.web", 1) + "." + w.Cloud.Storage + "/"
		w.Keep("properties.primaryEndpoints."+service, "https://"+w.ID.Name+host)
		if strings.HasPrefix(replication, "RA") && service != "file" {
			w.Keep("properties.secondaryEndpoints."+service, "https://"+w.ID.Name+"-secondary"+host)
		}
	}
	if strings.Contains(replication, "G") {
		properties["secondaryLocation"], properties["statusOfSecondary"] = pairedRegion(w.Body.Text("location")), "available"
	}
	return nil
}

// pairedRegion knows the common pairs, and pairs any other region with itself.
func pairedRegion(region string) string {
	pairs := []string{"northeurope", "westeurope", "eastus", "westus", "eastus2", "centralus", "westus2", "westcentralus", "uksouth", "ukwest"}
	if i := slices.Index(pairs, region); i >= 0 {
		return pairs[i^1]
	}
	return region
}

// furnishAccount gives an account the keys and services that it lacks.
func furnishAccount(w *arm.Write) {
	account := w.Store.Get(w.ID)
	account.Hidden.Default("key1", randomKey(64))
	account.Hidden.Default("key2", randomKey(64))
	for _, service := range accountServices(w.Body) {
		if id := w.ID.Child(service + "Services/default"); service != "dfs" && service != "web" && w.Store.Get(id) == nil {
			w.Put(id, nil)
		}
	}
}

func listAccountKeys(_ *arm.Request, account *arm.Resource) *arm.Reply {
	if account.Busy() {
		return conflict("StorageAccountIsNotProvisioned", "The storage account provisioning state must be 'Succeeded' before executing the operation.").Reply()
	}
	var keys []arm.Object
	for _, name := range []string{"key1", "key2"} {
		keys = append(keys, arm.Object{
			"keyName": name, "value": account.Hidden[name], "permissions": "FULL", "creationTime": account.Body.Get("properties.keyCreationTime." + name),
		})
	}
	return arm.OK(arm.Object{"keys": keys})
}

func regenerateAccountKey(q *arm.Request, account *arm.Resource) *arm.Reply {
	name := q.Input.Text("keyName")
	if name != "key1" && name != "key2" {
		return badRequest("InvalidValuesForRequestParameters", "Values for request parameters are invalid: keyName.").Reply()
	}
	account.Hidden[name] = randomKey(64)
	account.Body.Set("properties.keyCreationTime."+name, arm.Now())
	return listAccountKeys(q, account)
}

func checkAccountName(q *arm.Request) *arm.Reply {
	if name := q.Input.Text("name"); len(q.Store.Named(storageAccountType, name)) > 0 {
		return arm.OK(arm.Object{"nameAvailable": false, "reason": "AlreadyExists", "message": "The storage account named " + name + " is already taken."})
	}
	return arm.OK(arm.Object{"nameAvailable": true})
}

func storageServices() []arm.Type {
	blob := storageService("Blob", `{"deleteRetentionPolicy": {"allowPermanentDelete": false, "enabled": false}, "staticWebsite": {"enabled": false}}`)
	file := storageService("File", `{"protocolSettings": {"smb": {}}, "shareDeleteRetentionPolicy": {"enabled": true, "days": 7}}`)
	blob.Render = func(s *arm.Store, r *arm.Resource, body arm.Object) { body["sku"] = s.Get(r.ID.Parent()).Body["sku"] }
	file.Render = blob.Render
	supported := file.Prepare
	file.Prepare = func(w *arm.Write) *arm.Error {
		const multichannel = "properties.protocolSettings.smb.multichannel"
		// An empty list of SMB options unsets it.
		maps.DeleteFunc(w.Body.Object("properties.protocolSettings.smb"), func(_ string, v any) bool { return v == "" })
		if parentOf(w.Request).Body.Text("sku.tier") == "Premium" {
			w.Body.Default(multichannel+".enabled", false)
		} else if w.Body.Get(multichannel) != nil {
			return conflict("FeatureNotSupportedForAccount", "SMB Multichannel is not supported for the account.")
		}
		return supported(w)
	}
	return []arm.Type{
		blob, file, storageService("Table", `{}`),
		storageService("Queue", `{"logging": {"version": "1.0", "delete": false, "read": false, "write": false, "retentionPolicy": {"enabled": false}}}`),
	}
}

func storageService(title, defaults string) arm.Type {
	service := strings.ToLower(title)
	unsupported := func(arm.ID) *arm.Error {
		return badRequest("FeatureNotSupportedForAccount", "%s is not supported for the account.", title)
	}
	return arm.Type{
		Name: storageAccountType + "/" + service + "Services", Implicit: true, Stateless: true, Merge: true,
		Defaults: arm.JSON(`{"properties": ` + defaults + `}`),
		Whole: []string{
			"properties.deleteRetentionPolicy", "properties.containerDeleteRetentionPolicy", "properties.shareDeleteRetentionPolicy",
			"properties.restorePolicy", "properties.changeFeed", "properties.protocolSettings",
		},
		Missing: unsupported,
		Prepare: func(w *arm.Write) *arm.Error {
			if w.ID.Name != "default" || !slices.Contains(accountServices(parentOf(w.Request).Body), service) {
				return unsupported(w.ID)
			}
			w.Body.Default("properties.cors.corsRules", []any{})
			return nil
		},
		Echo: echoInput,
	}
}

// echoInput answers a write with the properties it gave, as Storage does below an account.
func echoInput(w *arm.Write, read arm.Object) arm.Object {
	echo := pick(w.Input, "properties")
	echo.Fill(pick(read, "id", "name", "type"))
	return echo
}

func touch(w *arm.Write) {
	w.Body["etag"] = newETag()
	w.Body.Set("properties.lastModifiedTime", arm.Now())
}

func blobContainer() arm.Type {
	return arm.Type{
		Name: storageAccountType + "/blobServices/containers", Stateless: true, Merge: true, Whole: []string{"properties.metadata"},
		Defaults: arm.JSON(`{"properties": {
			"deleted": false, "remainingRetentionDays": 0, "defaultEncryptionScope": "$account-encryption-key", "denyEncryptionScopeOverride": false,
			"publicAccess": "None", "leaseStatus": "Unlocked", "leaseState": "Available", "hasLegalHold": false, "legalHold": {"hasLegalHold": false, "tags": []}}}`),
		Missing: missing("ContainerNotFound", "The specified container does not exist."),
		Prepare: func(w *arm.Write) *arm.Error {
			if access := w.Input.Text("properties.publicAccess"); access != "" && access != "None" && !w.Store.Get(w.ID.Top()).Body.Bool("properties.allowBlobPublicAccess") {
				return conflict("PublicAccessNotPermitted", "Public access is not permitted on this storage account.")
			}
			touch(w)
			return nil
		},
		Render: func(s *arm.Store, r *arm.Resource, body arm.Object) {
			body.Set("properties.hasImmutabilityPolicy", s.Get(r.ID.Child("immutabilityPolicies/default")) != nil)
		},
		Echo: echoInput,
	}
}

func immutabilityPolicy() arm.Type {
	locked := func(body arm.Object) bool { return body.Text("properties.state") == "Locked" }
	return arm.Type{
		Name: storageAccountType + "/blobServices/containers/immutabilityPolicies", Stateless: true, Create: ok, Delete: withBody,
		Prepare: func(w *arm.Write) *arm.Error {
			if locked(w.Old) {
				return conflict("ContainerImmutabilityPolicyLocked", "The operation is not allowed on a locked immutability policy.")
			}
			w.Body["etag"] = newETag()
			w.Body.Set("properties.state", "Unlocked")
			return nil
		},
		Guard: func(_ *arm.Request, r *arm.Resource) *arm.Error {
			if locked(r.Body) {
				return conflict("ContainerImmutabilityPolicyLocked", "The operation is not allowed on a locked immutability policy.")
			}
			return nil
		},
		Actions: map[string]arm.Action{"POST lock": func(_ *arm.Request, r *arm.Resource) *arm.Reply {
			r.Body.Set("properties.state", "Locked")
			return arm.OK(r.Body)
		}},
	}
}

func fileShare() arm.Type {
	return arm.Type{
		Name: storageAccountType + "/fileServices/shares", Stateless: true, Merge: true, Whole: []string{"properties.metadata"},
		Defaults: arm.JSON(`{"properties": {"leaseStatus": "unlocked", "leaseState": "available", "signedIdentifiers": [], "shareQuota": 102400}}`),
		Missing:  missing("ShareNotFound", "The specified share does not exist."),
		Prepare: func(w *arm.Write) *arm.Error {
			if w.Store.Get(w.ID.Top()).Body.Text("sku.tier") == "Premium" {
				w.Body.Default("properties.accessTier", "Premium")
			}
			w.Body.Default("properties.accessTier", "TransactionOptimized")
			w.Keep("properties.accessTierChangeTime", arm.Now())
			touch(w)
			return nil
		},
		Echo: echoInput,
	}
}

func localUser() arm.Type {
	return arm.Type{
		Name: storageAccountType + "/localUsers", Stateless: true, Create: ok,
		Defaults: arm.JSON(`{"properties": {"hasSharedKey": false, "hasSshKey": false, "hasSshPassword": false}}`),
		Secret:   []string{"properties.sshAuthorizedKeys"},
		Prepare: func(w *arm.Write) *arm.Error {
			w.Keep("properties.sid", "S-1-2-0-"+strings.ToUpper(randomLabel(10)))
			return nil
		},
		Actions: map[string]arm.Action{
			"POST regeneratePassword": func(_ *arm.Request, r *arm.Resource) *arm.Reply {
				r.Body.Set("properties.hasSshPassword", true)
				return arm.OK(arm.Object{"sshPassword": randomKey(24)})
			},
			"POST listKeys": func(_ *arm.Request, r *arm.Resource) *arm.Reply { return arm.OK(r.Hidden.Object("properties").Clone()) },
		},
	}
}

// nameReplicationPolicy gives a policy that is put as "default" the name that Azure picks.
func nameReplicationPolicy(q *arm.Request) *arm.Reply {
	if q.ID.Name == "default" {
		q.ID = q.ID.Parent().Child("objectReplicationPolicies/" + uuid.NewString())
	}
	return nil
}

func objectReplicationPolicy() arm.Type {
	return arm.Type{
		Name: storageAccountType + "/objectReplicationPolicies", Stateless: true, Create: ok,
		Missing: missing("ObjectReplicationPolicyNotFound", "The object replication policy {name} was not found."),
		Prepare: func(w *arm.Write) *arm.Error {
			w.Body.Set("properties.policyId", w.ID.Name)
			for _, rule := range w.Body.Objects("properties.rules") {
				rule["ruleId"] = cmp.Or(rule.Text("ruleId"), uuid.NewString())
			}
			return nil
		},
	}
}

func plainStorageTypes() []arm.Type {
	modified := func(w *arm.Write) *arm.Error {
		w.Body.Set("properties.lastModifiedTime", arm.Now())
		return nil
	}
	return []arm.Type{{
		Name: storageAccountType + "/queueServices/queues", Stateless: true, Create: ok, Delete: noContent,
		Defaults: arm.JSON(`{"properties": {"metadata": {}, "approximateMessageCount": 0}}`),
		Missing:  missing("QueueNotFound", "The specified queue does not exist."),
	}, {
		Name: storageAccountType + "/tableServices/tables", Stateless: true, Create: ok, Delete: noContent,
		Defaults: arm.JSON(`{"properties": {"signedIdentifiers": []}}`),
		Missing:  missing("ResourceNotFound", "The specified resource does not exist."),
		Prepare: func(w *arm.Write) *arm.Error {
			w.Body.Set("properties.tableName", w.ID.Name)
			return nil
		},
	}, {
		Name: storageAccountType + "/managementPolicies", Stateless: true, Create: ok, Prepare: modified,
		Missing: missing("ManagementPolicyNotFound", "No ManagementPolicy found for the account."),
	}, {
		Name: storageAccountType + "/inventoryPolicies", Stateless: true, Create: ok, Prepare: modified,
		Missing: missing("BlobInventoryPolicyNotFound", "No inventory policy found for the account."),
	}, {
		// A scope can only be disabled.
		Name: storageAccountType + "/encryptionScopes", Stateless: true, Implicit: true, Merge: true, Prepare: modified,
		Defaults: arm.JSON(`{"properties": {"source": "Microsoft.Storage", "state": "Enabled"}}`),
	}}
}
