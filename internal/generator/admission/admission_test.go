package admission

import (
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/schema"
)

// test/schema evaluates the policies.
func TestWhichFieldsGetRules(t *testing.T) {
	const (
		allowed  = `{"path": ["disk", "skuName"], "values": ["Basic", "Premium"]}`
		fixed    = `{"path": ["disk", "skuName"]}`
		atCreate = `{"path": ["disk", "skuName"], "values": ["Basic", "Premium"], "only": ["create"]}`
		path     = "disk.sku_name"
	)
	type change = func(block, field *schema.Field)
	updatable := func(_, f *schema.Field) { f.ForceNew = false }
	for reason, c := range map[string]struct {
		change         change
		option         declare.Option
		allowed, fixed string
	}{
		"a plain field":                 {allowed: allowed, fixed: fixed},
		"one that an update can change": {change: updatable, allowed: allowed},
		"one that is declared not to":   {change: updatable, option: func(d *declare.Declaration) { d.Fields[path] = &declare.Field{Replaces: true} }, allowed: allowed, fixed: fixed},
		"one that a rebuild changes": {
			change: updatable, option: declare.RebuiltThrough("spare_name", path), allowed: allowed, fixed: `{"path": ["disk", "skuName"], "through": ["spareName"]}`,
		},
		"one that a reference fills": {
			option: declare.OutsideRef(path, "things", "Sku"), fixed: `{"path": ["disk", "skuName"], "links": ["disk.skuNameRef", "disk.skuNameSelector"]}`,
		},
		"one with a former name": {
			option:  declare.Was(declare.Former{Path: "disk_sku", Successor: path}),
			allowed: `{"path": ["disk", "skuName"], "values": ["Basic", "Premium"], "formerNames": ["diskSku"]}`, fixed: `{"path": ["disk", "skuName"], "formerNames": ["diskSku"]}`,
		},
		"items of a list may move":     {change: func(b, _ *schema.Field) { b.Single = false }, allowed: allowed},
		"JSON has many layouts":        {change: func(_, f *schema.Field) { f.Validator = kindtest.OneOf(nil) }},
		"a secret":                     {change: func(_, f *schema.Field) { f.Sensitive = true }},
		"a plugin's field":             {change: func(_, f *schema.Field) { f.Opaque = true }},
		"a plan may overlook it":       {change: func(_, f *schema.Field) { f.Forgiving = true }, allowed: atCreate},
		"or all of its block":          {change: func(b, _ *schema.Field) { b.Forgiving = true }, allowed: atCreate},
		"another value may satisfy it": {option: declare.SameWhen(path, strings.HasPrefix), allowed: atCreate},
		"it is sent in another form":   {option: declare.Respelt(strings.TrimSpace, path)},
		"Azure's value may win":        {option: declare.AzureOwns(path, declare.When("spare_name")), allowed: atCreate},
	} {
		field := &schema.Field{Type: schema.TypeString, Optional: true, Facts: schema.Facts{ForceNew: true, Validator: kindtest.OneOf{"Basic", "Premium"}}}
		block := declare.Block(declare.Members{"sku_name": field})
		if c.change != nil {
			c.change(block, field)
		}
		options := []declare.Option{declare.FullID()}
		if c.option != nil {
			options = append(options, c.option)
		}
		k, err := kind.Build(declare.Resource("thing", options...), &kind.Family{}, kindtest.Members{"disk": block, "spare_name": declare.Text()})
		if err != nil {
			t.Fatalf("%s: %v", reason, err)
		}
		if rules := RulesOf(k); written(rules.Allowed) != c.allowed || written(rules.Fixed) != c.fixed {
			t.Errorf("%s: got %v, want %s and %s", reason, rules, c.allowed, c.fixed)
		}
	}
}

func written(rules []Rule) (text string) {
	for _, rule := range rules {
		text += rule.String()
	}
	return text
}

func TestKindsWithoutFactsGetNoPolicy(t *testing.T) {
	kindtest.WithAndWithoutFacts(t, func(t *testing.T, s kindtest.Schema) {
		if text, err := For([]*kind.Kind{s.Sample()}); err != nil || (len(text) == 0) != s.NoFacts {
			t.Errorf("got %v and:\n%s", err, text)
		}
	})
}
