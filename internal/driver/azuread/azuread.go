// Package azuread sets the plugin driver up for terraform-provider-azuread.
package azuread

import (
	"cmp"
	"runtime"
	"strings"
	"time"

	"github.com/go-logr/logr"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/driver/plugin"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// writeLimit is well above the plugin's own timeouts.
const writeLimit = time.Hour

// A Driver implements driver.Driver.
type Driver struct {
	*plugin.Driver

	// Unavailable says why this machine can't run the plugin, or is nil.
	Unavailable error
}

const platform = runtime.GOOS + "/" + runtime.GOARCH

// Pinned reports whether the plugin has a binary for this platform.
func Pinned() bool { return family.EntraPlugin.SHA256[platform] != "" }

// New returns a Driver. Without schemas, it asks the plugin for them.
func New(schemas []byte, log logr.Logger) Driver {
	pin := family.EntraPlugin
	p := plugin.Plugin{
		Name: family.Entra, File: pin.File(), SHA256: pin.SHA256[platform], Schemas: schemas,
		Configure: configure, Explain: explain, Late: late, Searches: true, Hooks: hooks, Limits: plugin.Limits{Write: writeLimit},
	}
	_, err := p.Find()
	return Driver{Driver: plugin.New(p, log), Unavailable: err}
}

// Connect implements driver.Driver.
func (d Driver) Connect(a driver.Access) (driver.Connection, error) {
	inner, err := d.Driver.Connect(a)
	return connection{Connection: inner, graph: graph{a}}, err
}

// Lenient returns a driver for tools. Where the plugin is unavailable, it validates by the schema alone.
func (d Driver) Lenient() driver.Driver {
	if d.Unavailable == nil {
		return d
	}
	return lenient{d}
}

type lenient struct{ Driver }

func (lenient) Validate(k *kind.Kind, arguments values.Block) driver.Faults {
	return plugin.Missing(k, arguments)
}

// configure gives the plugin no credentials, but a relay of its own.
func configure(a driver.Access) (plugin.Setup, error) {
	r, err := startRelay(graph{a})
	if err != nil {
		return plugin.Setup{}, err
	}
	id := a.Identity
	arguments := values.Block{
		"tenant_id": id.TenantID, "client_id": id.ClientID,
		"use_cli": false, "use_msi": true, "msi_endpoint": r.tokenURL(), "disable_terraform_partner_id": true,
	}
	if id.Spec.MetadataHost != "" {
		arguments["metadata_host"] = metadataHost
	} else {
		arguments["environment"] = strings.ToLower(cmp.Or(id.Spec.Environment, id.Environment.Name))
	}
	return plugin.Setup{Arguments: arguments, Env: r.env(), Secrets: []string{r.secret}, Close: r.close}, nil
}
