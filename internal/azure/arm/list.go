package arm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// maxPages ends a listing whose links never do. Azure's pages have up to 1,000 items.
const maxPages = 100_000

// ErrCutShort marks the failure of any page but the first. The collection exists, whatever Azure's answer says.
var ErrCutShort = errors.New("the listing broke off")

// A Listed resource is one item of a collection.
type Listed struct {
	ID, Name, Type string
	// Namespace and RegistrationState are those of a resource provider.
	Namespace, RegistrationState string
}

// List returns every page of the collection at a path.
func (c *Client) List(ctx context.Context, path, apiVersion string) ([]Listed, error) {
	return ListOf[Listed](ctx, c, path, apiVersion, "")
}

// ListOf is List for items of any form, under an OData filter that may be empty.
func ListOf[T any](ctx context.Context, c *Client, path, apiVersion, filter string) ([]T, error) {
	return pages[T]((&trace.Trace{Reading: true}).Context(ctx), c, c.filtered(path, apiVersion, filter))
}

// Search is ListOf for whole items. A collection whose parent is missing has none.
func (c *Client) Search(ctx context.Context, path, apiVersion, filter string) ([]values.Block, error) {
	t := &trace.Trace{Reading: true}
	items, err := pages[values.Block](t.Context(ctx), c, c.filtered(path, apiVersion, filter))
	if t.Gone(path) && !errors.Is(err, ErrCutShort) {
		return nil, nil
	}
	return items, err
}

func (c *Client) filtered(path, apiVersion, filter string) string {
	if filter == "" {
		return c.URL(path, apiVersion)
	}
	return c.URL(path, apiVersion) + "&$filter=" + strings.ReplaceAll(url.QueryEscape(filter), "+", "%20")
}

// A page is one reply of a listing. Resource providers name the link to the next in three ways.
type page[T any] struct {
	Value      []T
	NextLink   string
	ODataLink  string `json:"@odata.nextLink"`
	OData3Link string `json:"odata.nextLink"`
}

// pages returns all items, or none and an error.
func pages[T any](ctx context.Context, c *Client, first string) ([]T, error) {
	var p page[T]
	if err := c.Get(ctx, first, &p); err != nil {
		return nil, err
	}
	all, followed := p.Value, map[string]bool{}
	for number := 2; ; number++ {
		link := cmp.Or(p.NextLink, p.ODataLink, p.OData3Link)
		if link == "" {
			return all, nil
		}
		// Some links have spaces and quotes in their query, as they are.
		next, err := runtime.EncodeQueryParams(link)
		switch p = (page[T]{}); {
		case err != nil:
			err = failure.New(failure.AzureUnavailable, "Azure's link to it is malformed: %v", err)
		case followed[next] || number > maxPages:
			err = failure.New(failure.AzureUnavailable, "Azure's links lead to no last page")
		default:
			followed[next], err = true, c.Get(ctx, next, &p)
		}
		if err != nil {
			return nil, fmt.Errorf("%w at page %d: %w", ErrCutShort, number, err)
		}
		all = append(all, p.Value...)
	}
}
