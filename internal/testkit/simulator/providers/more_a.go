package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func moreA() []arm.Provider {
	return []arm.Provider{}
}
