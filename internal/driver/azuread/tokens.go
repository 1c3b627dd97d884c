package azuread

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/providerazure/provider-azure/internal/driver"
)

// A tokenServer answers one plugin process as a managed identity's endpoint would. So every
// source of credentials works as it does for Azure, and none of them leaves this process.
type tokenServer struct {
	access driver.Access
	// secret is the path, which others on the pod's loopback can't guess.
	url, secret string
	server      *http.Server
}

func serveTokens(a driver.Access) (*tokenServer, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot serve tokens to the plugin: %w", err)
	}
	s := &tokenServer{access: a, secret: rand.Text()}
	s.url, s.server = fmt.Sprintf("http://%s/%s", listener.Addr(), s.secret), &http.Server{Handler: s, ReadHeaderTimeout: time.Minute}
	go func() { _ = s.server.Serve(listener) }() // If it ends, the plugin says that it gets no token.
	return s, nil
}

func (s *tokenServer) close() { _ = s.server.Close() }

func (s *tokenServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if subtle.ConstantTimeCompare([]byte(r.URL.Path), []byte("/"+s.secret)) != 1 {
		http.NotFound(w, r)
		return
	}
	token, err := s.access.Identity.Token(r.Context())
	if fence := s.access.Fence; fence != nil && err == nil {
		err = fence()
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusForbidden) // The plugin would retry a failure of the server's.
		return
	}
	// It asks before each request for a token that lasts so short a time. A leader that has lost its lease thereby stops it.
	_ = json.NewEncoder(w).Encode(map[string]string{"access_token": token.AccessToken, "token_type": token.TokenType, "expires_in": "60"})
}
