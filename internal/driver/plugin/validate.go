package plugin

import (
	"context"
	"strconv"

	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/driver/tf"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Validate implements driver.Driver. It asks a process that has no configuration. If that
// fails, the fault is of no field, and has the reason PluginFailed.
func (d *Driver) Validate(k *kind.Kind, arguments values.Block) driver.Faults {
	config := argumentsOf(k.Fields, tf.WithoutEmptyTexts(k, arguments))
	encoded, err := d.bind(k).encode(config)
	if err != nil {
		return driver.Faults{{Err: &kind.FieldError{Path: kind.ForProvider, Err: err}}}
	}
	var reply diagnosed
	err = d.use(context.Background(), key{}, d.start, d.plugin.Limits.Silence, func(ctx context.Context, p *process) error {
		defer p.log.concealFor(d.bind(k).secrets(config))()
		return p.call(ctx, validateResource, fields{"type_name": k.Declared.Resource, "config": encoded}, &reply)
	})
	if err != nil {
		return driver.Faults{{Err: err}}
	}
	// Terraform itself checks that nothing required is missing, so a plugin need not.
	complaints := missing(k.Fields, config, "")
	for _, e := range reply.errors() {
		// A complaint about a set, or about the whole resource, can quote any secret in it.
		complaints = append(complaints, tf.Complaint{Key: e.Attribute.key(), Summary: k.Fields.Scrub(e.Summary, config), Detail: k.Fields.Scrub(e.Detail, config)})
	}
	return tf.Faults(k, config, complaints)
}

// Missing returns the faults that the schema alone shows. It starts no process.
func Missing(k *kind.Kind, arguments values.Block) driver.Faults {
	return tf.Faults(k, arguments, missing(k.Fields, arguments, ""))
}

func missing(fields kind.Fields, b values.Block, at string) (complaints []tf.Complaint) {
	for f := range fields.Arguments() {
		key, items := values.Join(at, f.Name), values.Blocks(b[f.Name])
		if f.Schema.Required && (b[f.Name] == nil || (f.IsBlock() && len(items) == 0)) {
			complaints = append(complaints, tf.Complaint{Key: key, Summary: "it must be set"})
		}
		for i := 0; f.IsBlock() && i < len(items); i++ {
			complaints = append(complaints, missing(f.Fields, items[i], values.Join(key, strconv.Itoa(i)))...)
		}
	}
	return complaints
}
