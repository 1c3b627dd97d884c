package providers

import (
	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func advisor() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.Advisor/recommendations/suppressions", Stateless: true, Create: ok, Delete: noContent,
		Prepare: func(w *arm.Write) *arm.Error {
			w.Keep("properties.suppressionId", uuid.NewString())
			return nil
		},
	}}}
}
