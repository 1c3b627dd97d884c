// Package kindtest gives tests a kind that needs no azurerm, and random values
// for the fields of any kind.
package kindtest

import (
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

const resource = "azurerm_thing"

// Build makes a kind with one field of each sort that azurerm has.
func Build(options ...declare.Option) (*kind.Kind, error) {
	usual := declare.All(
		declare.Name("/subscriptions/{$subscription}/resourceGroups/{resource_group_name}/providers/A.B/things/{name}"),
		declare.AzureOwns("node_count", declare.When("auto_scaling")),
		declare.Implied("network.default_action", "Allow"),
	)
	return kind.Build(declare.Resource(resource, usual, declare.All(options...)), kind.Sources{
		Resources: map[string]*schema.Resource{resource: {Schema: fields()}},
		Entries:   map[string]kind.Entry{resource: {Resource: resource, Member: "things", Name: "Thing", Plural: "things"}},
	})
}

// Sample is Build for options without mistakes.
func Sample(options ...declare.Option) *kind.Kind {
	k, err := Build(options...)
	if err != nil {
		panic(err)
	}
	return k
}

func fields() declare.Members {
	const text, number = schema.TypeString, schema.TypeInt
	computed := declare.Block(declare.Members{"days": {Type: number, Optional: true}})
	computed.Computed = true
	grants := declare.Blocks(declare.Members{"role": declare.Text(), "scope": declare.Text()})
	grants.Type = schema.TypeSet
	peers := declare.Blocks(declare.Members{"name": declare.Text()})
	peers.Computed = true
	return declare.Members{
		"name":                {Type: text, Required: true, ForceNew: true},
		"resource_group_name": {Type: text, Required: true, ForceNew: true},
		"location":            {Type: text, Required: true, ForceNew: true},
		"endpoint":            {Type: text, Computed: true},
		"primary_key":         {Type: text, Computed: true, Sensitive: true},
		"tier":                {Type: text, Optional: true, Default: "Hot", ValidateFunc: validation.StringInSlice([]string{"Hot", "Cool"}, false)},
		"policy":              {Type: text, Optional: true, ValidateFunc: validation.StringIsJSON},
		"version":             {Type: text, Optional: true, Computed: true},
		"disk_type":           {Type: text, Optional: true, ForceNew: true},
		"zone":                {Type: text, Optional: true, Computed: true, ForceNew: true},
		"dns_prefix":          {Type: text, Optional: true, ConflictsWith: []string{"dns_name"}},
		"node_count":          {Type: number, Optional: true},
		"tags":                {Type: schema.TypeMap, Optional: true, Elem: declare.Text()},
		"labels":              {Type: schema.TypeMap, Optional: true},
		"settings":            {Type: schema.TypeMap, Optional: true, Sensitive: true},
		"dns_name":            declare.Text(),
		"note":                declare.Text(),
		"ratio":               declare.Number(),
		"auto_scaling":        declare.Flag(),
		"password":            declare.Secret(),
		"zones":               declare.SetOf(declare.Text()),
		"ports":               declare.ListOf(&schema.Schema{Type: number}),
		"retention":           computed,
		"grant":               grants,
		"peer":                peers,
		"addresses":           {Type: schema.TypeSet, Optional: true, Computed: true, Elem: declare.Text()},
		"network": declare.Block(declare.Members{
			"default_action": declare.Text(), "ip_rules": declare.SetOf(declare.Text()), "token": declare.Secret(),
		}),
		"rule": declare.Blocks(declare.Members{
			"name": declare.Text(), "action": declare.Text(), "priority": {Type: number, Optional: true, Computed: true},
		}),
	}
}

// JSON parses an object, and panics if it is malformed.
func JSON(text string) values.Block {
	var b values.Block
	if err := json.Unmarshal([]byte(text), &b); err != nil {
		panic(fmt.Sprintf("%s: %v", text, err))
	}
	return b
}
