package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	ctyjson "github.com/hashicorp/go-cty/cty/json"

	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/schema"
	"github.com/providerazure/provider-azure/internal/model/values"
)

// Schemas are a plugin's, as the protocol has them. Their JSON leaves out its prose.
type Schemas struct {
	Provider  versioned            `json:"provider"`
	Resources map[string]versioned `json:"resource_schemas"`
}

type versioned struct {
	Version int64 `json:"version,string,omitempty"`
	Block   block `json:"block"`
}

type block struct {
	Attributes []attribute `json:"attributes,omitempty"`
	Blocks     []nested    `json:"block_types,omitempty"`
	Deprecated bool        `json:"deprecated,omitempty"`
	Prose      prose       `json:"description,omitzero"`
}

type attribute struct {
	Name string `json:"name"`
	// Type is cty's JSON for it, unless the attribute has Nested ones.
	Type   []byte `json:"type,omitempty"`
	Nested *struct {
		block
		Nesting string `json:"nesting"`
	} `json:"nested_type,omitempty"`

	Required   bool  `json:"required,omitempty"`
	Optional   bool  `json:"optional,omitempty"`
	Computed   bool  `json:"computed,omitempty"`
	Sensitive  bool  `json:"sensitive,omitempty"`
	WriteOnly  bool  `json:"write_only,omitempty"`
	Deprecated bool  `json:"deprecated,omitempty"`
	Prose      prose `json:"description,omitzero"`
}

type nested struct {
	Name     string `json:"type_name"`
	Block    block  `json:"block"`
	Nesting  string `json:"nesting"`
	MinItems int    `json:"min_items,string,omitempty"`
	MaxItems int    `json:"max_items,string,omitempty"`
}

// prose is read, and never written.
type prose string

func (prose) IsZero() bool { return true }

// timeouts is the block with which Terraform's users bound an operation. No resource has it in the cloud.
const timeouts = "timeouts"

// Schemas returns all of the plugin's. A failure to load them is not kept.
func (d *Driver) Schemas() (Schemas, error) {
	d.loading.Lock()
	defer d.loading.Unlock()
	if len(d.schemas.Resources) == 0 {
		loaded, err := d.loadSchemas()
		if err != nil {
			return Schemas{}, err
		}
		d.schemas = loaded
	}
	return d.schemas, nil
}

func (d *Driver) loadSchemas() (s Schemas, err error) {
	if stored := d.plugin.Schemas; stored != nil {
		err = json.Unmarshal(stored, &s)
		return s, err
	}
	var reply struct {
		diagnosed
		Schemas
	}
	err = d.use(context.Background(), key{}, d.start, d.plugin.Limits.Read, func(ctx context.Context, p *process) error {
		return p.call(ctx, getSchemas, fields{}, &reply)
	})
	if err == nil && (len(reply.Resources) == 0 || reply.errors() != nil) {
		err = failure.New(failure.PluginFailed, "the plugin %s has given no schemas: %s", d.plugin.Name, cmp.Or(reply.text(), "it has no resource"))
	}
	return reply.Schemas, err
}

// Prose returns the plugin's description of each field of a resource that has one, by path.
func (s Schemas) Prose(resource string) map[string]string {
	texts := map[string]string{}
	var add func(b block, at string)
	add = func(b block, at string) {
		for _, a := range b.Attributes {
			if texts[values.Join(at, a.Name)] = string(a.Prose); a.Nested != nil {
				add(a.Nested.block, values.Join(at, a.Name))
			}
		}
		for _, n := range b.Blocks {
			texts[values.Join(at, n.Name)] = string(n.Block.Prose)
			add(n.Block, values.Join(at, n.Name))
		}
	}
	add(s.Resources[resource].Block, "")
	maps.DeleteFunc(texts, func(_, text string) bool { return text == "" })
	return texts
}

// Schema implements driver.Driver.
func (d *Driver) Schema(_ kind.Entry, declared declare.Declaration) (schema.Resource, error) {
	schemas, err := d.Schemas()
	if err != nil {
		return schema.Resource{}, err
	}
	resource, ok := schemas.Resources[declared.Resource]
	if !ok {
		return schema.Resource{}, fmt.Errorf("the plugin %s has no such resource; check the spelling against its docs, or remove the declaration", d.plugin.Name)
	}
	if err := d.vet(declared); err != nil {
		return schema.Resource{}, err
	}
	members, err := resource.Block.members("")
	if err != nil {
		return schema.Resource{}, err
	}
	if id := members["id"]; id == nil || id.Type != schema.TypeString || !id.Computed {
		return schema.Resource{}, errors.New(`it computes no text "id", by which an object could find it again; remove the declaration`)
	}
	members["id"].Optional = false
	delete(members, timeouts)
	t, err := resource.Block.impliedType()
	d.resources.Store(declared.Resource, t)
	return schema.Resource{Members: members}, err
}

// vet refuses the declarations that take azurerm or Resource Manager.
func (d *Driver) vet(of declare.Declaration) error {
	identity := of.Identity
	used := map[string]bool{
		"a hook":              slices.ContainsFunc(of.Hooks, func(name string) bool { return !slices.Contains(d.plugin.Hooks, name) }),
		"a part or a variant": len(of.Uses()) > 1, "Rotates": of.Rotation != nil, "a power state": of.Power != nil,
		"CommittedIn": of.Commit != nil, "HoldsResources": of.HoldsResources, "TakesAlong": of.Dependents != nil, "Carries": of.Carried != nil,
		"a soft-deleted lookup": of.SoftDeleted != "" || of.Tombstone != nil, "Resubmit": of.Resubmit, "IfOmitted": of.Omitted != nil,
		"states": of.States != nil, "a sort": identity.Sort != nil || identity.OtherSorts != nil || identity.SortInParent != nil,
		"a data plane": identity.Host != nil || identity.ViaDataPlane,
		"ExistsWith":   identity.ExistsWith != "", "DeniedIfMissing": identity.DeniedIfMissing, "FoundBy": identity.Lookup != nil && !d.plugin.Searches,
	}
	for _, what := range slices.Sorted(maps.Keys(used)) {
		if used[what] {
			return fmt.Errorf("it declares %s, which the plugin %s can't honour; remove that", what, d.plugin.Name)
		}
	}
	return nil
}

// members returns those that the model can hold, and an error if there are others.
func (b block) members(at string) (schema.Members, error) {
	members := schema.Members{}
	var errs []error
	add := func(name string, f *schema.Field, err error) {
		if errs = append(errs, err); f != nil {
			members[name] = f
		}
	}
	for _, a := range b.Attributes {
		f, err := a.field(values.Join(at, a.Name))
		add(a.Name, f, err)
	}
	for _, n := range b.Blocks {
		f, err := n.Block.field(values.Join(at, n.Name), n.Nesting)
		if f != nil {
			f.Single, f.Required, f.Optional, f.Deprecated = f.Single || n.MaxItems == 1, n.MinItems > 0, n.MinItems == 0, n.Block.Deprecated
		}
		add(n.Name, f, err)
	}
	return members, errors.Join(errs...)
}

func (b block) field(path, nesting string) (*schema.Field, error) {
	collection, ok := map[string]schema.Type{"SINGLE": schema.TypeList, "LIST": schema.TypeList, "SET": schema.TypeSet}[nesting]
	if !ok {
		return nil, unsupported(path)
	}
	members, err := b.members(path)
	return &schema.Field{Type: collection, Members: members, Single: nesting == "SINGLE", Opaque: true}, err
}

func (a attribute) field(path string) (f *schema.Field, err error) {
	if a.Nested != nil {
		f, err = a.Nested.field(path, a.Nested.Nesting)
	} else if t, typeErr := ctyjson.UnmarshalType(a.Type); typeErr == nil {
		f = fieldOf(t, a.Required || a.Optional)
	}
	if f == nil {
		return nil, unsupported(path)
	}
	f.Required, f.Optional, f.Computed, f.Nullable = a.Required, a.Optional, a.Computed, f.Members != nil
	f.Sensitive, f.WriteOnly, f.Deprecated = a.Sensitive, a.WriteOnly, a.Deprecated
	return f, err
}

func unsupported(path string) error {
	return fmt.Errorf("its field %q is a map of objects, a tuple or of any type, which no kind can hold; remove the declaration", path)
}

// fieldOf returns nil for a type that the model lacks.
func fieldOf(t cty.Type, argument bool) *schema.Field {
	f := &schema.Field{Optional: argument, Computed: !argument, Opaque: true, Nullable: true}
	switch {
	case t == cty.String:
		f.Type = schema.TypeString
	case t == cty.Bool:
		f.Type = schema.TypeBool
	case t == cty.Number:
		f.Type = schema.TypeFloat
	case t.IsObjectType():
		f.Type, f.Single, f.Members = schema.TypeList, true, schema.Members{}
		for name, member := range t.AttributeTypes() {
			if f.Members[name] = fieldOf(member, argument); f.Members[name] == nil {
				return nil
			}
		}
	case t.IsCollectionType():
		return collectionOf(f, t, fieldOf(t.ElementType(), argument))
	default:
		return nil
	}
	return f
}

func collectionOf(f *schema.Field, t cty.Type, item *schema.Field) *schema.Field {
	switch f.Type = schema.TypeList; {
	case t.IsSetType():
		f.Type = schema.TypeSet
	case t.IsMapType():
		f.Type = schema.TypeMap
	}
	switch {
	case item == nil, item.Members != nil && (t.IsMapType() || !item.Single):
		return nil
	case item.Members != nil:
		f.Members = item.Members
	default:
		f.Item = item
	}
	return f
}

// impliedType is that of the block's values.
func (b block) impliedType() (t cty.Type, err error) {
	types := map[string]cty.Type{}
	for _, a := range b.Attributes {
		if a.Nested != nil {
			types[a.Name], err = a.Nested.nestedType(a.Nested.Nesting)
		} else {
			types[a.Name], err = ctyjson.UnmarshalType(a.Type)
		}
		if err != nil {
			return t, err
		}
	}
	for _, n := range b.Blocks {
		if types[n.Name], err = n.Block.nestedType(n.Nesting); err != nil {
			return t, err
		}
	}
	return cty.Object(types), nil
}

func (b block) nestedType(nesting string) (cty.Type, error) {
	t, err := b.impliedType()
	if of := (map[string]func(cty.Type) cty.Type{"LIST": cty.List, "SET": cty.Set, "MAP": cty.Map})[nesting]; of != nil && err == nil {
		t = of(t)
	}
	return t, err
}
