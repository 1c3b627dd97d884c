package arm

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

// Register registers the resource providers that a configuration names, and those
// of a set that the cloud has. Once it has succeeded, it does nothing.
func (c *Client) Register(ctx context.Context, named, set []string) error {
	c.registering.Lock()
	defer c.registering.Unlock()
	if c.registered || len(named)+len(set) == 0 {
		return nil
	}
	collection := c.providers()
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
		if _, _, err := c.Send(ctx, http.MethodPost, c.URL(collection+"/"+name+"/register", ResourcesAPI), nil); err != nil {
			return fmt.Errorf("cannot register the resource provider %s: %w", name, err)
		}
		pending = append(pending, name)
	}
	for _, name := range pending {
		err := wait.PollUntilContextTimeout(ctx, registrationPoll, registrationTimeout, true, func(ctx context.Context) (bool, error) {
			var p Listed
			err := c.Get(ctx, c.URL(collection+"/"+name, ResourcesAPI), &p)
			return p.RegistrationState == "Registered", err
		})
		if err != nil {
			return fmt.Errorf("the resource provider %s is not registered yet: %w", name, err)
		}
	}
	c.registered = true
	return nil
}
