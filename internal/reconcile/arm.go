package reconcile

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

	"github.com/providerazure/provider-azure/internal/azure/budget"
	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/model/version"
)

// ResourcesAPI is the version of Resource Manager's own API that the engine calls.
const ResourcesAPI = "2021-04-01"

// A Listed resource is one item of a collection.
type Listed struct {
	ID, Name, Type string
	// Namespace and RegistrationState are those of a resource provider.
	Namespace, RegistrationState string
}

// List returns every page of the collection at a path.
func (c *Connection) List(ctx context.Context, path, apiVersion string) ([]Listed, error) {
	return pages[Listed]((&trace.Trace{Reading: true}).Context(ctx), c, c.url(path, apiVersion))
}

// search is List for whole items, under an OData filter that may be empty. A
// collection whose parent is missing has none.
func (c *Connection) search(ctx context.Context, path, apiVersion, filter string) ([]values.Block, error) {
	target := c.url(path, apiVersion)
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

func pages[T any](ctx context.Context, c *Connection, first string) ([]T, error) {
	var all []T
	for next := first; next != ""; {
		var page struct {
			Value    []T
			NextLink string
		}
		if err := c.get(ctx, next, &page); err != nil {
			return nil, err
		}
		all, next = append(all, page.Value...), page.NextLink
	}
	return all, nil
}

// Unchanged repeats the reads of an earlier assessment, and reports whether
// Azure answers them as it did. If not, the replies are for the next Request.
func (c *Connection) Unchanged(ctx context.Context, reads trace.Reads) (bool, trace.Fetched) {
	header, err := c.header(ctx)
	if err != nil || !reads.AllUnder(c.endpoint) {
		return false, nil
	}
	return reads.Repeat(ctx, c.transport, header)
}

func (c *Connection) url(path, apiVersion string) string {
	return c.endpoint + (&url.URL{Path: path, RawQuery: "api-version=" + apiVersion}).String()
}

func (c *Connection) header(ctx context.Context) (http.Header, error) {
	source, err := c.Identity.Authorizer(c.Identity.Environment.ResourceManager)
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

func (c *Connection) get(ctx context.Context, target string, into any) error {
	_, reply, err := c.send(ctx, http.MethodGet, target, nil)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(reply, into); err != nil {
		return failure.New(failure.AzureUnavailable, "Azure's reply is not the JSON that was expected: %v", err)
	}
	return nil
}

// send makes one request of Resource Manager, for what azurerm has no function.
func (c *Connection) send(ctx context.Context, method, target string, body []byte) (status int, reply []byte, err error) {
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
	resp, err := c.transport.RoundTrip(req)
	if pause, ok := errors.AsType[*budget.Paused](err); ok {
		return 0, nil, trace.FromPause(pause).Explain()
	}
	if err == nil {
		defer resp.Body.Close()
		reply, err = io.ReadAll(resp.Body)
	}
	if err != nil {
		return 0, nil, (&failure.Azure{Message: err.Error()}).Explain()
	}
	if refusal := failure.FromReply(resp.StatusCode, resp.Header, reply); refusal != nil {
		return 0, nil, refusal.Explain()
	}
	return resp.StatusCode, reply, nil
}
