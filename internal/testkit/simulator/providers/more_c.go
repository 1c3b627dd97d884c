package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func moreC() []arm.Provider {
	return []arm.Provider{}
}
