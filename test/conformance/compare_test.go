package conformance

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

// A comparison demands the recorded status, the same polling headers, and
// every value of the recorded body that isn't null or empty. The simulator
// may say more, since the recordings' API versions differ.
type comparison struct {
	t *testing.T
	// known maps the body paths at which the simulator differs to the reason.
	known map[string]string
	seen  map[string]bool
	label string
}

var (
	// scrubbed matches what Azure makes up, or the recordings mask. Such values only have to be there.
	scrubbed = regexp.MustCompile(`11111111-?1111|\{KEY\}|^20\d\d-\d\d-\d\d|^"0x|\.azmk8s\.io$|\.web\.core\.|^IA==$|^[0-9a-f]{24}$`)
	// uninformative matches paths that no client of the simulator reads.
	uninformative = regexp.MustCompile(`^systemData|details\.\*\.message$`)
	// Messages are compared up to where they start to name regions, requests and links.
	messageTail = regexp.MustCompile(`(?s)( List of available| use uri:| If soft delete| If the issue persists|\nRequestId).*`)
)

func (c *comparison) exchange(i int, want, got exchange) {
	c.label = fmt.Sprintf("exchange %d, %s %s", i, want.Method, want.id().Type)
	if got.Status != want.Status {
		c.t.Fatalf("%s: status %d, but Azure's is %d; the body is %v", c.label, got.Status, want.Status, got.ResponseBody)
	}
	for _, name := range pollingHeaders {
		if azure := slices.Contains(want.pollingURLs(), want.header(name)); azure != (got.header(name) != "") {
			c.t.Errorf("%s: header %s is %q, but Azure's is %q", c.label, name, got.header(name), want.header(name))
		}
	}
	if want.header("Retry-After") != "" && got.header("Retry-After") == "" {
		c.t.Errorf("%s: no Retry-After, but Azure sends one", c.label)
	}
	if want.ResponseBody == nil && got.ResponseBody != nil {
		c.t.Errorf("%s: body %v, but Azure sends none", c.label, got.ResponseBody)
	}
	body := want.ResponseBody.Clone()
	if state := body.Text("status"); want.Status == http.StatusOK && state != "" && state != "Succeeded" && state != "Failed" {
		// Providers word the progress of an operation freely.
		body["status"] = "InProgress"
	}
	c.value("", map[string]any(body), map[string]any(got.ResponseBody))
}

func (c *comparison) value(path string, want, got any) {
	switch want := want.(type) {
	case nil:
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, v := range want {
			c.value(strings.TrimPrefix(path+"."+key, "."), v, object[key])
		}
	case []any:
		list, _ := got.([]any)
		if len(want) != len(list) && path != "value" {
			c.differs(path, want, got)
			return
		}
		for i, v := range want {
			c.value(path+".*", v, counterpart(v, i, list))
		}
	case string:
		text, _ := got.(string)
		if strings.HasSuffix(path, "message") {
			want, text = messageTail.ReplaceAllString(want, ""), messageTail.ReplaceAllString(text, "")
		}
		if text != want && (text == "" || !scrubbed.MatchString(want)) {
			c.differs(path, want, got)
		}
	default:
		if want != got {
			c.differs(path, want, got)
		}
	}
}

// counterpart finds a list's entry by name if it has one, and otherwise by position.
func counterpart(want any, i int, list []any) any {
	name := func(v any) string {
		object, _ := v.(map[string]any)
		return arm.Object(object).Text("name")
	}
	if name(want) != "" {
		i = slices.IndexFunc(list, func(v any) bool { return name(v) == name(want) })
	}
	if i < 0 || i >= len(list) {
		return nil
	}
	return list[i]
}

func (c *comparison) differs(path string, want, got any) {
	for known := range c.known {
		if strings.HasPrefix(path+".", known+".") || known == fmt.Sprint(path, "=", want) {
			c.seen[known] = true
			return
		}
	}
	if !uninformative.MatchString(path) {
		c.t.Errorf("%s: %s is %v, but Azure's is %v", c.label, path, got, want)
	}
}

func (c *comparison) finish() {
	for path, reason := range c.known {
		if !c.seen[path] {
			c.t.Errorf("%s no longer differs: remove it from the scenario", path)
		}
		c.t.Logf("known difference at %s: %s", path, reason)
	}
}
