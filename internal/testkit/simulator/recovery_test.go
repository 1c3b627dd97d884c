package simulator_test

import (
	"net/http"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

func TestAShareIsBackedUpThroughItsAccountsContainer(t *testing.T) {
	c := start(t, simulator.Options{})
	vault, account := c.group+"/providers/Microsoft.RecoveryServices/vaults/v", c.group+"/providers/Microsoft.Storage/storageAccounts/files"
	container := vault + "/backupFabrics/Azure/protectionContainers/files"
	c.put(vault, located)
	c.put(account, `{"location":"westeurope","kind":"StorageV2","sku":{"name":"Standard_LRS"}}`)
	c.put(account+"/fileServices/default/shares/docs", `{}`)
	equal(t, "the shares on offer before registering", len(c.get(vault+"/backupProtectableItems").Objects("value")), 0)

	c.want(http.StatusAccepted, "", "PUT", container, `{"properties":{"sourceResourceId":"`+account+`"}}`)
	share := c.get(vault + "/backupProtectableItems").Objects("value")[0]
	equal(t, "the share on offer", share.Text("properties.friendlyName"), "docs")
	item := container + "/protectedItems/" + share.Text("name")
	c.put(item, `{"properties":{"workloadType":"AzureFileShare"}}`)
	equal(t, "the shares still on offer", len(c.get(vault+"/backupProtectableItems").Objects("value")), 0)
	equal(t, "the item's manager", c.get(vault + "/backupProtectedItems").Objects("value")[0].Text("properties.backupManagementType"), "AzureStorage")
	c.want(http.StatusBadRequest, "BMSUserErrorContainerHasDatasources", "DELETE", container, "")
	c.want(http.StatusBadRequest, "BMSUserErrorVaultDeletionNotAllowed", "DELETE", vault, "")

	c.finish(c.do("DELETE", item, ""))
	c.want(http.StatusAccepted, "", "DELETE", container, "")
	c.want(http.StatusNotFound, "ResourceNotFound", "GET", container, "")
}

func TestSiteRecoveryIsReadAsAnotherModel(t *testing.T) {
	c := start(t, simulator.Options{})
	vault := c.group + "/providers/Microsoft.RecoveryServices/vaults/v"
	policy, site := vault+"/replicationPolicies/p", vault+"/replicationFabrics/site"
	c.put(vault, located)
	c.put(policy, `{"properties":{"providerSpecificInput":{"recoveryPointHistoryDuration":2}}}`)
	c.finish(c.do("PATCH", policy, `{"properties":{"replicationProviderSettings":{"recoveryPointHistoryDuration":3}}}`))
	equal(t, "the retention", c.get(policy).Number("properties.providerSpecificDetails.recoveryPointHistoryDurationInHours"), 3)

	c.put(site, `{"properties":{"customDetails":{"instanceType":"HyperVSite"}}}`)
	equal(t, "a site's containers", len(c.get(vault+"/replicationProtectionContainers").Objects("value")), 1)
	c.finish(c.do("POST", site+"/remove", ""))
	equal(t, "the containers that are left", len(c.get(vault+"/replicationProtectionContainers").Objects("value")), 0)
}
