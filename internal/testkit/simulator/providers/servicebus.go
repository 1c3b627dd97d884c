package providers

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	serviceBusType = "Microsoft.ServiceBus/namespaces"
	// forever is the longest duration that Service Bus has.
	forever = "P10675199DT2H48M5.4775807S"
)

func serviceBus() arm.Provider {
	const (
		common   = `"status": "Active", "enableBatchedOperations": true, "autoDeleteOnIdle": "` + forever + `"`
		sent     = `"maxMessageSizeInKilobytes": 256, "requiresDuplicateDetection": false, "duplicateDetectionHistoryTimeWindow": "PT10M", "enablePartitioning": false, "enableExpress": false, "sizeInBytes": 0`
		received = `"lockDuration": "PT1M", "requiresSession": false, "deadLetteringOnMessageExpiration": false, "maxDeliveryCount": 10, "messageCount": 0`
	)
	entity := func(name string, defaults ...string) arm.Type {
		return messagingEntity(serviceBusType+name, `{"properties": {`+strings.Join(defaults, ",")+`}}`, prepareBusEntity)
	}
	queue, topic := entity("/queues", common, sent, received), entity("/topics", common, sent, `"supportOrdering": true`)
	subscription := entity("/topics/subscriptions", common, received, `"isClientAffine": false, "deadLetteringOnFilterEvaluationExceptions": true`)
	subscription.Stored = func(w *arm.Write) {
		if w.Old == nil {
			w.Put(w.ID.Child("rules/$Default"), arm.Object{})
		}
	}
	return arm.Provider{Types: append(
		messagingNamespace(serviceBusType, `{"sku": {"name": "Standard"}, "properties": {"premiumMessagingPartitions": 0}}`, func(w *arm.Write) *arm.Error {
			if w.Body.Text("sku.name") != "Premium" {
				w.Body.Delete("sku.capacity")
			}
			return nil
		}),
		arm.Type{Name: serviceBusType + "/disasterRecoveryConfigs", Actions: map[string]arm.Action{"POST breakPairing": constant(`{}`)}},
		queue, accessRules(queue.Name), topic, accessRules(topic.Name), subscription,
		messagingEntity(subscription.Name+"/rules", `{"properties": {"action": {}, "filterType": "SqlFilter"}}`, func(w *arm.Write) *arm.Error {
			if w.Body.Text("properties.filterType") == "SqlFilter" {
				w.Body.Delete("properties.correlationFilter")
				w.Body.Fill(arm.JSON(`{"properties": {"sqlFilter": {"sqlExpression": "1=1", "compatibilityLevel": 20}}}`))
			}
			return nil
		}),
	)}
}

func prepareBusEntity(w *arm.Write) *arm.Error {
	tier, properties := namespaceOf(w).Text("sku.name"), w.Body.Object("properties")
	switch {
	case tier == "Basic" && !w.ID.Is(serviceBusType+"/queues"):
		return badRequest("MessagingGatewayBadRequest", "Cannot operate on type Topic because the namespace '%s' is using 'Basic' tier.", w.ID.Top().Name)
	case w.Changes("properties.requiresSession") || w.Changes("properties.requiresDuplicateDetection") || w.Changes("properties.enablePartitioning"):
		return badRequest("MessagingGatewayBadRequest", "RequiresSession, RequiresDuplicateDetection and EnablePartitioning of an existing entity cannot be changed.")
	case tier == "Basic":
		properties.Default("defaultMessageTimeToLive", "P14D")
	}
	properties.Default("defaultMessageTimeToLive", forever)
	for _, name := range []string{"defaultMessageTimeToLive", "autoDeleteOnIdle", "lockDuration", "duplicateDetectionHistoryTimeWindow"} {
		if given := properties.Text(name); given != "" {
			properties[name] = spellTimeSpan(given)
		}
	}
	if !w.ID.Is(serviceBusType + "/topics/subscriptions") {
		size := cmp.Or(properties.Number("maxSizeInMegabytes"), 1024)
		if properties.Bool("enablePartitioning") && tier != "Premium" {
			size *= 16 // Each partition has the size that was asked for.
		}
		properties["maxSizeInMegabytes"] = size
	}
	return nil
}

var timeSpan = regexp.MustCompile(`^P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$`)

// spellTimeSpan writes a duration of whole seconds in its largest units, as .NET does: PT90S is PT1M30S.
func spellTimeSpan(given string) string {
	parts, total := timeSpan.FindStringSubmatch(given), 0
	units := []int{86400, 3600, 60, 1}
	for i := 1; i < len(parts); i++ {
		n, _ := strconv.Atoi(parts[i])
		total += n * units[i-1]
	}
	if total == 0 {
		return given
	}
	spelt := "P"
	for i, unit := range units {
		if total >= unit {
			spelt += fmt.Sprintf("%d%c", total/unit, "DHMS"[i])
		}
		if total %= unit; i == 0 && total > 0 {
			spelt += "T"
		}
	}
	return spelt
}
