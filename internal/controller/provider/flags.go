package provider

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/controller"
)

// variables gives the environment variable that stands in for each flag.
var variables = map[string]string{
	"leader-election":            "LEADER_ELECTION",
	"webhook-port":               "WEBHOOK_PORT",
	"certs-dir":                  "CERTS_DIR",
	"metrics-bind-address":       "METRICS_BIND_ADDRESS",
	"health-probe-bind-addr":     "HEALTH_PROBE_BIND_ADDRESS",
	"enable-management-policies": "ENABLE_MANAGEMENT_POLICIES",
	"enable-changelogs":          "ENABLE_CHANGE_LOGS",
	"changelogs-socket-path":     "CHANGELOGS_SOCKET_PATH",
	"crash-dir":                  "CRASH_DIR",
	"enable-secret-cache":        "ENABLE_SECRET_CACHE",
}

type settings struct {
	poll, sync                    time.Duration
	maxReconcileRate, webhookPort int

	debug, leaderElection, managementPolicies, changeLogs, secretCache, dryRun bool

	certsDir, changeLogSocket, crashDir         string
	metricsAddress, healthAddress, pprofAddress string

	credentials credentials.Options
}

func (s *settings) addFlags(flags *pflag.FlagSet) {
	flags.BoolVarP(&s.debug, "debug", "d", false, "Log more.")
	flags.DurationVar(&s.poll, "poll", 10*time.Minute, "How often each resource is read from Azure.")
	flags.DurationVarP(&s.sync, "sync", "s", time.Hour, "How often a poll compares a resource with its spec although neither has changed.")
	flags.Duration("poll-state-metric", 5*time.Second, "Has no effect: the state metrics are always current.")
	flags.IntVar(&s.maxReconcileRate, "max-reconcile-rate", 100, "The most polls that begin in a second. Requests to Kubernetes are limited to five times that.")
	flags.BoolVarP(&s.leaderElection, "leader-election", "l", false, "Let only one replica reconcile at a time.")
	flags.BoolVar(&s.dryRun, controller.FlagDryRun, false, "Write nothing to Azure. Each object says what it would change, and a deleted one waits.")
	flags.IntVar(&s.webhookPort, "webhook-port", 9443, "The port of /convert.")
	flags.StringVar(&s.certsDir, "certs-dir", cmp.Or(os.Getenv("TLS_SERVER_CERTS_DIR"), "/tls/server"), "The folder of the webhook's tls.crt and tls.key.")
	flags.StringVar(&s.metricsAddress, "metrics-bind-address", ":8080", "The address of /metrics.")
	flags.StringVar(&s.healthAddress, "health-probe-bind-addr", ":8081", "The address of /healthz and /readyz.")
	flags.StringVar(&s.pprofAddress, "pprof-bind-address", "", "The address of /debug/pprof, which is off without one.")
	flags.BoolVar(&s.managementPolicies, "enable-management-policies", true, "Honour spec.managementPolicies.")
	flags.BoolVar(&s.changeLogs, "enable-changelogs", false, "Send every operation to Crossplane's change log sidecar.")
	flags.StringVar(&s.changeLogSocket, "changelogs-socket-path", "/var/run/changelogs/changelogs.sock", "The sidecar's socket.")
	flags.StringVar(&s.crashDir, "crash-dir", "/dev/shm", "A writable folder that outlives the container, for the report that tells which object crashed the provider.")
	flags.BoolVar(&s.secretCache, "enable-secret-cache", true, "Keep the Secrets that are in use, and watch for their changes.")

	// Existing runtime configurations turn a switch off with --no-<name>.
	flags.VisitAll(func(f *pflag.Flag) {
		if variable := variables[f.Name]; variable != "" {
			f.Usage += " ($" + variable + ")"
		}
		if f.Value.Type() == "bool" {
			flags.BoolFunc("no-"+f.Name, "", func(string) error { return flags.Set(f.Name, "false") })
			flags.Lookup("no-" + f.Name).Hidden = true
		}
	})
	s.credentials.AddFlags(flags)
}

// complete takes the flags that were not given from the environment, and checks all.
func (s *settings) complete(flags *pflag.FlagSet) error {
	for name, variable := range variables {
		if value := os.Getenv(variable); value != "" && !flags.Changed(name) {
			if err := flags.Set(name, value); err != nil {
				return fmt.Errorf("$%s: %w", variable, err)
			}
		}
	}
	if s.poll <= 0 || s.sync <= 0 || s.maxReconcileRate <= 0 {
		return errors.New("--poll, --sync and --max-reconcile-rate must be above zero")
	}
	return nil
}
