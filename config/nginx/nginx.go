// Package nginx declares the kinds of provider-azure-nginx.
package nginx

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_nginx_api_key",
			// azurerm takes only a time in the next two years.
			Example("end_date_time", "2028-12-01T00:00:00Z"),
		),
		Resource("azurerm_nginx_certificate",
			Example("certificate_virtual_path", "/etc/nginx/tls/example.crt"), Example("key_virtual_path", "/etc/nginx/tls/example.key"),
		),
		Resource("azurerm_nginx_configuration",
			Example("root_file", "/etc/nginx/nginx.conf"), Example("config_file.virtual_path", "/etc/nginx/nginx.conf"),
			Example("config_file.content", "aHR0cCB7fQo="),
		),
		Resource("azurerm_nginx_deployment",
			Example("sku", "standardv3_Monthly"), Example("capacity", 20), Example("frontend_public.ip_address", Any), Example("network_interface.subnet_id", Any),
			ExampleOf("azurerm_subnet", "delegation.service_delegation.name", "NGINX.NGINXPLUS/nginxDeployments"),
		),
	}
}
