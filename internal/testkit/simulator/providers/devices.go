package providers

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	iotHubType              = "Microsoft.Devices/IotHubs"
	provisioningServiceType = "Microsoft.Devices/provisioningServices"
	iotPoliciesPath         = "properties.authorizationPolicies"
)

func devices() arm.Provider {
	listPolicies := map[string]arm.Action{"POST listkeys": func(_ *arm.Request, r *arm.Resource) *arm.Reply {
		return arm.OK(arm.Object{"value": r.Hidden.Objects(iotPoliciesPath)})
	}}
	return arm.Provider{Routes: map[string]arm.Handler{
		"POST Microsoft.Devices/checkNameAvailability":       nameAvailable(iotHubType),
		"POST " + iotHubType + "/IotHubKeys/listkeys":        iotPolicy,
		"POST " + provisioningServiceType + "/keys/listkeys": iotPolicy,
	}, Types: []arm.Type{{
		Name: iotHubType, Create: async, Update: async, Delete: asyncDelete, Secret: []string{iotPoliciesPath}, Actions: listPolicies,
		Defaults: arm.JSON(`{"tags": {}, "properties": {"state": "Active", "ipFilterRules": [], "minTlsVersion": "1.2", "enableFileUploadNotifications": false,
			"eventHubEndpoints": {"events": {"retentionTimeInDays": 1, "partitionCount": 4}},
			"routing": {"endpoints": {"serviceBusQueues": [], "serviceBusTopics": [], "eventHubs": [], "storageContainers": []}, "routes": [],
				"fallbackRoute": {"name": "$fallback", "source": "DeviceMessages", "condition": "true", "endpointNames": ["events"], "isEnabled": false}},
			"storageEndpoints": {"$default": {"sasTtlAsIso8601": "PT1H", "connectionString": "", "containerName": ""}},
			"messagingEndpoints": {"fileNotifications": {"lockDurationAsIso8601": "PT1M", "ttlAsIso8601": "PT1H", "maxDeliveryCount": 10}},
			"cloudToDevice": {"maxDeliveryCount": 10, "defaultTtlAsIso8601": "PT1H",
				"feedback": {"lockDurationAsIso8601": "PT1M", "ttlAsIso8601": "PT1H", "maxDeliveryCount": 10}}}}`),
		Prepare: prepareIoTHub,
		Stored:  func(w *arm.Write) { w.Put(w.ID.Child("eventHubEndpoints/events"), nil) },
	}, {
		Name: iotHubType + "/eventHubEndpoints", Implicit: true, Stateless: true,
	}, {
		Name: iotHubType + "/eventHubEndpoints/ConsumerGroups", Stateless: true, Create: ok,
	}, {
		Name: iotHubType + "/certificates", Stateless: true,
		Prepare: func(w *arm.Write) *arm.Error {
			w.Body["etag"] = randomKey(8)
			return nil
		},
	}, {
		Name: provisioningServiceType, Secret: []string{iotPoliciesPath}, Actions: listPolicies,
		Prepare: func(w *arm.Write) *arm.Error {
			w.Keep("properties.serviceOperationsHostName", strings.ToLower(w.ID.Name)+".provisioning.simulator.test")
			keyIoTPolicies(w, `[{"keyName": "provisioningserviceowner", "rights": "ServiceConfig, DeviceConnect, EnrollmentWrite"}]`)
			return nil
		},
	}}}
}

func prepareIoTHub(w *arm.Write) *arm.Error {
	name := strings.ToLower(w.ID.Name)
	w.Body["etag"] = randomKey(8)
	w.Keep("properties.hostName", name+".devices.simulator.test")
	w.Keep("properties.eventHubEndpoints.events.path", name)
	w.Keep("properties.eventHubEndpoints.events.endpoint", "sb://iothub-ns-"+randomLabel(10)+".servicebus.simulator.test/")
	keyIoTPolicies(w, `[{"keyName": "iothubowner", "rights": "RegistryWrite, ServiceConnect, DeviceConnect"},
		{"keyName": "service", "rights": "ServiceConnect"}, {"keyName": "device", "rights": "DeviceConnect"},
		{"keyName": "registryRead", "rights": "RegistryRead"}, {"keyName": "registryReadWrite", "rights": "RegistryWrite"}]`)
	maskIoTEndpoint(w.Body.Object("properties.storageEndpoints.$default"))
	endpoints := w.Body.Object("properties.routing.endpoints")
	for sort := range endpoints {
		for _, endpoint := range endpoints.Objects(sort) {
			maskIoTEndpoint(endpoint)
		}
	}
	return nil
}

var (
	iotEndpointKey  = regexp.MustCompile(`(SharedAccessKey|AccountKey)=[^;]+`)
	iotEndpointHost = regexp.MustCompile(`(sb://[^:/;]+)/;`)
)

// maskIoTEndpoint hides an endpoint's keys, and adds the AMQP port to its address.
func maskIoTEndpoint(endpoint arm.Object) {
	if connection := endpoint.Text("connectionString"); connection != "" {
		endpoint["connectionString"] = iotEndpointHost.ReplaceAllString(iotEndpointKey.ReplaceAllString(connection, "$1=****"), "$1:5671/;")
	}
	for _, key := range []string{"primaryKey", "secondaryKey"} {
		if endpoint.Text(key) != "" {
			endpoint[key] = "****"
		}
	}
}

// keyIoTPolicies gives a new resource its initial policies, and each policy the keys that it lacks.
// An update without policies keeps those that there are.
func keyIoTPolicies(w *arm.Write, initial string) {
	if w.Old == nil {
		w.Body.Fill(arm.JSON(`{"properties": {"authorizationPolicies": ` + initial + `}}`))
	}
	for _, policy := range w.Body.Objects(iotPoliciesPath) {
		policy.Default("primaryKey", randomKey(32))
		policy.Default("secondaryKey", randomKey(32))
	}
}

func iotPolicy(q *arm.Request) *arm.Reply {
	name := q.ID.Parent().Name
	for _, policy := range q.Store.Get(q.ID.Top()).Hidden.Objects(iotPoliciesPath) {
		if strings.EqualFold(policy.Text("keyName"), name) {
			return arm.OK(policy)
		}
	}
	return arm.Errorf(http.StatusNotFound, "KeyNameNotFound", "The key '%s' was not found.", name).Reply()
}
