// Command demo brings a manifest to Ready on a local cluster and the
// simulator, and keeps them running until it is interrupted.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

func main() {
	if err := command().Execute(); err != nil {
		os.Exit(1)
	}
}

func command() *cobra.Command {
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:          "demo MANIFEST",
		Short:        "Bring a manifest to Ready on a local cluster and the Azure simulator",
		Args:         cobra.ExactArgs(1),
		SilenceUsage: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			err := run(ctx, cmd.OutOrStdout(), args[0], timeout)
			if ctx.Err() != nil {
				fmt.Fprintln(cmd.OutOrStdout(), "\nStopped. Nothing is left running.")
				return nil
			}
			return err
		},
	}
	cmd.Flags().DurationVar(&timeout, "timeout", 10*time.Minute, "How long the objects may take to become Ready.")
	return cmd
}

func run(ctx context.Context, out io.Writer, file string, timeout time.Duration) (err error) {
	parsed, err := manifest.Read(os.Stdin, file)
	if err != nil {
		return err
	}
	objects := manifest.Unstructured(parsed)
	members := sandbox.MembersOf(objects)

	fmt.Fprintf(out, "Starting etcd, kube-apiserver, the Azure simulator and the providers (%s).\n", strings.Join(members, ", "))
	box, err := sandbox.Start(ctx, sandbox.Options{Members: members, Provider: sandbox.ProviderOptions{Flags: []string{"--poll=30s"}}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, box.Close()) }()

	fmt.Fprintf(out, "Applying %s.\n\n", file)
	if err := box.Apply(ctx, objects...); err != nil {
		return err
	}
	if err := showProgress(ctx, out, box.Client, managed(objects), timeout); err != nil {
		return err
	}
	if err := explain(out, box, file); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}

func managed(objects []*unstructured.Unstructured) []*unstructured.Unstructured {
	var found []*unstructured.Unstructured
	for _, object := range objects {
		if _, ok, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "forProvider"); ok {
			found = append(found, object)
		}
	}
	return found
}

// explain says how to look around from another terminal.
func explain(out io.Writer, box *sandbox.Sandbox, file string) error {
	// Only xpazure may get these: they send all HTTPS traffic to the simulator.
	env := filepath.Join(box.Dir, "simulator.env")
	if err := os.WriteFile(env, []byte(strings.Join(box.Azure.Env(), "\n")+"\n"), 0o600); err != nil {
		return err
	}
	fmt.Fprintf(out, `
Everything is Ready. Look around from another terminal:

  export KUBECONFIG=%s PATH=%s:$PATH
  kubectl get managed --all-namespaces
  kubectl describe -f %[3]s
  tail -f %[4]s/provider-*.log

Edit %[3]s, and see what applying it would do to Azure:

  make build MEMBERS= CLI=xpazure
  env $(cat %[5]s) bin/xpazure plan -f %[3]s

Ctrl-C stops everything and removes its files.
`, box.Kubeconfig, box.Assets, file, box.Dir, env)
	return nil
}
