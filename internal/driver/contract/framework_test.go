package contract

import (
	"context"
	"log"
	"net/http"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// serveFramework is the plugin of protocol 6.
func serveFramework() {
	opts := providerserver.ServeOpts{Address: "example.com/acme/acme", ProtocolVersion: 6}
	if err := providerserver.Serve(context.Background(), func() provider.Provider { return &frameworkProvider{} }, opts); err != nil {
		log.Fatal(err)
	}
}

type frameworkProvider struct{ api api }

func (*frameworkProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "acme"
}

func (*frameworkProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]providerschema.Attribute{"endpoint": providerschema.StringAttribute{Required: true}}
}

func (p *frameworkProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	p.api.transport, resp.Diagnostics = http.DefaultTransport, req.Config.GetAttribute(ctx, path.Root("endpoint"), &p.api.endpoint)
}

func (*frameworkProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p *frameworkProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return frameworkWidget{&p.api} }}
}

// frameworkWidget is the twin of sdkWidget, with nested attributes for its blocks. It can't be imported.
type frameworkWidget struct{ *api }

type widgetModel struct {
	ID       types.String      `tfsdk:"id"`
	Name     types.String      `tfsdk:"name"`
	Size     *int64            `tfsdk:"disk_size"`
	Enabled  types.Bool        `tfsdk:"enabled"`
	Purge    types.Bool        `tfsdk:"purge"`
	Password *string           `tfsdk:"password"`
	Tags     map[string]string `tfsdk:"tags"`
	Serial   types.String      `tfsdk:"serial"`
	Network  *networkModel     `tfsdk:"network"`
	Rules    []ruleModel       `tfsdk:"rule"`
}

type networkModel struct {
	Mode    string       `tfsdk:"mode"`
	Address types.String `tfsdk:"address"`
}

type ruleModel struct {
	Port   int64        `tfsdk:"port"`
	Active types.Bool   `tfsdk:"active"`
	Label  types.String `tfsdk:"label"`
}

func (frameworkWidget) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = resourceName
}

func (frameworkWidget) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	on := schema.BoolAttribute{Optional: true, Computed: true, Default: booldefault.StaticBool(true)}
	fixed := schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}}
	computed := schema.StringAttribute{Computed: true}
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id": computed, "name": fixed, "enabled": on, "purge": on, "serial": computed,
		"disk_size": schema.Int64Attribute{Optional: true, Validators: []validator.Int64{int64validator.AtLeast(1)}},
		"password": schema.StringAttribute{Optional: true, Sensitive: true, Validators: []validator.String{
			stringvalidator.RegexMatches(regexp.MustCompile(`^\S*$`), "must have no space"),
		}},
		"tags":    schema.MapAttribute{Optional: true, ElementType: types.StringType},
		"network": schema.SingleNestedAttribute{Optional: true, Attributes: map[string]schema.Attribute{"mode": fixed, "address": computed}},
		"rule": schema.SetNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			"port": schema.Int64Attribute{Required: true}, "active": on, "label": computed,
		}}},
	}
}

func (r frameworkWidget) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics = r.write(ctx, req.Plan, &resp.State)
}

func (r frameworkWidget) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics = r.write(ctx, req.Plan, &resp.State)
}

func (r frameworkWidget) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m widgetModel
	if resp.Diagnostics = req.State.Get(ctx, &m); !resp.Diagnostics.HasError() {
		resp.Diagnostics = r.read(ctx, m, &resp.State)
	}
}

func (r frameworkWidget) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var id string
	resp.Diagnostics = req.State.GetAttribute(ctx, path.Root("id"), &id)
	if _, err := r.send(ctx, http.MethodDelete, id, nil); err != nil {
		resp.Diagnostics.AddError("Deleting the widget", err.Error())
	}
}

func (r frameworkWidget) write(ctx context.Context, plan tfsdk.Plan, state *tfsdk.State) diag.Diagnostics {
	var m widgetModel
	if diags := plan.Get(ctx, &m); diags.HasError() {
		return diags
	}
	w := widget{Name: m.Name.ValueString(), Size: m.Size, Enabled: m.Enabled.ValueBool(), Password: m.Password, Tags: m.Tags}
	if m.Network != nil {
		w.Network = &network{Mode: m.Network.Mode}
	}
	for _, item := range m.Rules {
		w.Rules = append(w.Rules, rule{Port: item.Port, Active: item.Active.ValueBool()})
	}
	if err := r.put(ctx, w); err != nil {
		return diag.Diagnostics{diag.NewErrorDiagnostic("Writing the widget", err.Error())}
	}
	m.ID = types.StringValue(idOf(w.Name))
	return append(state.SetAttribute(ctx, path.Root("id"), m.ID), r.read(ctx, m, state)...)
}

func (r frameworkWidget) read(ctx context.Context, m widgetModel, state *tfsdk.State) diag.Diagnostics {
	w, err := r.send(ctx, http.MethodGet, m.ID.ValueString(), nil)
	if err != nil {
		return diag.Diagnostics{diag.NewErrorDiagnostic("Reading the widget", err.Error())}
	}
	if w == nil {
		state.RemoveResource(ctx)
		return nil
	}
	m.Name, m.Size, m.Enabled, m.Tags, m.Serial = types.StringValue(w.Name), w.Size, types.BoolValue(w.Enabled), w.Tags, types.StringValue(w.Serial)
	if m.Network, m.Rules = nil, nil; w.Network != nil {
		m.Network = &networkModel{Mode: w.Network.Mode, Address: types.StringValue(w.Network.Address)}
	}
	for _, item := range w.Rules {
		m.Rules = append(m.Rules, ruleModel{Port: item.Port, Active: types.BoolValue(item.Active), Label: types.StringValue(item.Label)})
	}
	return state.Set(ctx, m)
}
