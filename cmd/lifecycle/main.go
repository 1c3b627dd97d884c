// Command lifecycle takes a manifest through its whole life, on the simulator,
// on a given cluster or on an Azure subscription.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/providerazure/provider-azure/internal/model/managed"
	"github.com/providerazure/provider-azure/internal/testkit/lifecycle"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

func main() {
	log.SetLogger(logr.Discard())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A second signal ends the clean-up that the first one starts.
	context.AfterFunc(ctx, stop)
	// Ctrl-C also ends whatever reads the output, as tee. That must not end the clean-up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if err := command().ExecuteContext(ctx); err != nil {
		os.Exit(1)
	}
}

type options struct {
	kubeconfig string
	timeout    time.Duration
	mangle     bool
}

func command() *cobra.Command {
	var opts options
	cmd := &cobra.Command{
		Use:   "lifecycle MANIFEST",
		Short: "Create, poll, update, restart, import and delete a manifest's resources",
		Long: `Create, poll, update, restart, import and delete a manifest's resources.

It refuses to start if one of the objects or their Azure resources exists already.
The annotation ` + managed.LifecycleUpdate + ` gives an object's update.`,
		Args:         cobra.ExactArgs(1),
		SilenceUsage: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("kubeconfig") && opts.kubeconfig == "" {
				return errors.New("--kubeconfig must name a file")
			}
			if opts.mangle && opts.kubeconfig != "" {
				return errors.New("--mangle is for the simulator, so it can't go with --kubeconfig")
			}
			if opts.timeout < 0 {
				return errors.New("--timeout must not be negative")
			}
			return run(cmd, args[0], opts)
		},
	}
	cmd.Flags().StringVar(&opts.kubeconfig, "kubeconfig", "", "Run on this file's current context, and restart that cluster's providers. By default it runs on the simulator.")
	cmd.Flags().DurationVar(&opts.timeout, "timeout", 0, "The longest wait within a step. The default is 10m on the simulator and 1h on a cluster.")
	cmd.Flags().BoolVar(&opts.mangle, "mangle", false, "Have the simulator do to every reply what Azure does to some, such as respelling IDs and reordering sets.")
	cmd.CompletionOptions.DisableDefaultCmd = true
	cmd.AddCommand(azureCommand(), cleanUpCommand())
	return cmd
}

func run(cmd *cobra.Command, file string, opts options) (err error) {
	objects, err := manifest.Read(cmd.InOrStdin(), file)
	if err != nil {
		return err
	}
	var target lifecycle.Target
	if opts.kubeconfig != "" {
		if target, err = lifecycle.Cluster(opts.kubeconfig); err != nil {
			return err
		}
	} else {
		fmt.Fprintln(cmd.OutOrStdout(), "Starting a local cluster, the simulator and the providers.")
		box, startErr := lifecycle.StartSandbox(cmd.Context(), objects, sandbox.Options{Simulator: simulator.Options{Mangle: opts.mangle}})
		if startErr != nil {
			return startErr
		}
		defer func() { err = errors.Join(err, box.Close()) }()
		target = lifecycle.Sandbox(box)
	}
	if opts.timeout > 0 {
		target.Timeout = opts.timeout
	}
	return lifecycle.Run(cmd.Context(), target, objects, cmd.OutOrStdout())
}
