// Command simulator runs an Azure on loopback, for providers to work against.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/testkit/simulator/admin"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := command().ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

func command() *cobra.Command {
	var o simulator.Options
	var adminPort int
	cmd := &cobra.Command{
		Use:   "simulator --dir DIRECTORY",
		Short: "Run a simulated Azure on loopback until interrupted",
		Long: `Run a simulated Azure on loopback until interrupted. Its resources live in memory.

The directory receives what a provider needs: simulator-ca.pem, credentials.json
for its Secret, and env, which a shell can source before it starts the provider.`,
		Args:         cobra.NoArgs,
		SilenceUsage: true,
		RunE:         func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), cmd.OutOrStdout(), o, adminPort) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Dir, "dir", "", "directory for the CA certificate, credentials and environment (required)")
	flags.IntVar(&o.Port, "port", 0, "port of Resource Manager and sign-in (default: a free one)")
	flags.IntVar(&o.ProxyPort, "proxy-port", 0, "port of the proxy and the managed identity endpoint (default: a free one)")
	flags.IntVar(&adminPort, "admin-port", 0, "port of the admin API (default: a free one)")
	flags.BoolVar(&o.Strict, "strict", false, "refuse all clients and subscriptions but those in credentials.json")
	flags.BoolVar(&o.CountsOnly, "counts-only", false, "count calls without logging them")
	flags.IntVar(&o.MaxCalls, "max-calls", 10000, "how many of the latest calls the log keeps; 0 keeps all")
	flags.IntVar(&o.PageSize, "page-size", 1000, "most entries in one page of a list")
	flags.IntVar(&o.Polls, "polls", 1, "how many polls a long operation answers as still running")
	flags.DurationVar(&o.OperationTime, "operation-time", 2*time.Second, "when a long operation finishes even if nobody polls it")
	flags.DurationVar(&o.RetryAfter, "retry-after", 0, "polling interval that long operations ask for")
	flags.StringSliceVar(&o.Unregistered, "unregistered", nil, "resource providers that subscriptions start without")
	flags.BoolVar(&o.Limits, "limits", false, "enforce Azure's request limits")
	flags.Float64Var(&o.TimeScale, "time-scale", 1, "how many times faster the limits' clocks run")
	flags.BoolVar(&o.Mangle, "mangle", false, "do to every reply what Azure does to some: respell IDs and locations, reorder sets, add fields and leave out secrets")
	flags.DurationVar(&o.GraphLag.Missing, "graph-missing", 0, "how long Graph answers 404 for a new object")
	flags.DurationVar(&o.GraphLag.Flapping, "graph-flapping", 0, "how long after that Graph finds it only at every second call")
	cobra.CheckErr(cmd.MarkFlagRequired("dir"))
	return cmd
}

func run(ctx context.Context, out io.Writer, o simulator.Options, adminPort int) error {
	sim, err := simulator.Start(o)
	if err != nil {
		return err
	}
	defer sim.Close()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprintf("127.0.0.1:%d", adminPort))
	if err != nil {
		return fmt.Errorf("cannot start the admin API: %w", err)
	}
	server := &http.Server{Handler: admin.Handler(sim), ReadHeaderTimeout: time.Minute}
	adminURL := "http://" + listener.Addr().String()
	if err := writeFiles(o.Dir, sim, adminURL); err != nil {
		return errors.Join(fmt.Errorf("cannot write to %s: %w", o.Dir, err), listener.Close())
	}
	_, _ = fmt.Fprintf(out, `The simulator is ready.
  spec.metadataHost  %s
  spec.msiEndpoint   %s
  Credentials        %s
  Environment        %s
  Admin API          %s
`, sim.Host(), sim.MSIEndpoint(), filepath.Join(o.Dir, "credentials.json"), filepath.Join(o.Dir, "env"), adminURL)

	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("cannot serve the admin API: %w", err)
	}
	return nil
}

func writeFiles(dir string, sim *simulator.Simulator, adminURL string) error {
	credentials, err := json.Marshal(sim.Credentials())
	if err != nil {
		return err
	}
	var script []byte
	for _, variable := range append(sim.Env(), "SIMULATOR_HOST="+sim.Host(), "SIMULATOR_ADMIN="+adminURL) {
		name, value, _ := strings.Cut(variable, "=")
		script = fmt.Appendf(script, "export %s='%s'\n", name, strings.ReplaceAll(value, "'", `'\''`))
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "credentials.json"), append(credentials, '\n'), 0o600),
		os.WriteFile(filepath.Join(dir, "env"), script, 0o600),
	)
}
