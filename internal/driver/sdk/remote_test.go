package sdk

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/providerazure/provider-azure/apis/providerconfig"
	"github.com/providerazure/provider-azure/internal/azure/credentials"
	"github.com/providerazure/provider-azure/internal/driver"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/testkit/simulator"
)

const ownID = "/subscriptions/s/resourceGroups/g/providers/A.B/shelves/top"

type reply struct {
	status int
	body   string
}

// replies answers by a request's path, and with 404 where it has none.
type replies map[string]reply

func (r replies) RoundTrip(req *http.Request) (*http.Response, error) {
	answer, ok := r[req.URL.Path]
	if !ok {
		answer = reply{http.StatusNotFound, `{"error": {"code": "NotFound"}}`}
	}
	return &http.Response{StatusCode: answer.status, Body: io.NopCloser(strings.NewReader(answer.body))}, nil
}

func signedIn(t *testing.T) *credentials.Identity {
	t.Helper()
	azure, err := simulator.Start(simulator.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(azure.Close)
	identity, err := credentials.FromJSON(t.Context(), []byte(values.Format(azure.Credentials())), providerconfig.Spec{}, credentials.ResourceManager, azure.HTTPClient().Transport)
	if err != nil {
		t.Fatal(err)
	}
	return identity
}

func answeredBy(t *testing.T, identity *credentials.Identity, azure replies, r *schema.Resource, option declare.Option) (*kind.Kind, connection) {
	t.Helper()
	d, k, _ := setUp(t, r, Provider{}, option)
	conn, err := d.Connect(driver.Access{Identity: identity, Transport: func(string) http.RoundTripper { return azure }})
	if err != nil {
		t.Fatal(err)
	}
	return k, conn.(connection)
}

func TestTombstones(t *testing.T) {
	const grave = "/subscriptions/s/providers/A.B/locations/westeurope/resourceGroups/g/deleted/top"
	identity := signedIn(t)
	apart := declare.Tombstone{Path: "A.B/locations/{location}/resourceGroups/{group}/deleted/{name}"}
	flagged := declare.Tombstone{Flag: "deleted", Feature: "recover", Recovered: func(providerconfig.Features) bool { return true }}
	for reason, tc := range map[string]struct {
		stone declare.Tombstone
		azure replies
		want  driver.SoftDeleted
		fails bool
	}{
		"none":                       {stone: apart},
		"one that nothing recovers":  {stone: apart, azure: replies{grave: {http.StatusOK, `{}`}}, want: driver.SoftDeleted{Exists: true}},
		"no right to look":           {stone: apart, azure: replies{grave: {http.StatusForbidden, `{}`}}},
		"a failed look":              {stone: apart, azure: replies{grave: {http.StatusInternalServerError, `{}`}}, fails: true},
		"a live one under its ID":    {stone: flagged, azure: replies{ownID: {http.StatusOK, `{"properties": {"deleted": false}}`}}},
		"a deleted one under its ID": {stone: flagged, azure: replies{ownID: {http.StatusOK, `{"properties": {"deleted": true}}`}}, want: driver.SoftDeleted{Exists: true, Feature: "recover", On: true}},
	} {
		k, conn := answeredBy(t, identity, tc.azure, thing(nil), declare.SoftDeletesTo(tc.stone))
		got, err := conn.SoftDeleted(t.Context(), driver.Target{Kind: k, ID: ownID, Arguments: values.Block{"location": "West Europe"}})
		if got != tc.want || (err != nil) != tc.fails {
			t.Errorf("%s: got %+v and %v", reason, got, err)
		}
	}
}

func TestAHostedItemIsMissingOnlyIfAzureSaysSo(t *testing.T) {
	identity := signedIn(t)
	there := reply{http.StatusOK, `{}`}
	for reason, tc := range map[string]struct {
		azure                   replies
		exists, homeless, fails bool
	}{
		"it is there":            {azure: replies{ownID: there, "/item": there}, exists: true},
		"its host is forbidden":  {azure: replies{ownID: {http.StatusForbidden, `{}`}, "/item": there}, exists: true},
		"it is gone":             {azure: replies{ownID: there}},
		"its host is gone":       {azure: replies{"/item": there}, homeless: true},
		"the data plane refuses": {azure: replies{ownID: there, "/item": {http.StatusForbidden, `{}`}}, fails: true},
		"or objects":             {azure: replies{ownID: there, "/item": {http.StatusBadRequest, `{}`}}, fails: true},
	} {
		var conn connection
		r := thing(nil)
		// Like IoT Central's read, it takes any failure for the item's absence.
		r.Read, r.ReadContext = nil, func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics { //nolint:staticcheck // thing has this form.
			req, _ := http.NewRequestWithContext(ctx, http.MethodGet, "https://top.shelves.test/item", nil)
			if resp, err := conn.arm.Transport.RoundTrip(req); err != nil || resp.Body.Close() != nil || resp.StatusCode != http.StatusOK {
				d.SetId("")
			}
			return nil
		}
		k, conn := answeredBy(t, identity, tc.azure, r, declare.InDataPlaneOf("shelves", "2020-01-01"))
		const id = ownID + "|item"
		o, err := conn.Read(t.Context(), driver.Target{Kind: k, ID: id}, driver.State{Values: values.Block{"id": id}})
		if o.Exists != tc.exists || o.Homeless != tc.homeless || (err != nil) != tc.fails {
			t.Errorf("%s: it exists: %t, is homeless: %t, and fails with %v", reason, o.Exists, o.Homeless, err)
		}
	}
}

func TestADeleteThatGaveUpHasFailed(t *testing.T) {
	identity := signedIn(t)
	for status, fails := range map[int]bool{http.StatusNotFound: false, http.StatusForbidden: true, http.StatusInternalServerError: true} {
		var conn connection
		r := thing(nil)
		// Like that of a configuration store, it is content if its first read fails.
		r.Delete, r.DeleteContext = nil, func(ctx context.Context, _ *schema.ResourceData, _ any) diag.Diagnostics { //nolint:staticcheck // thing has this form.
			_, _, _ = conn.arm.Send(ctx, http.MethodGet, conn.arm.URL(ownID, "2020-01-01"), nil)
			return nil
		}
		k, conn := answeredBy(t, identity, replies{ownID: {status, `{}`}}, r, declare.All())
		result := conn.Delete(driver.Target{Kind: k, ID: ownID}, driver.State{Values: values.Block{"id": ownID}}).Apply(t.Context(), func(driver.Progress) {})
		if (result.Err != nil) != fails {
			t.Errorf("after a %d: got %v", status, result.Err)
		}
	}
}

func TestAForbiddenReadMeansMissingOnlyWhereDeclared(t *testing.T) {
	identity := signedIn(t)
	for reason, tc := range map[string]struct {
		declared declare.Option
		status   int
		fails    bool
	}{
		"declared":        {declare.DeniedIfMissing(), http.StatusForbidden, false},
		"not declared":    {declare.All(), http.StatusForbidden, true},
		"another failure": {declare.DeniedIfMissing(), http.StatusUnauthorized, true},
	} {
		var conn connection
		r := thing(nil)
		r.Read, r.ReadContext = nil, func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics { //nolint:staticcheck // thing has this form.
			if conn.arm.Get(ctx, conn.arm.URL(ownID, "2020-01-01"), new(values.Block)) != nil {
				d.SetId("")
			}
			return nil
		}
		k, conn := answeredBy(t, identity, replies{ownID: {tc.status, `{}`}}, r, tc.declared)
		o, err := conn.Read(t.Context(), driver.Target{Kind: k, ID: ownID}, driver.State{Values: values.Block{"id": ownID}})
		if o.Exists || o.Denied == tc.fails || (err != nil) != tc.fails {
			t.Errorf("%s: it exists: %t, is denied: %t, and fails with %v", reason, o.Exists, o.Denied, err)
		}
	}
}
