package plugin

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	// Their generated stubs are internal, but importing these registers the protocol's messages.
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/providerazure/provider-azure/internal/model/values"
)

// The two versions have the same messages, but for a few names. So each is written once, in its JSON form.

// A method has its name in each version.
type method map[int]protoreflect.Name

var (
	getSchemas        = method{5: "GetSchema", 6: "GetProviderSchema"}
	validateProvider  = method{5: "PrepareProviderConfig", 6: "ValidateProviderConfig"}
	configureProvider = method{5: "Configure", 6: "ConfigureProvider"}
	validateResource  = method{5: "ValidateResourceTypeConfig", 6: "ValidateResourceConfig"}
	importResource    = method{5: "ImportResourceState", 6: "ImportResourceState"}
	readResource      = method{5: "ReadResource", 6: "ReadResource"}
	planResource      = method{5: "PlanResourceChange", 6: "PlanResourceChange"}
	applyResource     = method{5: "ApplyResourceChange", 6: "ApplyResourceChange"}
)

// fields are those of a request.
type fields map[string]any

// A client calls a plugin in the version that it speaks.
type client struct {
	conn    *grpc.ClientConn
	version int
}

// invoke decodes the reply into a value that has some of its fields.
func (c client) invoke(ctx context.Context, m method, request fields, reply any) error {
	service := fmt.Sprintf("tfplugin%d.Provider", c.version)
	found, err := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(service).Append(m[c.version]))
	if err != nil {
		return err
	}
	rpc := found.(protoreflect.MethodDescriptor) // It is a service's member.
	in, out := newMessage(rpc.Input()), newMessage(rpc.Output())
	text, err := json.Marshal(request)
	if err != nil {
		return err
	}
	if err := protojson.Unmarshal(text, in); err != nil {
		return fmt.Errorf("cannot encode the request of %s", rpc.Name()) // The cause could quote a secret.
	}
	if err := c.conn.Invoke(ctx, "/"+service+"/"+string(rpc.Name()), in, out); err != nil {
		return err
	}
	if text, err = (protojson.MarshalOptions{UseProtoNames: true}).Marshal(out); err != nil {
		return err
	}
	return json.Unmarshal(text, reply)
}

func newMessage(d protoreflect.MessageDescriptor) proto.Message {
	t, _ := protoregistry.GlobalTypes.FindMessageByName(d.FullName()) // It is registered with its service.
	return t.New().Interface()
}

type dynamicValue struct {
	Msgpack []byte `json:"msgpack,omitempty"`
	JSON    []byte `json:"json,omitempty"`
}

type attributePath struct {
	Steps []struct {
		Name  string `json:"attribute_name"`
		Index string `json:"element_key_int"`
		Key   string `json:"element_key_string"`
	} `json:"steps"`
}

// key writes the path as the SDK's keys are written.
func (p attributePath) key() (key string) {
	for _, step := range p.Steps {
		if text := step.Name + step.Index; text != "" {
			key = values.Join(key, text)
		}
	}
	return key
}

// differs reports whether two values differ at the path, or else as far along it as both reach.
func (p attributePath) differs(a, b cty.Value) bool {
	for _, s := range p.Steps {
		var step cty.PathStep = cty.IndexStep{Key: cty.StringVal(s.Key)}
		if index, err := strconv.ParseInt(s.Index, 10, 64); err == nil {
			step = cty.IndexStep{Key: cty.NumberIntVal(index)}
		} else if s.Name != "" {
			step = cty.GetAttrStep{Name: s.Name}
		}
		inA, errA := step.Apply(a)
		inB, errB := step.Apply(b)
		if errA != nil || errB != nil {
			break
		}
		a, b = inA, inB
	}
	return !a.RawEquals(b)
}

type diagnostic struct {
	Severity  string        `json:"severity"`
	Summary   string        `json:"summary"`
	Detail    string        `json:"detail"`
	Attribute attributePath `json:"attribute"`
}

// diagnosed is a part of every reply.
type diagnosed struct {
	Diagnostics []diagnostic `json:"diagnostics"`
}

func (d diagnosed) errors() (errs []diagnostic) {
	for _, diagnostic := range d.Diagnostics {
		if diagnostic.Severity != "WARNING" {
			errs = append(errs, diagnostic)
		}
	}
	return errs
}

// text joins the errors. It is empty if there are none.
func (d diagnosed) text() string {
	var texts []string
	for _, e := range d.errors() {
		if e.Detail == "" || e.Detail == e.Summary {
			texts = append(texts, e.Summary)
		} else {
			texts = append(texts, e.Summary+": "+e.Detail)
		}
	}
	return strings.Join(texts, "\n")
}

// private is what a plugin hands from one call about a resource to the next.
type private struct {
	Data     []byte          `json:"data,omitempty"`
	Identity json.RawMessage `json:"identity,omitempty"`
}
