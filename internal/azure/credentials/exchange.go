package credentials

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
)

// An exchange is azidentity's transport while it gets one token. It sends every
// request to the configured endpoint, and follows no redirect, which would take
// the credentials to a host that nobody configured. It also words the failures,
// because azidentity's errors quote whole replies.
type exchange struct {
	base     http.RoundTripper
	endpoint *url.URL
	managed  bool

	// lastPath is that of the latest request. It is empty before the first.
	lastPath string
	failure  error
}

// Do implements policy.Transporter.
func (x *exchange) Do(req *http.Request) (*http.Response, error) {
	x.lastPath = req.URL.Path
	resp, err := x.send(req.Clone(req.Context()))
	x.failure = err
	return resp, err
}

// send returns an error for any reply but 200.
func (x *exchange) send(req *http.Request) (*http.Response, error) {
	if err := x.aim(req); err != nil {
		return nil, err
	}
	var form []byte
	if req.Body != nil {
		form, _ = io.ReadAll(req.Body) // It is in memory.
		req.Body = io.NopCloser(bytes.NewReader(form))
	}
	resp, err := x.base.RoundTrip(req)
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %w", x.endpoint.Host, err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxSize))
	if err != nil {
		return nil, fmt.Errorf("cannot read the reply of %s: %w", x.endpoint.Host, err)
	}
	if resp.StatusCode != http.StatusOK {
		sent, _ := url.ParseQuery(string(form)) // azidentity encoded it.
		return nil, newRefusal(x.endpoint.Host, resp.StatusCode, body, cmp.Or(sent.Get("client_secret"), sent.Get("client_assertion")))
	}
	reply := *resp
	reply.Body = io.NopCloser(bytes.NewReader(body))
	return &reply, nil
}

// aim points a request at the endpoint. azidentity has no option for a managed
// identity's, and takes Entra's from a document that it fetches, or from a
// region in the pod's variables.
func (x *exchange) aim(req *http.Request) error {
	req.Host = ""
	if !x.managed {
		req.URL.Scheme, req.URL.Host = x.endpoint.Scheme, x.endpoint.Host
		return nil
	}
	if !strings.HasPrefix(req.URL.String(), defaultMSIEndpoint) {
		return fmt.Errorf("this host's managed identity is at %s, and only the instance metadata service is supported", req.URL.Host)
	}
	query, configured := req.URL.Query(), x.endpoint.Query()
	version := cmp.Or(configured.Get("api-version"), query.Get("api-version"))
	maps.Copy(configured, query)
	configured.Set("api-version", version)
	*req.URL = *x.endpoint
	req.URL.RawQuery = configured.Encode()
	return nil
}

// explain says why there is no token, given azidentity's error if it had one.
// It quotes that only if nothing was asked.
func (x *exchange) explain(err error) error {
	switch {
	case x.failure != nil:
		return x.failure
	case err != nil && x.lastPath == "":
		return err
	case strings.HasSuffix(x.lastPath, "/openid-configuration"):
		return fmt.Errorf("the reply of %s is not its OpenID configuration", x.endpoint.Host)
	case err != nil && strings.Contains(err.Error(), "expires_in and expires_on are both missing"):
		return fmt.Errorf("the reply of %s does not say when its token expires", x.endpoint.Host)
	}
	return fmt.Errorf("the reply of %s holds no token", x.endpoint.Host)
}
