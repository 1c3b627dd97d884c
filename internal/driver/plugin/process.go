package plugin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"github.com/go-logr/logr"
	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/providerazure/provider-azure/internal/model/failure"
)

// handshake is how every Terraform plugin knows that it was started as one.
var handshake = goplugin.HandshakeConfig{MagicCookieKey: "TF_PLUGIN_MAGIC_COOKIE", MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"}

// inherited is all of this process's environment that a plugin gets. It makes its socket in TMPDIR.
var inherited = []string{"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR", "TMPDIR"}

// checksPerSilence is how often a process is asked for its health in the time that it has to answer.
const checksPerSilence = 6

var errStopped = errors.New("it was stopped")

// A process is a running plugin.
type process struct {
	client
	name string
	log  *logs
	host *goplugin.Client
	// life ends, with the cause, once the process is to go. Ended is closed when it has gone.
	life  context.Context
	kill  context.CancelCauseFunc
	ended chan struct{}
}

// start returns a process that has answered the handshake.
func start(of Plugin, log logr.Logger) (*process, error) {
	path, err := of.Find()
	if err != nil {
		return nil, err
	}
	checksum, err := hex.DecodeString(of.SHA256)
	if err != nil {
		return nil, fmt.Errorf("the checksum of the plugin %s is not in hex: %w", of.Name, err)
	}
	p := &process{name: of.Name, log: &logs{to: log}, ended: make(chan struct{})}
	life, kill := context.WithCancelCause(context.Background())
	p.life, p.kill = life, kill
	cmd := exec.CommandContext(life, path)
	cmd.Env, cmd.SysProcAttr = environment(of), diesWithParent()
	p.host = goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig: handshake, VersionedPlugins: map[int]goplugin.PluginSet{5: {"provider": bare{}}, 6: {"provider": bare{}}},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC}, AutoMTLS: true,
		Cmd: cmd, SkipHostEnv: true, SecureConfig: &goplugin.SecureConfig{Checksum: checksum, Hash: sha256.New()}, StartTimeout: of.Limits.Silence,
		Stderr: p.log, Logger: hclog.New(&hclog.LoggerOptions{Level: hclog.Off}),
	})
	connected := make(chan error)
	go func() {
		// Linux kills the plugin when the thread that started it ends.
		runtime.LockOSThread()
		defer close(p.ended)
		defer p.host.Kill()
		err := p.connect()
		if connected <- err; err == nil {
			log.V(1).Info("Started a plugin", "pid", cmd.Process.Pid, "protocol", p.version)
			p.watch(of.Limits.Silence)
			log.V(1).Info("Ending a plugin", "pid", cmd.Process.Pid, "cause", context.Cause(life).Error())
			if socket := p.host.ReattachConfig().Addr; socket.Network() == "unix" {
				_ = os.Remove(socket.String()) // A plugin that is killed leaves it behind.
			}
		}
	}()
	switch err := <-connected; {
	case errors.Is(err, goplugin.ErrChecksumsDoNotMatch):
		p.stop(err)
		return nil, failure.New(failure.PluginFailed, "cannot start the plugin %s: %s does not have the SHA-256 checksum %s", of.Name, path, of.SHA256)
	case err != nil:
		p.stop(err)
		return nil, failure.New(failure.PluginFailed, "cannot start the plugin %s: %s", of.Name, cmp.Or(p.log.lastWords(), firstLine(err.Error())))
	}
	return p, nil
}

func environment(of Plugin) []string {
	env := []string{"TF_LOG_SDK=warn"}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return slices.Concat(env, of.Env)
}

// bare is a plugin whose client is its connection.
type bare struct {
	goplugin.NetRPCUnsupportedPlugin
}

func (bare) GRPCServer(*goplugin.GRPCBroker, *grpc.Server) error { return errors.ErrUnsupported }

func (bare) GRPCClient(_ context.Context, _ *goplugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}

func (p *process) connect() error {
	protocol, err := p.host.Client()
	if err != nil {
		return err
	}
	conn, err := protocol.Dispense("provider")
	p.conn, _ = conn.(*grpc.ClientConn) // It is what bare gives, or else there is an error.
	p.version = p.host.NegotiatedVersion()
	return err
}

// watch returns once the process is to go. It kills one that has died or hangs.
func (p *process) watch(silence time.Duration) {
	for ticks := time.Tick(silence / checksPerSilence); p.life.Err() == nil; {
		select {
		case <-p.life.Done():
		case <-ticks:
			ctx, cancel := context.WithTimeout(p.life, silence)
			_, err := grpc_health_v1.NewHealthClient(p.conn).Check(ctx, &grpc_health_v1.HealthCheckRequest{Service: goplugin.GRPCServiceName})
			if cancel(); status.Code(err) == codes.DeadlineExceeded {
				p.kill(fmt.Errorf("it gave no sign of life for %s", silence))
			} else if err != nil {
				p.kill(errCrashed)
			}
		}
	}
}

var errCrashed = errors.New("it has crashed")

func (p *process) isOver() bool { return p.life.Err() != nil || p.host.Exited() }

// stop kills the process, and waits for it. The first cause counts.
func (p *process) stop(cause error) {
	p.kill(cause)
	<-p.ended
}

// call makes one call. Its error is never one that the plugin has reported in a reply.
func (p *process) call(ctx context.Context, m method, request fields, reply any) error {
	err := p.invoke(ctx, m, request, reply)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case status.Code(err) != codes.Unavailable && !p.isOver():
		return failure.New(failure.PluginFailed, "the plugin %s has failed: %s", p.name, p.log.redact(status.Convert(err).Message()))
	}
	p.stop(errCrashed)
	cause := context.Cause(p.life).Error()
	if words := p.log.lastWords(); words != "" {
		cause += " (" + words + ")"
	}
	return failure.New(failure.PluginFailed, "the plugin %s has not answered: %s. It is started again", p.name, cause)
}
