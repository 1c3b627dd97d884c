// Package search declares the kinds of provider-azure-search.
package search

import . "github.com/providerazure/provider-azure/internal/model/declare"

// Resources returns the member's declarations.
func Resources() []Declaration {
	return []Declaration{
		Resource("azurerm_search_service", TwoVersions(), BlankInStatus("query_keys.key")),
		Resource("azurerm_search_shared_private_link_service", Example("subresource_name", "blob")),
	}
}
