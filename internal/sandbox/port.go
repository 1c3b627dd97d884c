package sandbox

import (
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
)

const loopback = "127.0.0.1"

var handedOut sync.Map

// FreePort returns a port that nothing listens on, and never the same twice.
// It lies below the range of outgoing connections, so that none takes it while
// its owner restarts.
func FreePort() (int, error) {
	const first, count = 10000, 22000
	var err error
	for range 100 {
		port := first + rand.IntN(count)
		if _, taken := handedOut.LoadOrStore(port, true); taken {
			continue
		}
		var listener net.Listener
		if listener, err = net.Listen("tcp", Address(port)); err == nil {
			return port, listener.Close()
		}
	}
	return 0, fmt.Errorf("cannot find a free port: %w", err)
}

// Address returns a port's host:port on loopback.
func Address(port int) string { return net.JoinHostPort(loopback, strconv.Itoa(port)) }
