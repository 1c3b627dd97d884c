package azurerm_test

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-azure-sdk/sdk/auth"
	"github.com/hashicorp/go-azure-sdk/sdk/environments"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	azurerm "github.com/hashicorp/terraform-provider-azurerm/crossplane"
	"golang.org/x/oauth2"
)

// A cannedAzure gives one reply to every request, and notes the writes.
type cannedAzure struct {
	reply  string
	writes []string
}

func (a *cannedAzure) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Method != http.MethodGet {
		body, _ := io.ReadAll(req.Body)
		a.writes = append(a.writes, req.Method+" "+req.URL.RequestURI()+" "+string(body))
	}
	return &http.Response{
		StatusCode: http.StatusOK, Request: req, Body: io.NopCloser(strings.NewReader(a.reply)), ContentLength: int64(len(a.reply)),
		Header: http.Header{"Content-Type": {"application/json"}, "X-Go-Azure-Sdk-Skip-Polling-Delay": {"true"}},
	}, nil
}

func (*cannedAzure) Token(context.Context, *http.Request) (*oauth2.Token, error) {
	return &oauth2.Token{AccessToken: "token"}, nil
}

func (*cannedAzure) AuxiliaryTokens(context.Context, *http.Request) ([]*oauth2.Token, error) {
	return nil, nil
}

func (a *cannedAzure) meta(t *testing.T) any {
	t.Helper()
	env := environments.AzurePublic()
	env.ResourceManager = environments.ResourceManagerAPI("https://management.simulator.test")
	tokens := func(environments.Api) (auth.Authorizer, error) { return a, nil }
	c, err := azurerm.NewClient(azurerm.Settings{Environment: *env, Authorizer: tokens, StorageAuthorizer: tokens, Transport: a})
	if err != nil {
		t.Fatal(err)
	}
	return c.Meta(t.Context(), false, "")
}

func TestNewTagsAreSentBeforeTheUpdate(t *testing.T) {
	const id = "/subscriptions/s/resourceGroups/g/providers/Microsoft.HealthcareApis/workspaces/w/dicomServices/d"
	for edited, want := range map[string][]string{
		"tags.stage": {"PATCH " + id + `?api-version=2024-03-31 {"tags":{"stage":"live"}}`, "update"},
		"other":      {"update"},
	} {
		azure := &cannedAzure{reply: `{"properties": {"provisioningState": "Succeeded"}}`}
		r := &schema.Resource{
			Schema: map[string]*schema.Schema{"tags": optionalMap, "other": optionalText},
			Update: func(*schema.ResourceData, any) error { azure.writes = append(azure.writes, "update"); return nil },
		}
		azurerm.Hooks()["patch-dicom-tags"](r)
		d, err := schema.InternalMap(r.Schema).Data(
			&terraform.InstanceState{ID: id, Attributes: map[string]string{"tags.%": "1", "tags.stage": "test"}},
			&terraform.InstanceDiff{Attributes: map[string]*terraform.ResourceAttrDiff{edited: {New: "live"}}})
		if err != nil {
			t.Fatal(err)
		}
		if err := r.Update(d, azure.meta(t)); err != nil || !slices.Equal(azure.writes, want) {
			t.Errorf("an edit of %s sends %q, with the error %v", edited, azure.writes, err)
		}
	}
}

func TestATypeThatTheSDKLacksIsRead(t *testing.T) {
	meta := (&cannedAzure{reply: `{"properties": {"type": "Lakehouse"}}`}).meta(t)
	for reported, want := range map[string]string{"LinkedService": "Lakehouse", "Dataset": "Lakehouse", "Json": "Json"} {
		r := &schema.Resource{
			Schema: map[string]*schema.Schema{"type": optionalText},
			Read:   func(d *schema.ResourceData, _ any) error { return d.Set("type", reported) },
		}
		azurerm.Hooks()["read-unknown-type"](r)
		d := r.Data(&terraform.InstanceState{ID: "/id"})
		if err := r.Read(d, meta); err != nil || d.Get("type") != want {
			t.Errorf("%s: read %v, with the error %v", reported, d.Get("type"), err)
		}
	}
}
