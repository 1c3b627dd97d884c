package providers

import (
	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	replicationFabricType    = recoveryVaultType + "/replicationFabrics"
	replicationContainerType = replicationFabricType + "/replicationProtectionContainers"
	networkMappingType       = replicationFabricType + "/replicationNetworks/replicationNetworkMappings"
)

func siteRecovery() arm.Provider {
	fabric := replicationType(replicationFabricType, nil)
	fabric.Deleted = removeWithin(networkMappingType)
	fabric.Stored = func(w *arm.Write) {
		if w.Old == nil && w.Body.Text("properties.customDetails.instanceType") == "HyperVSite" {
			w.Put(w.ID.Child("replicationProtectionContainers/"+uuid.NewString()), arm.Object{})
		}
	}
	return arm.Provider{Types: []arm.Type{
		fabric, replicationType(replicationContainerType, nil),
		replicationType(recoveryVaultType+"/replicationPolicies", func(_ arm.ID, p arm.Object) {
			move(p, "providerSpecificInput", "providerSpecificDetails")
			move(p, "replicationProviderSettings", "providerSpecificDetails")
			move(p, "providerSpecificDetails.recoveryPointHistoryDuration", "providerSpecificDetails.recoveryPointHistoryDurationInHours")
		}),
		replicationType(recoveryVaultType+"/replicationRecoveryPlans", func(_ arm.ID, p arm.Object) {
			move(p, "providerSpecificInput", "providerSpecificDetails")
		}),
		replicationType(replicationContainerType+"/replicationProtectionContainerMappings", func(id arm.ID, p arm.Object) {
			p.Set("sourceProtectionContainerFriendlyName", id.Parent().Name)
			move(p, "providerSpecificInput", "providerSpecificDetails")
			if p.Text("providerSpecificDetails.instanceType") == "A2A" {
				p.Default("providerSpecificDetails.agentAutoUpdateStatus", "Disabled")
			}
			p.Set("state", "Paired")
		}),
		replicationType(networkMappingType, func(id arm.ID, p arm.Object) {
			move(p, "fabricSpecificDetails.primaryNetworkId", "primaryNetworkId")
			move(p, "fabricSpecificDetails", "fabricSpecificSettings")
			move(p, "recoveryFabricName", "recoveryFabricFriendlyName")
			p.Set("recoveryFabricArmId", id.Top().Child("replicationFabrics/"+p.Text("recoveryFabricFriendlyName")).String())
		}),
		replicationType(replicationContainerType+"/replicationProtectedItems", showReplicatedMachine),
	}, Routes: map[string]arm.Handler{
		"GET " + recoveryVaultType + "/replicationProtectionContainers": func(q *arm.Request) *arm.Reply {
			return q.Page(inRecoveryVault(q, replicationContainerType), q.Store.Read)
		},
	}}
}

// replicationType returns a type of Site Recovery, which is written as one model and read as
// another. show, unless it is nil, turns the properties of the first into those of the second.
func replicationType(name string, show func(id arm.ID, properties arm.Object)) arm.Type {
	return arm.Type{
		Name: name, Stateless: true, Create: accepted, Update: accepted, Delete: asyncDelete,
		Prepare: func(w *arm.Write) *arm.Error {
			w.Body.Default("properties.friendlyName", w.ID.Name)
			if show != nil {
				show(w.ID, w.Body.Object("properties"))
			}
			return nil
		},
		Actions: map[string]arm.Action{"POST remove": func(q *arm.Request, r *arm.Resource) *arm.Reply {
			q.Store.Remove(r.ID)
			return q.Accepted(accepted.Poll, nil)
		}},
	}
}

// showReplicatedMachine reports an Azure machine, whose first replication takes no time.
func showReplicatedMachine(_ arm.ID, p arm.Object) {
	const details = "providerSpecificDetails."
	for from, to := range map[string]string{
		details + "recoveryContainerId": "recoveryContainerId", details + "recoveryResourceGroupId": details + "recoveryAzureResourceGroupId",
		details + "vmManagedDisks": details + "protectedManagedDisks", details + "vmDisks": details + "protectedDisks",
		details + "recoveryAvailabilitySetId": details + "recoveryAvailabilitySet", "recoveryAvailabilitySetId": details + "recoveryAvailabilitySet",
	} {
		move(p, from, to)
	}
	for _, name := range []string{"recoveryAzureVMName", "recoveryAzureVMSize", "selectedRecoveryAzureNetworkId", "selectedTfoAzureNetworkId"} {
		move(p, name, details+name)
	}
	p.Delete("vmNics", details+"managedDiskUpdateDetails")
	p.Set("recoveryFabricId", arm.ParseID(p.Text("recoveryContainerId")).Parent().String())
	p.Fill(arm.JSON(`{"protectionState": "Protected", "replicationHealth": "Normal", "providerSpecificDetails": {"vmProtectionState": "Protected"}}`))
}

// move gives the value at a path, if there is one, another path.
func move(o arm.Object, from, to string) {
	if v := o.Get(from); v != nil {
		o.Delete(from)
		o.Set(to, v)
	}
}
