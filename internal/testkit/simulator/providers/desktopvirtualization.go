package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

func desktopVirtualization() arm.Provider {
	const registration = "properties.registrationInfo"
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.DesktopVirtualization/hostPools", Stateless: true,
		// A write can only ask for a new token, or for none. No read shows it.
		Stored: func(w *arm.Write) {
			pool := w.Store.Get(w.ID)
			switch w.Input.Text(registration + ".registrationTokenOperation") {
			case "Update":
				pool.Hidden.Set("registration", arm.Object{"expirationTime": w.Input.Text(registration + ".expirationTime"), "token": randomKey(96)})
			case "Delete":
				pool.Hidden.Delete("registration")
			}
			pool.Body.Delete(registration)
		},
		Actions: map[string]arm.Action{"POST retrieveRegistrationToken": func(_ *arm.Request, pool *arm.Resource) *arm.Reply {
			return arm.OK(pool.Hidden.Object("registration").Clone())
		}},
	}}}
}
