// Package kindtest gives tests a kind that needs no azurerm, and random values
// for the fields of any kind.
package kindtest

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

const resource = "thing"

// Shelf is the one home of the sample family.
var Shelf = declare.Home{Noun: "shelf", Type: "A.B/shelves", APIVersion: "2020-01-01", Suffix: "shelf"}

// A Schema is a kind.SchemaSource with one field of each sort that azurerm has.
type Schema struct {
	// NoFacts leaves out all that only some drivers know.
	NoFacts bool
}

// Schema implements kind.SchemaSource.
func (s Schema) Schema(kind.Entry, declare.Declaration) (schema.Resource, error) {
	if s.NoFacts {
		return schema.Resource{Members: fields().WithoutFacts()}, nil
	}
	return schema.Resource{Members: fields()}, nil
}

// Members is a kind.SchemaSource of a test's own fields.
type Members schema.Members

// Schema implements kind.SchemaSource.
func (m Members) Schema(kind.Entry, declare.Declaration) (schema.Resource, error) {
	return schema.Resource{Members: schema.Members(m)}, nil
}

// Build makes the sample kind.
func (s Schema) Build(options ...declare.Option) (*kind.Kind, error) {
	usual := declare.All(
		declare.Name("/subscriptions/{$subscription}/resourceGroups/{resource_group_name}/providers/A.B/things/{name}"),
		declare.AzureOwns("node_count", declare.When("auto_scaling")),
		declare.Implied("network.default_action", "Allow"),
	)
	return kind.Build(declare.Resource(resource, usual, declare.All(options...)), &kind.Family{
		Index: kind.Index{{Resource: resource, Member: "things", Name: "Thing", Plural: "things"}},
		Conventions: declare.Conventions{Homes: []declare.Home{Shelf}, Fields: []declare.Convention{
			{Names: []string{"tags"}, Habit: declare.Habit{CaselessKeys: true, LinkKeys: "hidden-link:"}},
			{Names: []string{"location"}, Habit: declare.Habit{Region: true}},
			{Names: []string{"*_group_name"}, Habit: declare.Habit{Caseless: true}},
		}},
	}, s)
}

// Sample is Build for options without mistakes.
func (s Schema) Sample(options ...declare.Option) *kind.Kind {
	k, err := s.Build(options...)
	if err != nil {
		panic(err)
	}
	return k
}

// Build makes the sample kind, with all facts.
func Build(options ...declare.Option) (*kind.Kind, error) { return Schema{}.Build(options...) }

// Sample is Build for options without mistakes.
func Sample(options ...declare.Option) *kind.Kind { return Schema{}.Sample(options...) }

// WithAndWithoutFacts runs a test of rules twice.
func WithAndWithoutFacts(t *testing.T, test func(*testing.T, Schema)) {
	t.Helper()
	t.Run("with facts", func(t *testing.T) { test(t, Schema{}) })
	t.Run("without facts", func(t *testing.T) { test(t, Schema{NoFacts: true}) })
}

// OneOf is the validator of an enumeration. With no values, it wants JSON.
type OneOf []string

// Allowed implements schema.Validator.
func (o OneOf) Allowed() []string { return o }

// WantsJSON implements schema.Validator.
func (o OneOf) WantsJSON() bool { return o == nil }

// Complaint implements schema.Validator.
func (o OneOf) Complaint(v any) string {
	if text, _ := v.(string); slices.Contains(o, text) || (o == nil && json.Valid([]byte(text))) {
		return ""
	}
	return fmt.Sprintf("%v is not allowed", v)
}

func fields() declare.Members {
	const text, number = schema.TypeString, schema.TypeInt
	fixed := schema.Facts{ForceNew: true}
	computed := declare.Block(declare.Members{"days": {Type: number, Optional: true}})
	computed.Computed = true
	grants := declare.Blocks(declare.Members{"role": declare.Text(), "scope": declare.Text()})
	grants.Type = schema.TypeSet
	peers := declare.Blocks(declare.Members{"name": declare.Text()})
	peers.Computed = true
	return declare.Members{
		"name":                {Type: text, Required: true, Facts: fixed},
		"resource_group_name": {Type: text, Required: true, Facts: fixed},
		"location":            {Type: text, Required: true, Facts: fixed},
		"endpoint":            {Type: text, Computed: true},
		"primary_key":         {Type: text, Computed: true, Sensitive: true},
		"tier":                {Type: text, Optional: true, Facts: schema.Facts{Default: "Hot", Validator: OneOf{"Cool", "Hot"}}},
		"policy":              {Type: text, Optional: true, Facts: schema.Facts{Validator: OneOf(nil)}},
		"version":             {Type: text, Optional: true, Computed: true},
		"disk_type":           {Type: text, Optional: true, Facts: fixed},
		"zone":                {Type: text, Optional: true, Computed: true, Facts: fixed},
		"dns_prefix":          {Type: text, Optional: true, Facts: schema.Facts{ConflictsWith: []string{"dns_name"}}},
		"node_count":          {Type: number, Optional: true},
		"tags":                {Type: schema.TypeMap, Optional: true, Item: declare.Text()},
		"labels":              {Type: schema.TypeMap, Optional: true, Item: declare.Text()},
		"settings":            {Type: schema.TypeMap, Optional: true, Sensitive: true, Item: declare.Text()},
		"dns_name":            declare.Text(),
		"note":                declare.Text(),
		"ratio":               declare.Number(),
		"auto_scaling":        declare.Flag(),
		"password":            declare.Secret(),
		"zones":               declare.SetOf(declare.Text()),
		"ports":               declare.ListOf(&schema.Field{Type: number}),
		"retention":           computed,
		"grant":               grants,
		"peer":                peers,
		"addresses":           {Type: schema.TypeSet, Optional: true, Computed: true, Item: declare.Text()},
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
