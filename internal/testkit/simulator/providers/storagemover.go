package providers

import (
	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func storageMover() arm.Provider {
	var types []arm.Type
	for _, child := range []string{"", "/agents", "/endpoints", "/projects", "/projects/jobDefinitions"} {
		types = append(types, arm.Type{Name: "Microsoft.StorageMover/storageMovers" + child, Create: ok, Delete: asyncDelete})
	}
	return arm.Provider{Types: types}
}
