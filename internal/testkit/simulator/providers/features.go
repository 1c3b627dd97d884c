package providers

import (
	"net/http"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// knownFeatures are the preview features that exist. A subscription starts without them.
var knownFeatures = []string{"Microsoft.Compute/EncryptionAtHost", "Microsoft.ContainerService/EnableAPIServerVnetIntegrationPreview"}

// previewFeatures registers features at once. They change nothing else.
func previewFeatures() arm.Provider {
	const features = "Microsoft.Features/providers/features"
	set := func(wanted bool) arm.Handler {
		return func(q *arm.Request) *arm.Reply {
			if name, known := featureName(q.ID.Parent()); known {
				q.Store.Register(q.ID.Subscription, name, wanted)
			}
			return showFeature(q.Store, q.ID.Parent())
		}
	}
	return arm.Provider{Unregistered: knownFeatures, Routes: map[string]arm.Handler{
		"GET " + features + "/*":           func(q *arm.Request) *arm.Reply { return showFeature(q.Store, q.ID) },
		"POST " + features + "/register":   set(true),
		"POST " + features + "/unregister": set(false),
	}}
}

func featureName(id arm.ID) (name string, known bool) {
	name = id.Parent().Name + "/" + id.Name
	return name, slices.ContainsFunc(knownFeatures, func(feature string) bool { return strings.EqualFold(feature, name) })
}

func showFeature(s *arm.Store, id arm.ID) *arm.Reply {
	name, known := featureName(id)
	if !known {
		return arm.Errorf(http.StatusNotFound, "FeatureNotFound", "The feature '%s' could not be found.", id.Name).Reply()
	}
	return arm.OK(arm.Object{"id": id.String(), "name": name, "type": id.Type, "properties": arm.Object{"state": s.RegistrationState(id.Subscription, name)}})
}
