// Package arm makes the requests of Resource Manager for which a Terraform provider has no function.
package arm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/cache"

	"github.com/providerazure/provider-azure/internal/azure/armerror"
	"github.com/providerazure/provider-azure/internal/azure/budget"
	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/model/version"
)

// ResourcesAPI is the version of Resource Manager's own API that we call.
const ResourcesAPI = "2021-04-01"

// A Client acts as one identity. It is safe for concurrent use.
type Client struct {
	// Transport carries the identity's requests, under its budget and their traces.
	Transport http.RoundTripper

	id *credentials.Identity
	// endpoint is Resource Manager's URL, without a final slash.
	endpoint string
	homes    *cache.Expiring // A home's type and name to its ID.

	registering sync.Mutex
	registered  bool
}

// NewClient is given the source of each principal's transport. It makes no request.
func NewClient(id *credentials.Identity, transport func(principal string) http.RoundTripper) (*Client, error) {
	endpoint, ok := id.Environment.ResourceManager.Endpoint()
	if !ok {
		return nil, fmt.Errorf("the cloud %s has no Resource Manager endpoint", id.Environment.Name)
	}
	return &Client{
		Transport: trace.Transport{Next: id.Transport(transport(id.TenantID + "/" + id.ClientID))},
		id:        id, endpoint: strings.TrimSuffix(*endpoint, "/"), homes: cache.NewExpiring(),
	}, nil
}

// A Listed resource is one item of a collection.
type Listed struct {
	ID, Name, Type string
	// Namespace and RegistrationState are those of a resource provider.
	Namespace, RegistrationState string
}

// List returns every page of the collection at a path.
func (c *Client) List(ctx context.Context, path, apiVersion string) ([]Listed, error) {
	return pages[Listed]((&trace.Trace{Reading: true}).Context(ctx), c, c.URL(path, apiVersion))
}

// Search is List for whole items, under an OData filter that may be empty. A
// collection whose parent is missing has none.
func (c *Client) Search(ctx context.Context, path, apiVersion, filter string) ([]values.Block, error) {
	target := c.URL(path, apiVersion)
	if filter != "" {
		target += "&$filter=" + strings.ReplaceAll(url.QueryEscape(filter), "+", "%20")
	}
	t := &trace.Trace{Reading: true}
	items, err := pages[values.Block](t.Context(ctx), c, target)
	if t.Gone(path) {
		return nil, nil
	}
	return items, err
}

func pages[T any](ctx context.Context, c *Client, first string) ([]T, error) {
	var all []T
	for next := first; next != ""; {
		var page struct {
			Value    []T
			NextLink string
		}
		if err := c.Get(ctx, next, &page); err != nil {
			return nil, err
		}
		all, next = append(all, page.Value...), page.NextLink
	}
	return all, nil
}

// Unchanged repeats the requests of an earlier read, and reports whether
// Azure answers them as it did. If not, the replies are for the next read.
func (c *Client) Unchanged(ctx context.Context, reads trace.Reads) (bool, trace.Fetched) {
	header, err := c.header(ctx)
	if err != nil || !reads.AllUnder(c.endpoint) {
		return false, nil
	}
	return reads.Repeat(ctx, c.Transport, header)
}

func (c *Client) providers() string { return "/subscriptions/" + c.id.SubscriptionID + "/providers" }

// URL returns that of an ID or a collection.
func (c *Client) URL(path, apiVersion string) string {
	return c.endpoint + (&url.URL{Path: path, RawQuery: "api-version=" + apiVersion}).String()
}

func (c *Client) header(ctx context.Context) (http.Header, error) {
	source, err := c.id.Authorizer(c.id.Environment.ResourceManager)
	if err != nil {
		return nil, err
	}
	token, err := source.Token(trace.Untraced(ctx), nil)
	if err != nil {
		return nil, failure.New(failure.CredentialsUnavailable, "%v", err)
	}
	return http.Header{
		"Authorization": {"Bearer " + token.AccessToken},
		"Content-Type":  {"application/json; charset=utf-8"},
		"User-Agent":    {"crossplane-provider-azure/" + version.Version},
	}, nil
}

// Get decodes the reply from a URL.
func (c *Client) Get(ctx context.Context, target string, into any) error {
	_, reply, err := c.Send(ctx, http.MethodGet, target, nil)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(reply, into); err != nil {
		return failure.New(failure.AzureUnavailable, "Azure's reply is not the JSON that was expected: %v", err)
	}
	return nil
}

// Send makes one request. It refuses any URL but Resource Manager's.
func (c *Client) Send(ctx context.Context, method, target string, body []byte) (status int, reply []byte, err error) {
	req, err := http.NewRequestWithContext(ctx, method, target, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	// Azure's links may spell the default port out.
	if origin := req.URL.Scheme + "://" + strings.TrimSuffix(req.URL.Host, ":443"); !strings.EqualFold(origin, strings.TrimSuffix(c.endpoint, ":443")) {
		return 0, nil, fmt.Errorf("a link in Azure's reply leads to %s, which is not Resource Manager", origin)
	}
	if req.Header, err = c.header(ctx); err != nil {
		return 0, nil, err
	}
	resp, err := c.Transport.RoundTrip(req)
	if pause, ok := errors.AsType[*budget.PausedError](err); ok {
		return 0, nil, trace.FromPause(pause).Explain()
	}
	if err == nil {
		defer resp.Body.Close()
		reply, err = io.ReadAll(resp.Body)
	}
	if err != nil {
		return 0, nil, (&armerror.Error{Message: err.Error()}).Explain()
	}
	if refusal := armerror.FromReply(resp.StatusCode, resp.Header, reply); refusal != nil {
		return 0, nil, refusal.Explain()
	}
	return resp.StatusCode, reply, nil
}
