package budget

import (
	"net"
	"net/http"
	"net/url"
	"time"
)

// NewBase returns the transport that a process should share between all its
// clients. It keeps connections for longer than a quiet spell between polls,
// though less than the four minutes after which Azure's load balancers drop
// them, and honours HTTPS_PROXY and NO_PROXY.
func NewBase() *http.Transport {
	return &http.Transport{
		Proxy:                 proxy,
		DialContext:           (&net.Dialer{Timeout: 30 * time.Second, KeepAlive: 30 * time.Second}).DialContext,
		TLSHandshakeTimeout:   10 * time.Second,
		ExpectContinueTimeout: time.Second,
		IdleConnTimeout:       3 * time.Minute,
		MaxIdleConns:          256,
		MaxIdleConnsPerHost:   128,
		ForceAttemptHTTP2:     true,
		// Without pings, a dead connection would hold every request on it.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
	}
}

// proxy spares link-local addresses: through a proxy, the instance metadata
// service would answer with the proxy's identity or not at all.
func proxy(req *http.Request) (*url.URL, error) {
	if net.ParseIP(req.URL.Hostname()).IsLinkLocalUnicast() {
		return nil, nil
	}
	return http.ProxyFromEnvironment(req)
}
