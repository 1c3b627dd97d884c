package reconcile

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	registrationPoll    = 2 * time.Second
	registrationTimeout = 30 * time.Minute
)

// register registers the resource providers that the configuration asks for,
// once, before the connection's first write.
func (c *Connection) register(ctx context.Context) error {
	c.registering.Lock()
	defer c.registering.Unlock()
	azurerm, err := c.azurerm()
	if err != nil || c.registered {
		return err
	}
	named, set := c.Identity.Spec.Features.ResourceProviders.Register, azurerm.ResourceProviders()
	if len(named)+len(set) == 0 {
		return nil
	}
	collection := "/subscriptions/" + c.ambient.Subscription + "/providers"
	offered, err := c.List(ctx, collection, ResourcesAPI)
	if err != nil {
		return fmt.Errorf("cannot list the resource providers: %w", err)
	}
	var pending []string
	for _, name := range slices.Concat(named, set) {
		i := slices.IndexFunc(offered, func(p Listed) bool { return strings.EqualFold(p.Namespace, name) })
		// azurerm's sets hold providers that some clouds lack.
		if (i >= 0 && offered[i].RegistrationState == "Registered") || (i < 0 && !slices.Contains(named, name)) {
			continue
		}
		if _, _, err := c.send(ctx, http.MethodPost, c.url(collection+"/"+name+"/register", ResourcesAPI), nil); err != nil {
			return fmt.Errorf("cannot register the resource provider %s: %w", name, err)
		}
		pending = append(pending, name)
	}
	for _, name := range pending {
		err := wait.PollUntilContextTimeout(ctx, registrationPoll, registrationTimeout, true, func(ctx context.Context) (bool, error) {
			var p Listed
			err := c.get(ctx, c.url(collection+"/"+name, ResourcesAPI), &p)
			return p.RegistrationState == "Registered", err
		})
		if err != nil {
			return fmt.Errorf("the resource provider %s is not registered yet: %w", name, err)
		}
	}
	c.registered = true
	return nil
}
