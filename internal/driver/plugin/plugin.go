// Package plugin is the driver that runs any Terraform provider as a process of its own, over
// version 5 or 6 of the plugin protocol. It needs no Terraform, and writes no state file.
package plugin

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"sync"
	"time"

	"github.com/go-logr/logr"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// DirVariable names the folder of the plugins' binaries. It defaults to that of this program.
const DirVariable = "PLUGIN_DIR"

// A Plugin is a Terraform provider's binary, and how to set it up.
type Plugin struct {
	// Name is the provider's, such as azuread.
	Name string
	// File is the binary's name in the folder of plugins, and SHA256 its checksum in hex. No other is run.
	File, SHA256 string
	// Env is what its environment has beside the settings of proxies and certificates.
	Env []string
	// Schemas, if set, holds what Driver.Schemas gave. No process is then started to build a kind.
	Schemas []byte
	// Configure sets a process up for a configuration. Its error is shown, so it must quote no secret.
	// It may be nil for a plugin that has no settings.
	Configure func(driver.Access) (Setup, error)
	// Explain, if set, words one of its errors. It returns nil for those that it does not know.
	Explain func(text string) *failure.Error
	// Late, if set, matches further errors with which a create can fail once it has made its resource, and yet give no ID.
	Late *regexp.Regexp
	// Searches says that the caller wraps each connection in a driver.Searcher, and Hooks names those that it honours there.
	Searches bool
	Hooks    []string
	// Limits that are zero have their defaults.
	Limits Limits
}

// A Setup lasts as long as its process.
type Setup struct {
	// Arguments are those of Terraform's provider block.
	Arguments values.Block
	// Env is added to the process's environment, and prevails.
	Env []string
	// Secrets are kept out of logs and messages, as are the arguments that the plugin calls sensitive.
	Secrets []string
	// Close may be nil.
	Close func()
}

// Limits say when a process is given up.
type Limits struct {
	// Idle is how long one is kept with no call.
	Idle time.Duration
	// Start is how long it may take to start, and Silence to answer a health check or a validation.
	Start, Silence time.Duration
	// Read bounds a call that writes nothing, and Write any other. The plugin's own timeouts should be shorter.
	Read, Write time.Duration
}

var defaultLimits = Limits{Idle: 5 * time.Minute, Start: time.Minute, Silence: 30 * time.Second, Read: 4 * time.Minute, Write: 6 * time.Hour}

// Find returns the path of the binary, or says why this machine can't run it.
func (p Plugin) Find() (string, error) {
	if p.SHA256 == "" {
		return "", failure.New(failure.PluginFailed, "the plugin %s has no pinned binary for %s/%s", p.Name, runtime.GOOS, runtime.GOARCH)
	}
	dir := os.Getenv(DirVariable)
	if dir == "" {
		self, err := os.Executable()
		if err != nil {
			return "", fmt.Errorf("cannot find this program's folder: %w", err)
		}
		dir = filepath.Dir(self)
	}
	path, err := filepath.Abs(filepath.Join(dir, p.File))
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		return "", failure.New(failure.PluginFailed, "the plugin %s is missing (%v). Put it there, or set %s to its folder", p.Name, err, DirVariable)
	}
	return path, nil
}

// A Driver implements driver.Driver.
type Driver struct {
	processes

	loading sync.Mutex
	// schemas has no resources until it is loaded.
	schemas   Schemas
	resources sync.Map // The name of a kind's resource to its cty.Type.
}

// New returns a Driver, which starts no process before it needs one.
func New(p Plugin, log logr.Logger) *Driver {
	d := &Driver{}
	d.init(p, log.WithValues("plugin", p.Name))
	return d
}

// Connect implements driver.Driver.
func (d *Driver) Connect(a driver.Access) (driver.Connection, error) {
	return connection{driver: d, access: a}, nil
}

// A connection implements driver.Connection.
type connection struct {
	driver *Driver
	access driver.Access
}

func (c connection) Ambient() declare.Ambient {
	return declare.Ambient{Tenant: c.access.Identity.TenantID}
}

func (c connection) Config() providerconfig.Spec { return c.access.Identity.Spec }

// with runs calls on the configuration's process, which is started if need be.
func (c connection) with(ctx context.Context, limit time.Duration, calls func(context.Context, *process) error) error {
	if err := c.fenced(); err != nil {
		return err
	}
	return c.driver.use(ctx, key{configured: true, identity: c.access.Identity.Key}, c.start, limit, func(ctx context.Context, p *process) error {
		// A start can take long enough for a leader to lose its lease.
		if err := c.fenced(); err != nil {
			return err
		}
		return calls(ctx, p)
	})
}

func (c connection) fenced() error {
	if c.access.Fence == nil {
		return nil
	}
	return c.access.Fence()
}
