package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func moreC() []arm.Provider {
	return []arm.Provider{
		analyticsItems(), desktopVirtualization(), devices(), eventGrid(), fluidRelay(), hdInsight(), iotCentral(), logic(), azureMaps(),
		notificationHubs(), oracle(), paloAltoNetworks(), purview(),
	}
}
