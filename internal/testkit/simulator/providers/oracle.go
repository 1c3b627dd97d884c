package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func oracle() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: "Oracle.Database/exascaleDbStorageVaults", Defaults: arm.JSON(`{"properties": {"timeZone": "UTC", "lifecycleState": "Available"}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			size := w.Body.Number("properties.highCapacityDatabaseStorageInput.totalSizeInGbs")
			w.Body.Set("properties.highCapacityDatabaseStorage", arm.Object{"totalSizeInGbs": size, "availableSizeInGbs": size})
			return nil
		},
	}}}
}
