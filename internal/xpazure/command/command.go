// Package command is xpazure's command line. It links none of azurerm.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/providerazure/provider-azure/internal/model/version"
	"github.com/providerazure/provider-azure/internal/xpazure/console"
	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
)

// A Family is what the binary was built with.
type Family struct {
	Kinds kinds.Set
}

// registry is where the packages are published. The Makefile sets it at link time.
var registry string

// An exitError ends the command with a status, once its report has said why.
type exitError int

const (
	errFailed  exitError = 1
	errChanges exitError = 2
)

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Run runs the process's command line, and returns its exit status.
func Run(f Family) int {
	// azurerm logs values, secrets among them. Whatever matters comes back as an error.
	log.SetOutput(io.Discard)
	klog.SetLogger(logr.Discard())
	ctrllog.SetLogger(logr.Discard())

	err := f.root().ExecuteContext(context.Background())
	if err == nil {
		return 0
	}
	if status, reported := errors.AsType[exitError](err); reported {
		return int(status)
	}
	for line := range strings.Lines("error: " + err.Error()) {
		console.NewPrinter(os.Stderr).Line(console.Red, "%s", strings.TrimRight(line, "\n"))
	}
	return int(errFailed)
}

func (f Family) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "xpazure",
		Short: "Check, plan and import Crossplane's Azure resources",
		Long: `Check, plan and import Crossplane's Azure resources.

xpazure runs the providers' own code. It changes nothing, in Azure or in a cluster.`,
		Example: `  xpazure check -f manifests/
  xpazure plan -f manifests/ && echo "nothing to apply"
  xpazure import /subscriptions/ID/resourceGroups/prod > prod.yaml`,
		Version:       version.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(
		f.packages(),
		f.check(),
		f.plan(),
		f.importing(),
		f.convert(),
		f.status(),
		f.takeover(),
		versionCommand(),
	)
	return root
}

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "version", Short: "Print the release, which should be that of the providers", Example: "  xpazure version -o json",
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	output := outputFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return output.write(cmd, release{version.Version}) }
	return cmd
}

type release struct {
	Version string `json:"version"`
}

func (r release) Print(out console.Printer) { out.Line(console.Plain, "xpazure %s", r.Version) }

// A choice is a flag with a fixed set of values, of which the first is the default.
type choice struct {
	value   string
	allowed []string
}

func choiceFlag(cmd *cobra.Command, name, shorthand, usage string, allowed ...string) *choice {
	c := &choice{value: allowed[0], allowed: allowed}
	cmd.Flags().VarP(c, name, shorthand, usage+": "+strings.Join(allowed, ", ")+".")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)))
	return c
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "string" }

func (c *choice) Set(value string) error {
	i := slices.IndexFunc(c.allowed, func(allowed string) bool { return strings.EqualFold(allowed, value) })
	if i < 0 {
		return fmt.Errorf("use one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = c.allowed[i]
	return nil
}

type format struct{ *choice }

func outputFlag(cmd *cobra.Command, formats ...string) format {
	return format{choiceFlag(cmd, "output", "o", "The output's format", formats...)}
}

func (f format) write(cmd *cobra.Command, report interface{ Print(console.Printer) }) error {
	if f.value == "json" {
		return console.JSON(cmd.OutOrStdout(), report)
	}
	report.Print(console.NewPrinter(cmd.OutOrStdout()))
	return nil
}

func failIf(failed bool) error {
	if failed {
		return errFailed
	}
	return nil
}
