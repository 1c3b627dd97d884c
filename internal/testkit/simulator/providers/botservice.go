package providers

import (
	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

func botService() arm.Provider {
	const botType = "Microsoft.BotService/botServices"
	return arm.Provider{
		Types: []arm.Type{{
			Name:    botType + "/channels",
			Actions: map[string]arm.Action{"POST listChannelWithKeys": listChannelWithKeys},
		}, {
			Name: botType + "/connections", Secret: []string{"properties.clientSecret"},
		}},
		Routes: map[string]arm.Handler{"POST Microsoft.BotService/listAuthServiceProviders": func(*arm.Request) *arm.Reply {
			var providers []arm.Object
			for _, name := range []string{"Aadv2", "GitHub", "Google", "oauth2"} {
				providers = append(providers, arm.Object{"properties": arm.Object{"id": uuid.NewSHA1(uuid.Nil, []byte(name)), "serviceProviderName": name}})
			}
			return arm.OK(arm.Object{"value": providers})
		}},
	}
}

// listChannelWithKeys returns a channel with the two keys of each of its sites.
func listChannelWithKeys(_ *arm.Request, r *arm.Resource) *arm.Reply {
	channel := r.Body.Clone()
	for _, site := range channel.Objects("properties.properties.sites") {
		name := site.Text("siteName")
		r.Hidden.Default(name, arm.Object{"siteId": randomLabel(11), "key": randomKey(32), "key2": randomKey(32)})
		site.Fill(r.Hidden.Object(name))
	}
	return arm.OK(channel)
}
