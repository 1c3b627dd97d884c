// Package packaged gives Go code the CRDs that can't be derived from a kind.
package packaged

import "embed"

// ConfigCRDs holds, in crds/, the CRDs of the configurations and their usages.
//
//go:embed crds/azure.*upbound.io_*providerconfig*.yaml crds/azuread.*upbound.io_*providerconfig*.yaml
var ConfigCRDs embed.FS
