package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/providerazure/provider-azure/internal/testkit/trial"
)

// networkVariables are all that the providers take from this process's environment.
var networkVariables = []string{"HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR"}

func azureCommand() *cobra.Command {
	var opts trial.Options
	cmd := &cobra.Command{
		Use:   "azure --credentials FILE MANIFEST...",
		Short: "Take manifests through their lives on an Azure subscription, under fresh names, and delete what they made",
		Args:  cobra.MinimumNArgs(1), SilenceUsage: true,
		RunE: func(cmd *cobra.Command, files []string) error {
			if opts.Limit <= 0 {
				return errors.New("--limit must be above zero")
			}
			opts.Name = cmp.Or(opts.Name, time.Now().UTC().Format("20060102-150405-")+strings.ToLower(rand.Text()[:6]))
			var inherited []string
			for _, name := range networkVariables {
				if value := os.Getenv(name); value != "" {
					inherited = append(inherited, name+"="+value)
				}
			}
			opts.ProviderEnv = append(inherited, opts.ProviderEnv...)
			run, err := connect(cmd, opts)
			if err != nil {
				return err
			}
			return run.Live(cmd.Context(), files)
		},
	}
	addRunFlags(cmd, &opts)
	cmd.Flags().DurationVar(&opts.Limit, "limit", 3*time.Hour, "When the lives are given up, and the clean-up begins.")
	cmd.Flags().StringVar(&opts.Logs, "logs", ".cache/real-azure", "The folder for the providers' logs.")
	cmd.Flags().StringArrayVar(&opts.ProviderEnv, "provider-env", nil, "A NAME=value for the providers' environment.")
	return cmd
}

func cleanUpCommand() *cobra.Command {
	var opts trial.Options
	cmd := &cobra.Command{
		Use:   "clean-up --credentials FILE --run NAME",
		Short: "Delete what a run on an Azure subscription has left",
		Args:  cobra.NoArgs, SilenceUsage: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			run, err := connect(cmd, opts)
			if err != nil {
				return err
			}
			return run.CleanUp(cmd.Context())
		},
	}
	addRunFlags(cmd, &opts)
	return cmd
}

func addRunFlags(cmd *cobra.Command, opts *trial.Options) {
	flags := cmd.Flags()
	flags.StringVar(&opts.Credentials, "credentials", "", "A service principal's JSON file, with its subscription. Nothing else is used to sign in.")
	flags.StringVar(&opts.Name, "run", "", "The run's name, from which its resources' names follow. A new run makes one up.")
	flags.StringVar(&opts.Environment, "environment", "", "The cloud: public, which is the default, usgovernment or china.")
	flags.StringVar(&opts.MetadataHost, "metadata-host", "", "The host that describes a custom cloud.")
	flags.DurationVar(&opts.CleanUpLimit, "clean-up-limit", time.Hour, "How long a clean-up waits for Azure before it lists what is left.")
}

func connect(cmd *cobra.Command, opts trial.Options) (*trial.Run, error) {
	if opts.Credentials == "" {
		return nil, errors.New("--credentials must name a file")
	}
	run, err := trial.Connect(cmd.Context(), opts, cmd.OutOrStdout())
	if err != nil {
		return nil, fmt.Errorf("cannot begin: %w", err)
	}
	return run, nil
}
