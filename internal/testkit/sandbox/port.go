package sandbox

import (
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
)

const loopback = "127.0.0.1"

// claims holds the UDP twin of each port that was handed out, which keeps every
// sandbox on this machine from choosing it while nothing listens there.
var claims sync.Map

// FreePort returns a port that nothing listens on, and never the same twice.
// It lies below the range of outgoing connections, so that none takes it while
// its owner restarts.
func FreePort() (int, error) {
	const first, count = 10000, 22000
	var err error
	for range 100 {
		port := first + rand.IntN(count)
		var claim net.PacketConn
		if claim, err = net.ListenPacket("udp", Address(port)); err != nil {
			continue
		}
		claims.Store(port, claim)
		var listener net.Listener
		if listener, err = net.Listen("tcp", Address(port)); err == nil {
			return port, listener.Close()
		}
	}
	return 0, fmt.Errorf("cannot find a free port: %w", err)
}

// Address returns a port's host:port on loopback.
func Address(port int) string { return net.JoinHostPort(loopback, strconv.Itoa(port)) }
