// Command build writes the binaries of the repository in the current directory to
// bin/. Each provider gets only the part of azurerm that it uses.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

type options struct {
	// providers and commands have the form <binary>=<folder of its main package>.
	providers, commands []string
	platform, ldflags   string
	links               int
}

func main() {
	var o options
	cmd := &cobra.Command{
		Use: "build", Short: "Write providers and commands to bin/", Args: cobra.NoArgs, SilenceUsage: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return run(ctx, o)
		},
	}
	cmd.Flags().StringArrayVar(&o.providers, "provider", nil, "A binary to build with a pruned azurerm, as <name>=<folder>.")
	cmd.Flags().StringArrayVar(&o.commands, "command", nil, "A binary to build as it is, as <name>=<folder>.")
	cmd.Flags().StringVar(&o.platform, "platform", host, "The <os>/<arch> to build for.")
	cmd.Flags().StringVar(&o.ldflags, "ldflags", "", "The linker's flags.")
	cmd.Flags().IntVar(&o.links, "links", 2, "How many binaries to build at once.")
	if cmd.Execute() != nil {
		os.Exit(1)
	}
}

// This command is compiled for the machine that it runs on.
const host = runtime.GOOS + "/" + runtime.GOARCH

func run(ctx context.Context, o options) error {
	if o.links < 1 {
		return fmt.Errorf("--links is %d, but must be at least 1", o.links)
	}
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	goos, goarch, _ := strings.Cut(o.platform, "/")
	b := builder{root: root, bin: "bin", ldflags: o.ldflags, env: append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch)}
	if o.platform != host {
		b.bin = filepath.Join(b.bin, goos+"_"+goarch)
	}
	providers, commands := binaries(root, o.providers), binaries(root, o.commands)
	if err := b.prune(ctx, providers, filepath.Join(root, ".cache", "overlays", goos+"_"+goarch)); err != nil {
		return err
	}
	all := slices.Concat(providers, commands)
	if err := b.compileLibraries(ctx, all); err != nil {
		return err
	}
	return b.buildAll(ctx, all, o.links)
}

func binaries(root string, flags []string) (all []*binary) {
	for _, flag := range flags {
		name, folder, _ := strings.Cut(flag, "=")
		main := filepath.Join(root, folder)
		all = append(all, &binary{name: name, main: main, libraries: []string{main}})
	}
	return all
}
