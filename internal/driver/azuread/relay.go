package azuread

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/cache"
)

// metadataHost is where the plugin is told to ask about a custom cloud. It would not use a proxy for a loopback address.
const metadataHost = "metadata.invalid"

// A relay is one plugin process's proxy, and its only way to Graph. The plugin holds no credential and no valid
// token. Left to itself, it would also open a connection for each request, and keep that for 90 seconds.
type relay struct {
	forwarder

	// secret keeps others on the pod's loopback out.
	address, secret string
	// authority is a file with the certificate that stands for Graph's.
	authority string
	tls       *tls.Config
	server    *http.Server
}

func startRelay(g graph) (*relay, error) {
	root, err := g.root()
	if err != nil {
		return nil, err
	}
	r := &relay{forwarder: forwarder{graph: g, host: root.Hostname(), recent: cache.NewExpiring()}, secret: rand.Text()}
	if r.tls, r.authority, err = selfSigned(root.Hostname(), metadataHost); err != nil {
		return nil, fmt.Errorf("cannot make the plugin's certificate: %w", err)
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot listen for the plugin: %w", err), os.Remove(r.authority))
	}
	r.address, r.server = listener.Addr().String(), &http.Server{Handler: r, ReadHeaderTimeout: time.Minute}
	go func() { _ = r.server.Serve(listener) }() // If it ends, the plugin says that it gets no answer.
	return r, nil
}

func (r *relay) close() { _, _ = r.server.Close(), os.Remove(r.authority) }

func (r *relay) tokenURL() string { return "http://" + r.address + "/" + r.secret }

// env takes the place of the provider's own proxy and authorities, which the relay's requests go by.
func (r *relay) env() []string {
	proxy := url.URL{Scheme: "http", User: url.UserPassword("plugin", r.secret), Host: r.address}
	return []string{"HTTPS_PROXY=" + proxy.String(), "NO_PROXY=", "no_proxy=", "SSL_CERT_FILE=" + r.authority, "SSL_CERT_DIR=" + os.DevNull}
}

func (r *relay) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	given := strings.TrimPrefix(req.URL.Path, "/")
	if req.Method == http.MethodConnect {
		_, given, _ = (&http.Request{Header: http.Header{"Authorization": req.Header["Proxy-Authorization"]}}).BasicAuth()
	}
	switch {
	case subtle.ConstantTimeCompare([]byte(given), []byte(r.secret)) != 1:
		http.Error(w, "This is for the provider's own plugin.", http.StatusForbidden)
	case req.Method == http.MethodConnect:
		r.tunnel(req.Context(), w)
	default:
		r.serveClaims(req.Context(), w)
	}
}

// serveClaims answers as a managed identity's endpoint would, with a token that lacks its signature. The plugin reads in it who it is.
func (r *relay) serveClaims(ctx context.Context, w http.ResponseWriter) {
	token, err := r.graph.access.Identity.Token(ctx)
	if err != nil {
		http.Error(w, err.Error(), http.StatusForbidden) // The plugin would retry a failure of the server's.
		return
	}
	claims := token.AccessToken[:strings.LastIndexByte(token.AccessToken, '.')+1]
	_ = json.NewEncoder(w).Encode(map[string]string{"access_token": claims + "unsigned", "token_type": token.TokenType})
}

// tunnel serves one request. If that fails, the plugin reports the connection's end.
func (r *relay) tunnel(ctx context.Context, w http.ResponseWriter) {
	plain, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	conn := tls.Server(plain, r.tls)
	defer conn.Close()
	if _, err := io.WriteString(plain, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	in := bufio.NewReader(conn)
	req, err := http.ReadRequest(in)
	if err != nil {
		return
	}
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = in.Peek(1) // It returns when the plugin has given up.
		cancel()
	}()
	got := r.forward(ctx, req, body)
	resp := http.Response{
		StatusCode: got.status, ProtoMajor: 1, ProtoMinor: 1, Header: got.header, Close: true,
		ContentLength: int64(len(got.body)), Body: io.NopCloser(bytes.NewReader(got.body)),
	}
	_ = resp.Write(conn)
}
