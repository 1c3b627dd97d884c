package facts

import (
	"slices"
	"strings"
)

// doubtful lists the paths at which all recordings agree only because they were made alike, which no
// comparison of them can show. Nothing at or below such a path becomes a fill or a withholding.
// Types lack "Microsoft.", and paths their first "properties.".
var doubtful = slices.Concat(
	// The value follows from another that was written, or from the resource's name.
	[]doubt{
		{"ApiManagement/service/apis", "isCurrent"},
		{"App/containerApps", "configuration.ingress.traffic"},
		{"Cache/redis", "replicasPerMaster replicasPerPrimary"},
		{"Cache/redisEnterprise", "redundancyMode"},
		{"CognitiveServices/accounts/deployments", "capabilities currentCapacity rateLimits"},
		{"Communication/emailServices/domains", "fromSenderDomain mailFromSenderDomain verificationStates"},
		{"Compute/disks", "diskIOPSReadWrite diskMBpsReadWrite diskSizeBytes"},
		{"Compute/virtualMachines", "osProfile.linuxConfiguration storageProfile.osDisk"},
		{"Compute/virtualMachineScaleSets", "virtualMachineProfile.osProfile.linuxConfiguration virtualMachineProfile.storageProfile.osDisk"},
		{"ContainerService/managedClusters", "agentPoolProfiles.*.maxPods agentPoolProfiles.*.osDiskSizeGB agentPoolProfiles.*.osDiskType " +
			"identityProfile networkProfile oidcIssuerProfile.issuerURL"},
		{"ContainerService/managedClusters/agentPools", "maxPods osDiskSizeGB osDiskType upgradeSettings"},
		{"DataProtection/backupVaults", "secureScore securitySettings.softDeleteSettings.retentionDurationInDays"},
		{"DBforMariaDB/servers/configurations", "dataType defaultValue isDynamicConfig"},
		{"DBforMariaDB/servers/databases", "collation"},
		{"DBforMySQL/flexibleServers", "replicationRole storage.iops"},
		{"DBforMySQL/flexibleServers/configurations", "dataType isDynamicConfig isReadOnly"},
		{"DBforPostgreSQL/flexibleServers", "replica replicationRole storage.iops storage.tier"},
		{"DBforPostgreSQL/flexibleServers/configurations", "dataType defaultValue isDynamicConfig isReadOnly"},
		{"DocumentDB/databaseAccounts", "EnabledApiTypes failoverPolicies readLocations writeLocations " +
			"locations.*.documentEndpoint locations.*.failoverPriority locations.*.id"},
		{"DocumentDB/databaseAccounts/mongodbDatabases/collections", "resource.indexes"},
		{"DocumentDB/databaseAccounts/mongodbDatabases/throughputSettings", "resource.throughput"},
		{"DocumentDB/databaseAccounts/sqlDatabases/throughputSettings", "resource.throughput"},
		{"EventHub/namespaces/eventhubs", "partitionIds retentionDescription"},
		{"Network/networkInterfaces", "ipConfigurations.*.properties.primary"},
		{"Network/privateLinkServices", "ipConfigurations.*.properties.primary"},
		{"Network/trafficmanagerprofiles", "monitorConfig.profileMonitorStatus"},
		{"Network/virtualNetworks/subnets", "delegations.*.properties.actions"},
		{"Sql/servers/databases", "currentBackupStorageRedundancy maxLogSizeBytes"},
		{"Sql/servers/elasticPools", "maxSizeBytes"},
	},
	// The value follows from another resource: the parent, a sibling, or one that is referred to.
	[]doubt{
		{"alertsManagement/smartDetectorAlertRules", "detector"},
		{"AppConfiguration/configurationStores/snapshots", "size"},
		{"Authorization/roleAssignments", "principalType"},
		{"CognitiveServices/accounts/projects", "isDefault"},
		{"Insights/diagnosticSettings", "location metrics"},
		{"KubernetesConfiguration/extensions", "aksAssignedIdentity identity"},
		{"Kusto/clusters/databases/principalAssignments", "principalName"},
		{"Kusto/clusters/principalAssignments", "principalName"},
		{"Network/trafficmanagerprofiles/AzureEndpoints", "endpointMonitorStatus priority"},
		{"Network/trafficmanagerprofiles/ExternalEndpoints", "endpointMonitorStatus priority"},
		{"Network/trafficmanagerprofiles/NestedEndpoints", "endpointMonitorStatus priority"},
		{"Network/virtualNetworks/virtualNetworkPeerings", "peeringState peeringSyncLevel"},
		{"Storage/storageAccounts/blobServices", "sku"},
		{"Storage/storageAccounts/fileServices", "sku"},
		{"Storage/storageAccounts/fileServices/shares", "accessTier"},
	},
	// The value is the doing of the recording's subscription, or of its policies.
	[]doubt{
		{"Batch/batchAccounts", "dedicatedCoreQuota lowPriorityCoreQuota"},
		{"CognitiveServices/accounts", "armFeatures"},
		{"ContainerService/managedClusters", "addonProfiles"},
		{"Web/sites", "httpsOnly"},
	},
	// Azure returns the value to a read that asks for it.
	[]doubt{{"Insights/workbooks", "serializedData"}},
)

// A doubt is a type and its paths, with spaces between them.
type doubt struct{ typeName, paths string }

func (s *sample) doubts(path string) bool {
	path = strings.TrimPrefix(path, "properties.") + "."
	return slices.ContainsFunc(doubtful, func(d doubt) bool {
		return s.id.Is("Microsoft."+d.typeName) &&
			slices.ContainsFunc(strings.Fields(d.paths), func(doubted string) bool { return strings.HasPrefix(path, doubted+".") })
	})
}
