package azuread

import (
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

// graph makes our own requests to Microsoft Graph. They only read.
type graph struct{ access driver.Access }

type page struct {
	Value []values.Block `json:"value"`
	Next  string         `json:"@odata.nextLink"`
}

// Search implements driver.Searcher. The API version is v1.0 or beta.
func (g graph) Search(ctx context.Context, path, apiVersion, filter string) (items []values.Block, err error) {
	endpoint, ok := g.access.Identity.Environment.MicrosoftGraph.Endpoint()
	if !ok {
		return nil, fmt.Errorf("the cloud %s has no Microsoft Graph", g.access.Identity.Environment.Name)
	}
	if err := kind.CheckID(path); err != nil {
		return nil, failure.Invalid(err)
	}
	root := strings.TrimSuffix(*endpoint, "/") + "/"
	next := root + apiVersion + (&url.URL{Path: path}).EscapedPath()
	if filter != "" {
		next += "?$filter=" + strings.ReplaceAll(url.QueryEscape(filter), "+", "%20")
	}
	for first := true; next != ""; first = false {
		if !strings.HasPrefix(next, root) {
			return nil, failure.New(failure.AzureUnavailable, "Graph's link to the next page of %s leads to another host", path)
		}
		p, refusal, err := g.get(ctx, next)
		switch {
		case err != nil:
			return nil, err
		case refusal != nil && refusal.Status == http.StatusNotFound && first:
			return nil, nil
		case refusal != nil:
			return nil, explainRefusal(g.access, refusal)
		}
		items, next = append(items, p.Value...), p.Next
	}
	return items, nil
}

func (g graph) get(ctx context.Context, target string) (p page, refusal *armerror.Error, err error) {
	id := g.access.Identity
	token, err := id.Token(ctx)
	if err != nil {
		return p, nil, failure.New(failure.CredentialsUnavailable, "%v", err)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, target, nil)
	if err != nil {
		return p, nil, err
	}
	req.Header = http.Header{"Authorization": {"Bearer " + token.AccessToken}, "User-Agent": {"crossplane-provider-azuread/" + version.Version}}
	resp, err := g.access.Transport(id.TenantID + "/" + id.ClientID).RoundTrip(req)
	if err != nil {
		return p, &armerror.Error{Host: req.URL.Host, Message: err.Error()}, ctx.Err()
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode >= http.StatusBadRequest {
		return p, armerror.FromReply(resp.StatusCode, resp.Header, body), nil
	}
	if err == nil {
		err = json.Unmarshal(body, &p)
	}
	if err != nil {
		return p, nil, failure.New(failure.AzureUnavailable, "Graph's reply is not the JSON that was expected: %v", err)
	}
	return p, nil, nil
}
