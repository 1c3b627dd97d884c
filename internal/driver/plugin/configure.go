package plugin

import (
	"context"
	"maps"
	"slices"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// terraformVersion is the one that a plugin is told it runs under.
const terraformVersion = "1.5.7"

// start returns a new process that has the connection's configuration, and no other.
func (c connection) start(ctx context.Context) (*process, error) {
	setup, err := c.setup(ctx)
	if err != nil {
		return nil, err
	}
	var p *process
	config, secrets, err := c.driver.settings(setup.Arguments)
	if err == nil {
		p, err = c.driver.startWith(ctx, setup.Env)
	}
	if err != nil {
		setup.Close()
		return nil, err
	}
	go func() {
		<-p.ended
		setup.Close()
	}()
	p.log.conceal(append(secrets, setup.Secrets...))
	if _, err := c.driver.within(ctx, c.driver.plugin.Limits.Read, func(ctx context.Context) error { return c.configure(ctx, p, config) }); err != nil {
		p.stop(errStopped)
		return nil, err
	}
	return p, nil
}

// setup gives a Setup whose Close is not nil.
func (c connection) setup(ctx context.Context) (setup Setup, err error) {
	defer failure.Recover(ctx, &err)
	if configure := c.driver.plugin.Configure; configure != nil {
		if setup, err = configure(c.access); err != nil {
			return setup, failure.New(failure.CredentialsUnavailable, "cannot use %s: %v", c.access.Config, err)
		}
	}
	if setup.Close == nil {
		setup.Close = func() {}
	}
	return setup, nil
}

// settings encodes the arguments of the provider block, and lists those that are sensitive.
func (d *Driver) settings(arguments values.Block) (config dynamicValue, secrets []string, err error) {
	schemas, err := d.Schemas()
	if err != nil {
		return config, nil, err
	}
	members, _ := schemas.Provider.Block.members("") // It may have settings that the model can't hold, and that are left unset.
	settings, err := typeOf(&kind.Kind{Fields: kind.FieldsOf(members)}, schemas.Provider.Block)
	if err != nil {
		return config, nil, err
	}
	// A misspelt endpoint that was dropped in silence would send requests elsewhere.
	if path := stranger(settings.Fields, arguments); path != "" {
		return config, nil, failure.New(failure.PluginFailed, "the plugin %s has no setting %q", d.plugin.Name, path)
	}
	arguments = values.CopyBlock(arguments)
	if config, err = settings.encode(arguments); err != nil {
		return config, nil, failure.New(failure.PluginFailed, "the settings of the plugin %s don't fit its schema: %v", d.plugin.Name, err)
	}
	return config, settings.secrets(arguments), nil
}

// stranger returns the path of a value that has no field, or "".
func stranger(fields kind.Fields, b values.Block) string {
	for _, name := range slices.Sorted(maps.Keys(b)) {
		f := fields.Find(name)
		if f == nil || f.Name != name {
			return name
		}
		for _, item := range values.Blocks(b[name]) {
			if path := stranger(f.Fields, item); f.IsBlock() && path != "" {
				return values.Join(name, path)
			}
		}
	}
	return ""
}

func (c connection) configure(ctx context.Context, p *process, config dynamicValue) error {
	// Version 5 fills in defaults here, some from the environment.
	var prepared struct {
		diagnosed
		PreparedConfig dynamicValue `json:"prepared_config"`
	}
	if err := p.call(ctx, validateProvider, fields{"config": config}, &prepared); err != nil {
		return err
	}
	if prepared.PreparedConfig.Msgpack != nil {
		config = prepared.PreparedConfig
	}
	configured := prepared.diagnosed
	if configured.errors() == nil {
		// A plugin may sign in as it is configured.
		if err := c.fenced(); err != nil {
			return err
		}
		if err := p.call(ctx, configureProvider, fields{"terraform_version": terraformVersion, "config": config}, &configured); err != nil {
			return err
		}
	}
	if configured.errors() != nil {
		return failure.New(failure.CredentialsUnavailable, "the plugin %s refuses %s: %s", c.driver.plugin.Name, c.access.Config, p.log.redact(configured.text()))
	}
	return nil
}
