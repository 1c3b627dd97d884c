package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func moreB() []arm.Provider {
	return []arm.Provider{}
}
