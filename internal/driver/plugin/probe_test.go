package plugin_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr/funcr"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	sdkplugin "github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/driver/plugin"
	"github.com/providerazure/provider-azure/internal/driver/plugin/plugintest"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/failure"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
)

const (
	resourceName = "acme_probe"
	// patience bounds every wait. It allows for a busy machine.
	patience = time.Minute
	// unheardOf is a secret that the driver is never told of.
	unheardOf = "unheard-of"
)

func TestMain(m *testing.M) {
	plugintest.Main(m, map[string]func(){
		"probe": serveProbe, "parent": beParent, "silent": func() { time.Sleep(time.Hour) }, "no plugin": func() { fmt.Println("usage") },
	})
}

// serveProbe is a plugin whose one resource tells of its process, and does as its arguments say.
func serveProbe() {
	text := func(sensitive bool) *schema.Schema {
		return &schema.Schema{Type: schema.TypeString, Optional: true, Sensitive: sensitive}
	}
	sdkplugin.Serve(&sdkplugin.ServeOpts{ProviderFunc: func() *schema.Provider {
		return &schema.Provider{
			Schema: map[string]*schema.Schema{
				"key": text(true), "visit": text(false),
				"endpoints": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{"login": text(false)}}},
			},
			ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
				if visit(d); strings.Contains(d.Get("key").(string), "expired") {
					return nil, diag.Errorf("%s is no longer valid", d.Get("key"))
				}
				return d.Get("key"), nil
			},
			ResourcesMap: map[string]*schema.Resource{resourceName: {
				CreateContext: probe, ReadContext: probe, UpdateContext: probe, DeleteContext: probe,
				Importer: &schema.ResourceImporter{StateContext: importProbe},
				Schema: map[string]*schema.Schema{
					"do": text(false), "visit": text(false), "password": text(true), "imported": text(false),
					"login": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
						"password": {Type: schema.TypeString, Optional: true, Sensitive: true, ValidateFunc: func(v any, _ string) ([]string, []error) {
							return nil, []error{fmt.Errorf("%s is too weak", v)}
						}},
					}}},
					"pid": {Type: schema.TypeInt, Computed: true}, "child": {Type: schema.TypeInt, Computed: true}, "key": {Type: schema.TypeString, Computed: true},
					"env": {Type: schema.TypeList, Computed: true, Elem: &schema.Schema{Type: schema.TypeString}},
				},
			}},
		}
	}})
}

func importProbe(_ context.Context, d *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
	if text, fails := strings.CutPrefix(d.Id(), "fails: "); fails {
		return nil, errors.New(text)
	}
	return []*schema.ResourceData{d}, d.Set("imported", "yes")
}

// visit waits for a gate, whatever becomes of its call.
func visit(d *schema.ResourceData) {
	if url := d.Get("visit").(string); url != "" {
		if resp, err := http.Get(url); err == nil {
			resp.Body.Close()
		}
	}
}

func probe(ctx context.Context, d *schema.ResourceData, key any) (diags diag.Diagnostics) {
	visit(d)
	switch do := d.Get("do").(string); do {
	case "":
	case "panic":
		panic("the password is " + unheardOf + "\n[WARN] " + unheardOf + "\nfatal error: " + unheardOf)
	case "stumble":
		defer func() { panic(recover()) }()
		_ = diags[len(do)]
	case "spawn":
		child := exec.Command(os.Args[0])
		child.Env, child.Stderr = []string{plugintest.RoleVariable + "=silent"}, standardError
		return diag.FromErr(errors.Join(child.Start(), d.Set("child", child.Process.Pid), d.Set("pid", os.Getpid())))
	case "log":
		log.Printf("[DEBUG] a dump of %s\n[WARN] %[1]s", unheardOf)
		tflog.Debug(ctx, "a dump of "+unheardOf)
		log.Printf("[WARN] with %s, %s and %s: Bearer abcdefghijklmnopqrstuvwxyz eyJhbGci.eyJzdWIi.c2ln", key, d.Get("password"), "from-the-setup")
		tflog.Warn(ctx, `a reply: {"secret": "`+unheardOf+`"}`, map[string]any{"body": unheardOf})
		fmt.Fprintln(standardError, "[WARN] a plain line\n"+unheardOf)
		return diag.Diagnostics{{Severity: diag.Warning, Summary: "it is deprecated", Detail: unheardOf}}
	default:
		return diag.Errorf("%s", do)
	}
	return diag.FromErr(errors.Join(d.Set("pid", os.Getpid()), d.Set("key", key), d.Set("env", os.Environ())))
}

// standardError is the real one, which go-plugin replaces.
var standardError = os.Stderr

// A rig is a driver of the probe.
type rig struct {
	*testing.T
	*plugin.Driver
	kind *kind.Kind

	mu  sync.Mutex
	log strings.Builder
}

// probing gives each configuration a key that follows from its name.
func probing() plugin.Plugin {
	p := plugintest.Self("probe")
	p.Configure = func(a driver.Access) (plugin.Setup, error) {
		return plugin.Setup{Arguments: values.Block{"key": "key-of-" + a.Identity.Key}, Secrets: []string{"from-the-setup"}}, nil
	}
	return p
}

func buildProbe(d *plugin.Driver) (*kind.Kind, error) {
	return kind.Build(declare.Resource(resourceName, declare.AssignedID()), &kind.Family{}, d)
}

func newRig(t *testing.T, p plugin.Plugin) *rig {
	t.Helper()
	r := &rig{T: t}
	r.Driver = plugin.New(p, funcr.New(func(_, line string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.log.WriteString(line + "\n")
	}, funcr.Options{Verbosity: 9}))
	t.Cleanup(r.Close)
	var err error
	if r.kind, err = buildProbe(r.Driver); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *rig) logged() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.String()
}

func connect(d *plugin.Driver, config string) driver.Connection {
	conn, _ := d.Connect(driver.Access{Identity: &credentials.Identity{Key: config}})
	return conn
}

func read(ctx context.Context, conn driver.Connection, k *kind.Kind, arguments values.Block) (values.Block, error) {
	o, err := conn.Read(ctx, driver.Target{Kind: k, ID: "probe"}, driver.State{Values: arguments})
	return o.State.Values, err
}

func (r *rig) read(config string, arguments values.Block) (values.Block, error) {
	return read(r.Context(), connect(r.Driver, config), r.kind, arguments)
}

func (r *rig) mustRead(config string, arguments values.Block) values.Block {
	r.Helper()
	found, err := r.read(config, arguments)
	if err != nil {
		r.Fatal(err)
	}
	return found
}

func (r *rig) pid(config string) int {
	r.Helper()
	return int(r.mustRead(config, nil)["pid"].(float64))
}

func (r *rig) write(conn driver.Connection, arguments values.Block) driver.Result {
	return conn.Delete(driver.Target{Kind: r.kind, ID: "probe"}, driver.State{Values: arguments}).Apply(r.Context(), nil)
}

// reading returns once a read has reached a gate. The channel gives its error.
func (r *rig) reading(config string, g *gate) <-chan error {
	r.Helper()
	done := make(chan error, 1)
	go func() {
		_, err := r.read(config, g.arguments())
		done <- err
	}()
	g.await(r.T)
	return done
}

// A gate holds a plugin's calls until it is opened.
type gate struct {
	url     string
	arrived chan struct{}
	open    func()
}

func newGate(t *testing.T) *gate {
	opened := make(chan struct{})
	g := &gate{arrived: make(chan struct{}, 100), open: sync.OnceFunc(func() { close(opened) })}
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		g.arrived <- struct{}{}
		<-opened
	}))
	t.Cleanup(server.Close)
	t.Cleanup(g.open)
	g.url = server.URL
	return g
}

func (g *gate) arguments() values.Block { return values.Block{"visit": g.url} }

func (g *gate) await(t *testing.T) {
	t.Helper()
	select {
	case <-g.arrived:
	case <-time.After(patience):
		t.Fatal("no call has reached the gate")
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("it is not so that %s", what)
		}
	}
}

// awaitEnd also takes a process for ended that nobody has reaped.
func awaitEnd(t *testing.T, pid int) {
	t.Helper()
	eventually(t, "the process has ended", func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
	})
}

func signal(t *testing.T, pid int, s syscall.Signal) {
	t.Helper()
	if err := syscall.Kill(pid, s); err != nil {
		t.Fatal(err)
	}
}

func wantFailure(t *testing.T, err error, reason failure.Reason, text string) {
	t.Helper()
	if f := failure.From(err); f == nil || f.Reason != reason || !strings.Contains(f.Message, text) {
		t.Errorf("got %#v, want %s with %q", f, reason, text)
	}
}
