package azuread

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/providerazure/provider-azure/internal/azure/armerror"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/model/version"
)

// graph makes a configuration's requests to Microsoft Graph: the plugin's, and our own searches.
type graph struct{ access driver.Access }

type reply struct {
	status int
	header http.Header
	body   []byte
}

func (g graph) root() (*url.URL, error) {
	cloud := g.access.Identity.Environment
	endpoint, ok := cloud.MicrosoftGraph.Endpoint()
	if !ok {
		return nil, fmt.Errorf("the cloud %s has no Microsoft Graph", cloud.Name)
	}
	return url.Parse(strings.TrimSuffix(*endpoint, "/") + "/")
}

// Search implements driver.Searcher. The API version is v1.0 or beta.
func (g graph) Search(ctx context.Context, path, apiVersion, filter string) (items []values.Block, err error) {
	root, err := g.root()
	if err = cmp.Or(err, failure.Invalid(kind.CheckID(path))); err != nil {
		return nil, err
	}
	next := root.String() + apiVersion + (&url.URL{Path: path}).EscapedPath()
	if filter != "" {
		next += "?$filter=" + strings.ReplaceAll(url.QueryEscape(filter), "+", "%20")
	}
	for first := true; next != ""; first = false {
		if !strings.HasPrefix(next, root.String()) {
			return nil, failure.New(failure.AzureUnavailable, "Graph's link to the next page of %s leads to another host", path)
		}
		got, err := g.send(ctx, http.MethodGet, next, http.Header{"User-Agent": {"crossplane-provider-azuread/" + version.Version}}, nil)
		switch {
		case err != nil:
			return nil, err
		case got.status == http.StatusNotFound && first:
			return nil, nil
		case got.status >= http.StatusBadRequest:
			return nil, armerror.FromReply(got.status, got.header, got.body).Explain()
		}
		var page struct {
			Value []values.Block `json:"value"`
			Next  string         `json:"@odata.nextLink"`
		}
		if err := json.Unmarshal(got.body, &page); err != nil {
			return nil, failure.New(failure.AzureUnavailable, "Graph's reply is not the JSON that was expected: %v", err)
		}
		items, next = append(items, page.Value...), page.Next
	}
	return items, nil
}

// send is exchange with the identity's token.
func (g graph) send(ctx context.Context, method, target string, header http.Header, body []byte) (reply, error) {
	token, err := g.access.Identity.Token(ctx)
	if err != nil {
		return reply{}, failure.New(failure.CredentialsUnavailable, "%v", err)
	}
	header = header.Clone()
	header.Set("Authorization", "Bearer "+token.AccessToken)
	got, err := g.exchange(ctx, method, target, header, body)
	if got.status == http.StatusUnauthorized || got.status == http.StatusForbidden {
		g.access.Identity.Drop(token.AccessToken) // A token lists its permissions, so only a new one has a new grant.
	}
	return got, err
}

// exchange makes one request. It takes no reply for an error.
func (g graph) exchange(ctx context.Context, method, target string, header http.Header, body []byte) (got reply, err error) {
	req, err := http.NewRequestWithContext(ctx, method, target, bytes.NewReader(body))
	if err != nil {
		return got, err
	}
	id := g.access.Identity
	req.Header = header
	resp, err := g.access.Transport(id.TenantID + "/" + id.ClientID).RoundTrip(req)
	if err == nil {
		defer resp.Body.Close()
		got.status, got.header = resp.StatusCode, resp.Header
		got.body, err = io.ReadAll(resp.Body)
	}
	if err != nil {
		return reply{}, (&armerror.Error{Host: req.URL.Host, Message: err.Error()}).Explain()
	}
	return got, nil
}
