package plugin

import (
	"context"
	"fmt"

	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
)

// terraformVersion is the one that a plugin is told it runs under.
const terraformVersion = "1.5.7"

// configure gives a new process its configuration, and no other.
func (c connection) configure(ctx context.Context, p *process) error {
	schemas, err := c.driver.schemas()
	if err != nil {
		return err
	}
	setup, err := c.driver.plugin.Configure(c.access)
	if err != nil {
		return failure.New(failure.CredentialsUnavailable, "%v", err)
	}
	if setup.Close != nil {
		go func() {
			<-p.ended
			setup.Close()
		}()
	}
	block := schemas.Provider.Block
	members, _ := block.members("") // It may have settings that the model can't hold, and that are left unset.
	for name := range setup.Arguments {
		if members[name] == nil {
			return fmt.Errorf("the plugin %s has no setting %q", c.driver.plugin.Name, name)
		}
	}
	settings, err := typeOf(&kind.Kind{Fields: kind.FieldsOf(members)}, block)
	if err != nil {
		return err
	}
	p.log.conceal(append(settings.secrets(setup.Arguments), setup.Secrets...))
	config, err := settings.encode(setup.Arguments)
	if err != nil {
		return err
	}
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
	if configured.text() == "" {
		if err := p.call(ctx, configureProvider, fields{"terraform_version": terraformVersion, "config": config}, &configured); err != nil {
			return err
		}
	}
	if text := configured.text(); text != "" {
		return failure.New(failure.CredentialsUnavailable, "the plugin %s refuses %s: %s", c.driver.plugin.Name, c.access.Config, p.log.redact(text))
	}
	return nil
}
