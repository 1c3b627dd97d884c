// Package provider is the start-up of every member's binary.
package provider

import (
	"io"
	"log"
	"log/slog"
	"os"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/version"
)

// Log is the provider's, for a driver that is made before Main has started it.
var Log = ctrllog.Log

// Main runs a member's provider until it is signalled, and exits on failure.
func Main(member kind.Member, d driver.Driver) {
	p := &provider{member: member, driver: d}
	command := &cobra.Command{
		Use: member.Package(), Short: "A Crossplane provider", Version: version.Version,
		Args: cobra.NoArgs, SilenceUsage: true,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if err := p.Complete(command.Flags(), os.Getenv); err != nil {
				return err
			}
			p.log = startLogging(p.Debug)
			if p.kinds, err = member.Build(d); err != nil {
				return err
			}
			return p.run(signals.SetupSignalHandler())
		},
	}
	p.AddFlags(command.Flags())
	p.credentials.AddFlags(command.Flags())
	if command.Execute() != nil {
		os.Exit(1)
	}
}

func startLogging(debug bool) logr.Logger {
	log.SetOutput(io.Discard) // azurerm writes secrets there.
	level := slog.LevelInfo
	if debug {
		level-- // logr's V(1). The libraries have much to say above it.
	}
	logger := logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
	ctrllog.SetLogger(logger)
	klog.SetLogger(logger)
	return logger
}
