package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/providerazure/provider-azure/internal/prune"
)

// progressPeriod is the longest silence while libraries compile.
const progressPeriod = 10 * time.Second

type binary struct {
	// main is the folder of its main package.
	name, main string
	// overlay is empty if nothing is pruned.
	overlay string
	// libraries are what it needs that compiles without the overlay.
	libraries []string
}

type builder struct {
	root, bin, ldflags string
	env                []string
}

func (b builder) goCommand(ctx context.Context, verb string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", append([]string{verb, "-buildvcs=false"}, args...)...)
	cmd.Env, cmd.Stderr = b.env, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd
}

// prune gives each provider its overlay, in a folder of its name.
func (b builder) prune(ctx context.Context, providers []*binary, overlays string) error {
	if len(providers) == 0 {
		return nil
	}
	fmt.Println("Finding what each provider needs of azurerm. The first run downloads it.")
	var mains []string
	for _, p := range providers {
		mains = append(mains, p.main)
	}
	source, err := prune.Load(ctx, b.root, b.env, mains...)
	if err != nil {
		return err
	}
	for _, p := range providers {
		program, err := source.Prune(p.main)
		if err != nil {
			return fmt.Errorf("cannot prune azurerm for %s: %w", p.name, err)
		}
		if p.libraries = program.Libraries; len(program.Files) == 0 {
			continue
		}
		if p.overlay, err = source.WriteOverlay(program, b.root, filepath.Join(overlays, p.name)); err != nil {
			return fmt.Errorf("cannot write the overlay of %s: %w", p.name, err)
		}
	}
	return nil
}

// compileLibraries compiles once what the binaries may share, and says how far it is.
func (b builder) compileLibraries(ctx context.Context, all []*binary) error {
	var libraries []string
	for _, one := range all {
		libraries = append(libraries, one.libraries...)
	}
	if len(libraries) == 0 {
		return nil
	}
	slices.Sort(libraries)
	const staleLibrary = `{{if and .Stale (ne .Name "main")}}{{.ImportPath}}{{end}}`
	listed, err := b.goCommand(ctx, "list", append([]string{"-deps", "-f", staleLibrary}, slices.Compact(libraries)...)...).Output()
	if err != nil {
		return fmt.Errorf("cannot list the packages to compile: %w", err)
	}
	stale := strings.Fields(string(listed))
	if len(stale) == 0 {
		return nil
	}
	cmd := b.goCommand(ctx, "build", append([]string{"-v"}, stale...)...)
	cmd.Stderr = nil
	output, err := cmd.StderrPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	// go build names each package as it begins with it.
	var begun int
	var said time.Time
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if !slices.Contains(stale, lines.Text()) {
			fmt.Fprintln(os.Stderr, lines.Text())
		} else if begun++; time.Since(said) > progressPeriod {
			fmt.Printf("Compiling package %d of %d\n", begun, len(stale))
			said = time.Now()
		}
	}
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("cannot compile: %w", err)
	}
	return nil
}

func (b builder) buildAll(ctx context.Context, all []*binary, atOnce int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, one := range all {
		group.Go(func() error { return b.build(ctx, one) })
	}
	return group.Wait()
}

func (b builder) build(ctx context.Context, one *binary) error {
	path := filepath.Join(b.bin, one.name)
	cmd := b.goCommand(ctx, "build", "-overlay="+one.overlay, "-ldflags="+b.ldflags, "-o", path, one.main)
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("cannot build %s: %w\n%s", one.name, err, &complaints)
	}
	info, err := os.Stat(path)
	if err == nil {
		fmt.Printf("%s: %.0f MB\n", path, float64(info.Size())/1e6)
	}
	return err
}
