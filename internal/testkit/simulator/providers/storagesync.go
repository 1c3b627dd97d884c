package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func storageSync() arm.Provider {
	const groupType = "Microsoft.StorageSync/storageSyncServices/syncGroups"
	return arm.Provider{Types: []arm.Type{
		{Name: groupType + "/cloudEndpoints", Create: accepted, Update: accepted, Delete: asyncDelete},
		{Name: groupType + "/serverEndpoints", Create: accepted, Update: accepted, Delete: asyncDelete},
	}}
}
