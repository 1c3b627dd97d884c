package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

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

var (
	errStopped = errors.New("it was stopped")
	errCrashed = errors.New("it has crashed")
)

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

func (ps *processes) start(ctx context.Context) (*process, error) { return ps.startWith(ctx, nil) }

// startWith returns a process that has answered the handshake. It ends with ctx, if not before.
func (ps *processes) startWith(ctx context.Context, env []string) (*process, error) {
	of, log := ps.plugin, ps.log
	path, err := ps.binary.verified(of)
	if err != nil {
		return nil, err
	}
	p := &process{name: of.Name, log: &logs{to: log}, ended: make(chan struct{})}
	life, kill := context.WithCancelCause(ctx)
	p.life, p.kill = life, kill
	cmd := exec.CommandContext(life, path)
	cmd.Env = append(environment(of), env...)
	tether(cmd)
	p.host = goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig: handshake, VersionedPlugins: map[int]goplugin.PluginSet{5: {"provider": bare{}}, 6: {"provider": bare{}}},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC}, AutoMTLS: true,
		Cmd: cmd, SkipHostEnv: true, StartTimeout: of.Limits.Start,
		Stderr: p.log, Logger: hclog.New(&hclog.LoggerOptions{Level: hclog.Off}),
	})
	connected := make(chan error)
	go func() {
		// Linux kills the plugin when the thread that started it ends.
		runtime.LockOSThread()
		defer close(p.ended)
		defer p.host.Kill()
		defer kill(errStopped)
		err := p.connect(of.Limits.Start)
		if connected <- err; err == nil {
			log.V(1).Info("Started a plugin", "pid", cmd.Process.Pid, "protocol", p.version)
			p.watch(of.Limits.Silence)
			log.V(1).Info("Ending a plugin", "pid", cmd.Process.Pid, "cause", context.Cause(life).Error())
		}
	}()
	if err := <-connected; err != nil {
		p.stop(err)
		return nil, failure.New(failure.PluginFailed, "cannot start the plugin %s: %s", of.Name, cmp.Or(p.log.lastWords(), whyNoHandshake(err)))
	}
	return p, nil
}

func whyNoHandshake(err error) string {
	if strings.HasPrefix(err.Error(), "Unrecognized remote plugin message") {
		return "it has not answered as a Terraform plugin does"
	}
	return firstLine(err.Error())
}

func environment(of Plugin) []string {
	env := []string{"TF_LOG_SDK=warn", "TF_LOG_PROVIDER_" + strings.ToUpper(strings.ReplaceAll(of.Name, "-", "_")) + "=info"}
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

func (p *process) connect(limit time.Duration) error {
	socket, err := p.host.Start()
	if err != nil {
		return err
	}
	if socket.Network() == "unix" {
		// The one connection needs the file no longer, and a plugin that is killed would leave it behind.
		defer os.Remove(socket.String())
	}
	protocol, err := p.host.Client()
	if err != nil {
		return err
	}
	conn, err := protocol.Dispense("provider")
	if err != nil {
		return err
	}
	p.conn, p.version = conn.(*grpc.ClientConn), p.host.NegotiatedVersion() // It is what bare gives.
	ctx, cancel := context.WithTimeout(p.life, limit)
	defer cancel()
	return p.ping(ctx)
}

func (p *process) ping(ctx context.Context) error {
	_, err := grpc_health_v1.NewHealthClient(p.conn).Check(ctx, &grpc_health_v1.HealthCheckRequest{Service: goplugin.GRPCServiceName})
	return err
}

// watch returns once the process is to go. It kills one that has died or hangs.
func (p *process) watch(silence time.Duration) {
	for ticks := time.Tick(silence / checksPerSilence); p.life.Err() == nil; {
		select {
		case <-p.life.Done():
		case <-ticks:
			ctx, cancel := context.WithTimeout(p.life, silence)
			err := p.ping(ctx)
			if cancel(); status.Code(err) == codes.DeadlineExceeded {
				p.kill(fmt.Errorf("it gave no sign of life for %s", silence))
			} else if err != nil {
				p.kill(errCrashed)
			}
		}
	}
}

func (p *process) isOver() bool { return p.life.Err() != nil || p.host.Exited() }

// lost reports whether a call has failed because the process is gone.
func (p *process) lost(err error) bool {
	return err != nil && (status.Code(err) == codes.Unavailable || p.isOver())
}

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
	case !p.lost(err):
		return failure.New(failure.PluginFailed, "the plugin %s has failed: %s", p.name, p.log.redact(status.Convert(err).Message()))
	}
	p.stop(errCrashed)
	cause := context.Cause(p.life).Error()
	if words := p.log.lastWords(); words != "" {
		cause += " (" + words + ")"
	}
	return failure.New(failure.PluginFailed, "the plugin %s has not answered: %s. It is started again", p.name, cause)
}
