//go:build linux

package crossplane_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

// setUpNamespaces raises loopback, and stands in for the cluster's DNS.
func setUpNamespaces() error {
	hosts := filepath.Join(os.TempDir(), "hosts")
	return errors.Join(
		raiseLoopback(),
		os.WriteFile(hosts, fmt.Appendf(nil, "127.0.0.1 localhost\n%s %s.%s\n", headlessIP, functionName, system), 0o600),
		unix.Mount(hosts, "/etc/hosts", "", unix.MS_BIND, ""),
	)
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	lo, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	lo.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, lo)
}

// runApart is run for a process with a fixed port. It gets a network of its
// own, in which it finds only the API server.
func (c *controlPlane) runApart(t *testing.T, command sandbox.Command) {
	t.Helper()
	apiServer := strings.Trim(strings.TrimPrefix(c.Config.Host, "https://"), "/")
	var listener net.Listener
	var process *sandbox.Process
	must(t, inNewNetwork(func() (err error) {
		if listener, err = net.Listen("tcp", apiServer); err != nil {
			return err
		}
		t.Cleanup(func() { listener.Close() })
		process, err = c.StartProcess(t.Context(), command)
		return err
	}))
	go serve(listener, func(in net.Conn) { relay(in, apiServer) })
	showLogOnFailure(t, process)
}

// inNewNetwork calls a function whose sockets and child processes belong to a
// new network namespace. Those of other goroutines do not.
func inNewNetwork(do func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread() // It stays locked, so that the thread ends with the goroutine.
		err := unix.Unshare(unix.CLONE_NEWNET)
		if err == nil {
			err = raiseLoopback()
		}
		if err == nil {
			err = do()
		}
		done <- err
	}()
	return <-done
}

// serve handles and then closes each connection, until the listener is closed.
func serve(listener net.Listener, handle func(net.Conn)) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer conn.Close()
			handle(conn)
		}()
	}
}

// relay copies between a connection and an address, until either hangs up.
func relay(in net.Conn, address string) {
	out, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		defer out.Close()
		_, _ = io.Copy(out, in)
	}()
	_, _ = io.Copy(in, out)
}
