package providers

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const cosmosType = "Microsoft.DocumentDB/databaseAccounts"

func cosmosDB() arm.Provider {
	running := arm.Answer{Status: http.StatusOK, Poll: accepted.Poll}
	types := []arm.Type{{
		Name: cosmosType + "/services", Stateless: true, Create: accepted, Update: accepted, Delete: asyncDelete,
		Defaults: arm.JSON(`{"properties": {"status": "Running"}}`),
	}, {
		Name: cosmosType, Merge: true, Whole: []string{"properties.backupPolicy"}, Create: running, Update: running, Delete: asyncDelete,
		Defaults: arm.JSON(`{"kind": "GlobalDocumentDB", "tags": {}, "identity": {"type": "None"}, "properties": {"publicNetworkAccess": "Enabled",
			"enableAutomaticFailover": true, "enableMultipleWriteLocations": false, "isVirtualNetworkFilterEnabled": false, "virtualNetworkRules": [],
			"disableKeyBasedMetadataWriteAccess": false, "enableFreeTier": false, "enableAnalyticalStorage": false,
			"analyticalStorageConfiguration": {"schemaType": "WellDefined"}, "databaseAccountOfferType": "Standard", "defaultIdentity": "FirstPartyIdentity",
			"networkAclBypass": "None", "disableLocalAuth": false, "enablePartitionMerge": false, "enableBurstCapacity": false, "minimalTlsVersion": "Tls12",
			"consistencyPolicy": {"defaultConsistencyLevel": "Session", "maxIntervalInSeconds": 5, "maxStalenessPrefix": 100},
			"cors": [], "capabilities": [], "ipRules": [], "networkAclBypassResourceIds": [], "backupPolicy": {"type": "Periodic"}}}`),
		Prepare: prepareCosmosAccount,
		Busy: func(_ *arm.Request, r *arm.Resource) *arm.Error {
			return arm.Errorf(http.StatusPreconditionFailed, "PreconditionFailed", "There is already an operation in progress which requires exclusive lock on this service %s.", r.ID.Name)
		},
		Actions: map[string]arm.Action{
			"POST listKeys": func(_ *arm.Request, r *arm.Resource) *arm.Reply { return arm.OK(cosmosKeys(r)) },
			"POST readonlykeys": func(_ *arm.Request, r *arm.Resource) *arm.Reply {
				return arm.OK(pick(cosmosKeys(r), "primaryReadonlyMasterKey", "secondaryReadonlyMasterKey"))
			},
			"POST listConnectionStrings":  listCosmosConnections,
			"POST failoverPriorityChange": failOverCosmos,
		},
	}, mongoCluster()}
	for _, name := range strings.Fields(`/sqlDatabases/containers/storedProcedures /sqlDatabases/containers/triggers /sqlDatabases/containers/userDefinedFunctions
		/sqlRoleDefinitions /sqlRoleAssignments /mongodbRoleDefinitions /mongodbUserDefinitions`) {
		types = append(types, arm.Type{
			Name: cosmosType + name, Stateless: true, Create: accepted, Update: accepted, Delete: asyncDelete, Secret: []string{"properties.options", "properties.password"},
		})
	}
	for name, prepare := range map[string]func(*arm.Write) *arm.Error{
		"/sqlDatabases": nil, "/sqlDatabases/containers": prepareCosmosContainer, "/mongodbDatabases": nil, "/mongodbDatabases/collections": nil,
		"/cassandraKeyspaces": nil, "/cassandraKeyspaces/tables": nil, "/gremlinDatabases": nil, "/gremlinDatabases/graphs": nil, "/tables": nil,
	} {
		types = append(types, arm.Type{
			Name: cosmosType + name, Stateless: true, Create: accepted, Update: accepted, Delete: asyncDelete,
			Secret: []string{"properties.options"}, Prepare: prepare, Stored: provisionThroughput,
		}, arm.Type{
			Name: cosmosType + name + "/throughputSettings", Stateless: true, Implicit: true, Update: accepted, Prepare: prepareThroughput,
		})
	}
	return arm.Provider{Types: types, Routes: map[string]arm.Handler{
		"HEAD Microsoft.DocumentDB/databaseAccountNames/*": func(q *arm.Request) *arm.Reply {
			if len(q.Store.Named(cosmosType, q.ID.Name)) > 0 {
				return arm.Respond(http.StatusOK, nil)
			}
			return arm.Respond(http.StatusNotFound, nil)
		},
	}}
}

func prepareCosmosAccount(w *arm.Write) *arm.Error {
	regions := byFailoverPriority(w.Body.Objects("properties.locations"))
	writer := w.Old.Objects("properties.failoverPolicies")
	switch {
	case w.Old == nil && len(w.Store.Named(cosmosType, w.ID.Name)) > 0:
		return badRequest("BadRequest", "DatabaseAccount name '%s' already exists.", w.ID.Name)
	case len(regions) == 0:
		return badRequest("BadRequest", "Locations must not be empty.")
	case len(writer) > 0 && regionOf(writer[0]) != regionOf(regions[0]):
		return badRequest("BadRequest", "Cannot change the write region in an update. Change the failover priorities instead.")
	}
	placeCosmosAccount(w.ID, w.Body, regions)
	if w.Body.Text("properties.backupPolicy.type") == "Periodic" {
		w.Body.Fill(arm.JSON(`{"properties": {"backupPolicy": {"periodicModeProperties":
			{"backupIntervalInMinutes": 240, "backupRetentionIntervalInHours": 8, "backupStorageRedundancy": "Geo"}}}}`))
	} else {
		w.Body.Default("properties.backupPolicy.continuousModeProperties.tier", "Continuous30Days")
	}
	w.Keep("properties.instanceId", uuid.NewString())
	w.Keep("properties.documentEndpoint", cosmosEndpoint(w.ID.Name))
	return nil
}

func cosmosEndpoint(label string) string {
	return "https://" + label + ".documents.simulator.test:443/"
}

func regionOf(location arm.Object) string {
	return strings.ToLower(strings.ReplaceAll(location.Text("locationName"), " ", ""))
}

func byFailoverPriority(regions []arm.Object) []arm.Object {
	slices.SortFunc(regions, func(a, b arm.Object) int {
		return cmp.Compare(a.Number("failoverPriority"), b.Number("failoverPriority"))
	})
	return regions
}

// placeCosmosAccount writes the four lists in which an account shows its regions. The first region takes the writes.
func placeCosmosAccount(id arm.ID, account arm.Object, regions []arm.Object) {
	var policies []arm.Object
	for _, region := range regions {
		label := id.Name + "-" + regionOf(region)
		region["id"], region["documentEndpoint"], region["provisioningState"] = label, cosmosEndpoint(label), "Succeeded"
		region.Fill(arm.Object{"failoverPriority": 0, "isZoneRedundant": false})
		policies = append(policies, pick(region, "id", "locationName", "failoverPriority"))
	}
	writers := regions[:1]
	if account.Bool("properties.enableMultipleWriteLocations") {
		writers = regions
	}
	for name, list := range map[string][]arm.Object{"locations": regions, "readLocations": regions, "writeLocations": writers, "failoverPolicies": policies} {
		account.Set("properties."+name, list)
	}
}

func failOverCosmos(q *arm.Request, account *arm.Resource) *arm.Reply {
	regions, priorities := account.Body.Clone().Objects("properties.locations"), map[string]float64{}
	for _, policy := range q.Input.Objects("failoverPolicies") {
		priorities[regionOf(policy)] = policy.Number("failoverPriority")
	}
	for _, region := range regions {
		priority, named := priorities[regionOf(region)]
		if !named || len(priorities) != len(regions) {
			return badRequest("BadRequest", "The failover policies must name each of the account's regions.").Reply()
		}
		region["failoverPriority"] = priority
	}
	placeCosmosAccount(account.ID, account.Body, byFailoverPriority(regions))
	return q.Accepted(accepted.Poll, nil)
}

var cosmosKeyNames = []struct{ name, description string }{
	{"primaryMasterKey", "Primary"}, {"secondaryMasterKey", "Secondary"},
	{"primaryReadonlyMasterKey", "Primary Read-Only"}, {"secondaryReadonlyMasterKey", "Secondary Read-Only"},
}

func cosmosKeys(account *arm.Resource) arm.Object {
	for _, key := range cosmosKeyNames {
		account.Hidden.Default("keys."+key.name, randomKey(64))
	}
	return account.Hidden.Object("keys")
}

func listCosmosConnections(_ *arm.Request, account *arm.Resource) *arm.Reply {
	var connections []arm.Object
	for _, key := range cosmosKeyNames {
		connections = append(connections, arm.Object{
			"description":      key.description + " SQL Connection String",
			"connectionString": "AccountEndpoint=" + cosmosEndpoint(account.ID.Name) + ";AccountKey=" + cosmosKeys(account).Text(key.name) + ";",
		})
	}
	return arm.OK(arm.Object{"connectionStrings": connections})
}

func prepareCosmosContainer(w *arm.Write) *arm.Error {
	const keyPath, excludedPath = "properties.resource.partitionKey.paths", "properties.resource.indexingPolicy.excludedPaths"
	if w.Old != nil && !slices.Equal(w.Old.Texts(keyPath), w.Body.Texts(keyPath)) {
		return badRequest("BadRequest", "Document collection partition key cannot be changed.")
	}
	w.Body.Fill(pick(w.Old, "properties.resource.conflictResolutionPolicy"))
	w.Body.Fill(arm.JSON(`{"properties": {"resource": {"indexingPolicy": {"indexingMode": "consistent", "automatic": true}, "uniqueKeyPolicy": {"uniqueKeys": []},
		"conflictResolutionPolicy": {"mode": "LastWriterWins", "conflictResolutionPath": "/_ts", "conflictResolutionProcedure": ""}}}}`))
	if w.Body.Text("properties.resource.indexingPolicy.indexingMode") == "none" {
		return nil
	}
	excluded, etag := w.Body.Objects(excludedPath), `/"_etag"/?`
	if len(excluded) == 0 {
		w.Body.Default("properties.resource.indexingPolicy.includedPaths", []arm.Object{{"path": "/*"}})
	}
	if !slices.ContainsFunc(excluded, func(p arm.Object) bool { return p.Text("path") == etag }) {
		w.Body.Set(excludedPath, append(excluded, arm.Object{"path": etag}))
	}
	return nil
}

// provisionThroughput gives a new database or container the throughput that its options ask for. It can get none later.
func provisionThroughput(w *arm.Write) {
	if options := w.Input.Object("properties.options"); w.Old == nil && len(options) > 0 {
		settings := w.Store.Save(w.ID.Child("throughputSettings/default"), arm.Object{})
		settings.Body.Set("properties.resource", options)
		scaleToIdle(settings.Body)
	}
}

const autoscalePath = "properties.resource.autoscaleSettings.maxThroughput"

func prepareThroughput(w *arm.Write) *arm.Error {
	switch {
	case w.Old == nil:
		return w.Store.Missing(w.ID)
	case (w.Old.Get(autoscalePath) == nil) != (w.Body.Get(autoscalePath) == nil):
		return badRequest("BadRequest", "Changing between manual and autoscale throughput takes a migration.")
	}
	scaleToIdle(w.Body)
	return nil
}

// scaleToIdle shows autoscaled throughput at its floor, a tenth of the maximum.
func scaleToIdle(settings arm.Object) {
	if most := settings.Number(autoscalePath); most > 0 {
		settings.Set("properties.resource.throughput", most/10)
	}
}
