// Package fake is a driver for tests. It keeps resources of kindtest's sample kind
// in memory, and plans as Terraform does. No provider imports it.
package fake

import (
	"context"
	"errors"
	"path"
	"strings"
	"sync"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Subscription is that of every connection.
const Subscription = "s"

// truth is the sample kind as the provider knows it, whatever its schema has told.
var truth = kindtest.Sample()

// A Resource is what the fake Azure has under an ID.
type Resource struct {
	// Values are those that a read returns, but for the sensitive arguments.
	Values values.Block
	// Observation is the rest of what a read says.
	driver.Observation
	// ReadErr makes a read fail.
	ReadErr error
	// Objection and Contents answer the optional interfaces.
	Objection string
	Contents  []driver.Content
}

// A Driver implements driver.Driver. Set its fields before it is used.
type Driver struct {
	Schemas kindtest.Schema
	// Spec is that of every configuration.
	Spec providerconfig.Spec
	// Basic leaves out all optional interfaces.
	Basic bool
	// SoftDeleted is the answer for every missing resource.
	SoftDeleted driver.SoftDeleted
	// Before, if set, runs before each read and write. It may block, report, and make the call fail.
	Before func(ctx context.Context, call string, report func(driver.Progress)) error

	mu        sync.Mutex
	resources map[string]Resource
	calls     []string
}

// Set replaces a resource, as an outsider would.
func (d *Driver) Set(id string, r Resource) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.resources == nil {
		d.resources = map[string]Resource{}
	}
	d.resources[strings.ToLower(id)] = r
}

// Lookup returns a resource, and whether it exists.
func (d *Driver) Lookup(id string) (Resource, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	r, ok := d.resources[strings.ToLower(id)]
	return r, ok
}

// Calls returns those since the last time, each as a verb and the last segment of an ID.
func (d *Driver) Calls() (calls []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	calls, d.calls = d.calls, nil
	return calls
}

func (d *Driver) call(ctx context.Context, verb, id string, report func(driver.Progress)) error {
	call := verb + " " + path.Base(id)
	d.mu.Lock()
	d.calls = append(d.calls, call)
	d.mu.Unlock()
	if d.Before == nil {
		return nil
	}
	return d.Before(ctx, call, report)
}

// Schema implements driver.Driver.
func (d *Driver) Schema(e kind.Entry, declared declare.Declaration) (schema.Resource, error) {
	return d.Schemas.Schema(e, declared)
}

// Validate implements driver.Driver, for the fields at the top.
func (d *Driver) Validate(k *kind.Kind, arguments values.Block) (faults driver.Faults) {
	for f := range truth.Fields.Arguments() {
		complaint := "it must be set"
		if v := arguments[f.Name]; v != nil {
			complaint = f.Complaint(v)
		} else if !f.Schema.Required {
			continue
		}
		if complaint != "" {
			faults = append(faults, driver.Fault{Field: f.Path, Err: &kind.FieldError{Path: k.ManifestPath(f.Path), Err: errors.New(complaint)}})
		}
	}
	return faults
}

// Connect implements driver.Driver.
func (d *Driver) Connect(driver.Access) (driver.Connection, error) {
	if d.Basic {
		return connection{d}, nil
	}
	return capable{connection{d}}, nil
}
