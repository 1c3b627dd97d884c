// Package trial takes manifests through their lives on an Azure subscription. All that a
// run makes lies in resource groups of its own, so deleting those is the whole clean-up.
// A manifest that reaches beyond them is refused.
package trial

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/azure/arm"
	"github.com/providerazure/provider-azure/internal/azure/budget"
	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/testkit/sandbox"
)

// Options describe a run.
type Options struct {
	// Name tells the run from all others.
	Name string
	// Credentials is the path of a service principal's file.
	Credentials               string
	Environment, MetadataHost string
	// ProviderEnv holds NAME=value pairs for the providers.
	ProviderEnv []string
	// Logs is the folder below which the providers' logs are kept.
	Logs string
	// Limit bounds all lives together, and CleanUpLimit each clean-up.
	Limit, CleanUpLimit time.Duration
}

// cleanUpCommand is what a user types to clean up after the run, in the same cloud.
func (o Options) cleanUpCommand() string {
	command := fmt.Sprintf("make real-azure-clean-up CREDENTIALS=%s RUN=%s", o.Credentials, o.Name)
	var flags []string
	if o.Environment != "" {
		flags = append(flags, "--environment="+o.Environment)
	}
	if o.MetadataHost != "" {
		flags = append(flags, "--metadata-host="+o.MetadataHost)
	}
	if len(flags) > 0 {
		command += " AZURE_FLAGS='" + strings.Join(flags, " ") + "'"
	}
	return command
}

// A Run is signed in to its subscription.
type Run struct {
	opts  Options
	who   identity
	azure *arm.Client
	cloud *sandbox.Cloud
	out   io.Writer
}

var runName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9-]{0,63}$`)

// Connect signs in, and writes nothing to Azure. The run reports to out.
func Connect(ctx context.Context, opts Options, out io.Writer) (*Run, error) {
	if !runName.MatchString(opts.Name) {
		return nil, fmt.Errorf("the run's name is %q, but must be 1 to 64 letters, digits and hyphens", opts.Name)
	}
	path, err := filepath.Abs(opts.Credentials)
	if err != nil {
		return nil, err
	}
	// The providers read it again, so a pipe would not do.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", opts.Credentials)
	}
	document, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	spec := providerconfig.Spec{
		Environment: opts.Environment, MetadataHost: opts.MetadataHost,
		Credentials: providerconfig.Credentials{Source: providerconfig.SourceFilesystem, Fs: &xpv2.FsSelector{Path: path}},
	}
	base := budget.NewBase()
	id, err := credentials.FromJSON(ctx, document, spec, credentials.ResourceManager, base)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", opts.Credentials, err)
	}
	azure, err := arm.NewClient(id, func(string) http.RoundTripper { return base })
	if err != nil {
		return nil, err
	}
	spec.SubscriptionID = id.SubscriptionID // Whatever the file says later, the providers write where the clean-up looks.
	return &Run{
		opts: opts, azure: azure, cloud: &sandbox.Cloud{Spec: spec, Env: opts.ProviderEnv}, out: out,
		who: identity{run: opts.Name, subscription: id.SubscriptionID, tenant: id.TenantID, principal: id.ObjectID},
	}, nil
}

// Live takes each file through its life, and cleans up after each even if ctx has ended.
// It writes nothing unless all files are fit, and goes on after a life that fails.
func (r *Run) Live(ctx context.Context, files []string) error {
	examples, err := r.who.load(files)
	if err != nil {
		return fmt.Errorf("nothing was made, as these are refused:\n%w", err)
	}
	switch taken, err := r.marked(ctx); {
	case err != nil:
		return fmt.Errorf("cannot list the subscription's resource groups: %w", err)
	case len(taken) > 0:
		return fmt.Errorf("the run %s exists already, with the group %s; clean it up, or choose another name", r.who.run, taken[0].id)
	}
	fmt.Fprintf(r.out, "Run %s, in subscription %s. Its names begin with %s.\nIf it is killed, run: %s\n",
		r.who.run, r.who.subscription, r.who.mark(), r.opts.cleanUpCommand())

	ctx, cancel := context.WithTimeoutCause(ctx, r.opts.Limit, fmt.Errorf("the run has reached its limit of %s", r.opts.Limit))
	defer cancel()
	var failures []error
	var summary strings.Builder
	clean := true
	for i, e := range examples {
		verdict := "ok"
		if ctx.Err() != nil || !clean {
			verdict = "not run"
			failures = append(failures, fmt.Errorf("%s was not run", e.file))
		} else {
			fmt.Fprintf(r.out, "\n%s\n", e.file)
			lifeErr := r.live(ctx, e, filepath.Join(r.opts.Logs, r.who.run, fmt.Sprint(i+1, "-", filepath.Base(e.file))))
			if lifeErr != nil {
				fmt.Fprintf(r.out, "%v\nCleaning up. A second Ctrl-C would leave resources behind.\n", lifeErr)
			}
			cleanErr := r.CleanUp(context.WithoutCancel(ctx), e.groups...)
			if err := errors.Join(lifeErr, cleanErr); err != nil {
				verdict, clean = "FAIL", cleanErr == nil
				failures = append(failures, fmt.Errorf("%s: %w", e.file, err))
			}
		}
		fmt.Fprintf(&summary, "%-8s %s\n", verdict, e.file)
	}
	fmt.Fprint(r.out, "\n"+summary.String())
	return errors.Join(failures...)
}
