package sdk

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	model "github.com/providerazure/provider-azure/internal/model/schema"

	"github.com/providerazure/provider-azure/internal/driver/tf"
)

var types = map[schema.ValueType]model.Type{
	schema.TypeString: model.TypeString, schema.TypeBool: model.TypeBool, schema.TypeInt: model.TypeInt, schema.TypeFloat: model.TypeFloat,
	schema.TypeList: model.TypeList, schema.TypeSet: model.TypeSet, schema.TypeMap: model.TypeMap,
}

// SchemaOf returns a resource's schema in the model's form, with all its facts.
func SchemaOf(r *schema.Resource) model.Resource {
	return model.Resource{Members: membersOf(r), Immutable: !isUpdatable(r)}
}

func isUpdatable(r *schema.Resource) bool { return actionsOf(r).update != nil }

func membersOf(r *schema.Resource) model.Members {
	members := model.Members{}
	for name, s := range r.SchemaMap() {
		members[name] = fieldOf(name, s)
	}
	return members
}

func fieldOf(name string, s *schema.Schema) *model.Field {
	f := &model.Field{
		Type: types[s.Type], Required: s.Required, Optional: s.Optional, Computed: s.Computed,
		Sensitive: s.Sensitive, WriteOnly: s.WriteOnly, Deprecated: s.Deprecated != "",
		Facts: model.Facts{
			Default: s.Default, ForceNew: s.ForceNew, Forgiving: forgives(s), Validator: validatorOf(name, s),
			ConflictsWith: pathsOf(s.ConflictsWith), ExactlyOneOf: pathsOf(s.ExactlyOneOf), AtLeastOneOf: pathsOf(s.AtLeastOneOf), RequiredWith: pathsOf(s.RequiredWith),
		},
	}
	switch elem := s.Elem.(type) {
	case *schema.Schema:
		f.Item = fieldOf(name, elem)
	case schema.ValueType:
		f.Item = &model.Field{Type: types[elem]}
	default:
		if block, isBlock := elem.(*schema.Resource); s.Type == schema.TypeMap {
			f.Item = &model.Field{Type: model.TypeString} // So the SDK has it, even where a map claims to hold blocks.
		} else if isBlock {
			f.Members, f.Single, f.Nullable = membersOf(block), s.MaxItems == 1, s.ConfigMode == schema.SchemaConfigModeAttr
		}
	}
	return f
}

func pathsOf(keys []string) (paths []string) {
	for _, key := range keys {
		paths = append(paths, tf.PathOf(key))
	}
	return paths
}
