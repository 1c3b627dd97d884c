package arm

import (
	"net/http"
	"slices"
	"strings"
)

// Regions lists the locations that the simulator accepts, besides "global".
var Regions = strings.Fields(`
	australiacentral australiacentral2 australiaeast australiasoutheast austriaeast belgiumcentral brazilsouth
	brazilsoutheast canadacentral canadaeast centralindia centralus centraluseuap chilecentral chinaeast chinaeast2
	chinaeast3 chinanorth chinanorth2 chinanorth3 denmarkeast eastasia eastus eastus2 eastus2euap francecentral
	francesouth germanynorth germanywestcentral indonesiacentral israelcentral italynorth japaneast japanwest
	jioindiacentral jioindiawest koreacentral koreasouth malaysiawest mexicocentral newzealandnorth northcentralus
	northeurope norwayeast norwaywest polandcentral qatarcentral southafricanorth southafricawest southcentralus
	southeastasia southindia spaincentral swedencentral swedensouth switzerlandnorth switzerlandwest uaecentral
	uaenorth uksouth ukwest usdodcentral usdodeast usgovarizona usgovtexas usgovvirginia westcentralus westeurope
	westindia westus westus2 westus3`)

// settleLocation gives the location its canonical name, and refuses an unknown or changed one.
func (w *Write) settleLocation(t *Type) *Error {
	given, old := w.Body.Text("location"), w.Old.Text("location")
	location := strings.ToLower(strings.ReplaceAll(given, " ", ""))
	isGroup := w.ID.Is(ResourceGroupType)
	switch {
	case t.Geography:
		return nil
	case location == "" && isGroup:
		return Errorf(http.StatusBadRequest, "LocationRequired", "The location property is required for this definition.")
	case location == "":
		if old != "" {
			w.Body["location"] = old
		}
		return nil
	case isGroup && !slices.Contains(Regions, location):
		return Errorf(http.StatusBadRequest, "LocationNotAvailableForResourceGroup",
			"The provided location '%s' is not available for resource group. List of available regions is '%s'.", given, strings.Join(Regions, ","))
	case location != "global" && !slices.Contains(Regions, location):
		return Errorf(http.StatusBadRequest, "LocationNotAvailableForResourceType",
			"The provided location '%s' is not available for resource type '%s'. List of available regions for the resource type is '%s'.",
			given, w.ID.Type, strings.Join(Regions, ","))
	case old != "" && old != location && isGroup:
		return Errorf(http.StatusConflict, "InvalidResourceGroupLocation",
			"Invalid resource group location '%s'. The Resource group already exists in location '%s'.", given, old)
	case old != "" && old != location:
		return Errorf(http.StatusConflict, "InvalidResourceLocation",
			"The resource '%s' already exists in location '%s' in resource group '%s'. A resource with the same name cannot be created in location '%s'. Please select a new resource name.",
			w.ID.Name, old, w.ID.Group, given)
	}
	w.Body["location"] = location
	return nil
}
