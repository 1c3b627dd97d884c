// Package everything links all of azurerm. It is for the generator; a provider
// links only its own services.
package everything

import (
	"path"
	"reflect"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	azurerm "github.com/hashicorp/terraform-provider-azurerm/crossplane"
	"github.com/hashicorp/terraform-provider-azurerm/internal/provider"
)

// Resources returns every resource, and the folder of each one's service.
func Resources() (resources map[string]*schema.Resource, services map[string]string, err error) {
	registrations := map[string]azurerm.Service{}
	add := func(s azurerm.Service) { registrations[path.Base(reflect.TypeOf(s).PkgPath())] = s }
	for _, s := range provider.SupportedTypedServices() {
		add(s)
	}
	for _, s := range provider.SupportedUntypedServices() {
		add(s)
	}
	resources, services = map[string]*schema.Resource{}, map[string]string{}
	for folder, s := range registrations {
		own, err := azurerm.Resources(nil, s)
		if err != nil {
			return nil, nil, err
		}
		for name, r := range own {
			resources[name], services[name] = r, folder
		}
	}
	return resources, services, nil
}
