package facts

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	group      = "/subscriptions/" + maskedGUID + "/resourceGroups/garden"
	widgetType = "Contoso.Toys/widgets"
	widgets    = group + "/providers/" + widgetType + "/"
)

// widget returns a recording of one resource. "$name" in a body stands for its name, and "$id" for its ID.
func widget(name, version, written, read string) Recording {
	expand := strings.NewReplacer("$name", name, "$id", widgets+name).Replace
	r := Resource{ID: widgets + name, APIVersion: version, Written: arm.JSON(expand(written)), Read: arm.JSON(expand(read))}
	r.Read.Default(statePath, "Succeeded")
	return Recording{Resources: []Resource{r}}
}

func one(written, read string) []Recording {
	return []Recording{widget("alpha", "2024-01-01", written, read)}
}

func two(written, read, otherWritten, otherRead string) []Recording {
	return append(one(written, read), widget("bravo", "2024-01-01", otherWritten, otherRead))
}

func TestDerive(t *testing.T) {
	for reason, c := range map[string]struct {
		recordings []Recording
		want       string
	}{
		"A constant is filled in, and null is the same as absent.": {
			one(`{"properties": {"mode": null}}`, `{"properties": {"mode": "Fast", "note": null}}`),
			`{"cases": [{"fills": {"properties.mode": "Fast"}}]}`,
		},
		"A value that differs is no fact, nor is one that a read lacks.": {
			two(`{}`, `{"properties": {"size": 1, "on": true}}`, `{}`, `{"properties": {"size": 2}}`), `{}`,
		},
		"An object keeps what all recordings agree on.": {
			two(`{}`, `{"properties": {"limits": {"a": 1, "b": 2}}}`, `{}`, `{"properties": {"limits": {"a": 1, "b": 3}}}`),
			`{"cases": [{"fills": {"properties.limits": {"a": 1}}}]}`,
		},
		"A constant holds only for the SKUs that it was seen with, and a shape for all.": {
			one(`{"sku": {"name": "Small"}}`, `{"sku": {"name": "Small"}, "properties": {"cores": 2, "rules": []}}`),
			`{"cases": [{"fills": {"properties.rules": []}}, {"when": {"sku": ["small"]}, "fills": {"properties.cores": 2}}]}`,
		},
		"Of values that differ by kind, only one that was seen twice counts.": {
			append(two(`{"kind": "A"}`, `{"kind": "A", "properties": {"cores": 2}}`, `{"kind": "A"}`, `{"kind": "A", "properties": {"cores": 2}}`),
				widget("charlie", "2024-01-01", `{"kind": "B"}`, `{"kind": "B", "properties": {"cores": 4}}`)),
			`{"cases": [{"when": {"kind": ["a"]}, "fills": {"properties.cores": 2}}]}`,
		},
		"A field that an older API version lacks has a first version.": {
			append(one(`{}`, `{"properties": {"on": true}}`), widget("bravo", "2020-01-01", `{}`, `{}`)),
			`{"cases": [{"since": "2024-01-01", "fills": {"properties.on": true}}]}`,
		},
		"What Azure makes up becomes a template.": {
			one(`{"location": "westus2"}`, `{"location": "westus2", "properties": {"url": "https://$name.westus2.toys.net:443/",
				"made": "2020-02-03T04:05:06Z", "uid": "12345678-1234-1234-1234-123456789abc", "tenantId": "`+maskedGUID+`"}}`),
			`{"cases": [{"fills": {"properties.url": "https://{name}.{location}.toys.simulator.test:443/", "properties.made": "{time}",
				"properties.uid": "{guid}", "properties.tenantId": "{tenant}"}}]}`,
		},
		"Addresses, secrets, prose, names, echoes and tags stay out.": {
			one(`{"properties": {"value": "Blue"}}`, `{"tags": {"owner": "Policy"}, "properties": {"value": "Blue", "current": "Blue", "ip": "192.0.2.1", "key": "{KEY}",
				"text": "It is new.", "ownerName": "Contoso", "host": "$name-x7k2q9.toys.net", "hash": "1a84b6c427124da88e84cfe783f02789"}}`), `{}`,
		},
		"List items are matched by name.": {
			one(`{"properties": {"ports": [{"name": "a", "open": false}, {"name": "b"}]}}`,
				`{"properties": {"ports": [{"name": "b", "open": true, "id": "$id/ports/b"}, {"name": "a", "open": false, "id": "$id/ports/a"}]}}`),
			`{"cases": [{"fills": {"properties.ports.*.open": true, "properties.ports.*.id": "{id}/ports/{item}"}}]}`,
		},
		"What is never read is withheld, unless it was zero or some read has it.": {
			two(`{"properties": {"password": "{PASSWORD}", "off": false, "note": "x"}}`, `{}`, `{"properties": {"note": "y"}}`, `{"properties": {"note": "y"}}`),
			`{"cases": [{"withholds": ["properties.password"]}]}`,
		},
		"Regions, words, numbers and IDs are respelt.": {
			one(`{"location": "uksouth", "properties": {"mode": "fast", "count": 3, "peers": ["$id"]}}`, `{"location": "UK South",
				"id": "/subscriptions/`+maskedGUID+`/resourcegroups/GARDEN/providers/Contoso.Toys/Widgets/$name",
				"properties": {"mode": "Fast", "count": "3", "peers": ["`+strings.ToLower(widgets)+`$name"]}}`),
			`{"respells": {"location": ["region"], "id": ["segment:Widgets", "segment:resourcegroups", "upperGroup"],
				"properties.mode": ["word:Fast"], "properties.count": ["text"], "properties.peers.*": ["lowerID"]}}`,
		},
		"A respelling that one recording contradicts is no fact, nor is another value.": {
			two(`{"location": "uksouth", "properties": {"mode": "Old"}}`, `{"location": "UK South", "properties": {"mode": "New"}}`,
				`{"location": "uksouth"}`, `{"location": "uksouth"}`), `{}`,
		},
	} {
		t.Run(reason, func(t *testing.T) {
			encoded, err := Derive(c.recordings).Encode()
			if err != nil {
				t.Fatal(err)
			}
			var got map[string]arm.Object
			if err := json.Unmarshal(encoded, &got); err != nil || !reflect.DeepEqual(got[widgetType], arm.JSON(c.want)) {
				t.Errorf("got %s (error: %v), want %s", encoded, err, c.want)
			}
			slices.Reverse(c.recordings)
			if again, _ := Derive(c.recordings).Encode(); string(again) != string(encoded) {
				t.Errorf("the reverse order gives %s", again)
			}
		})
	}
}

func TestEveryRegionHasADisplayName(t *testing.T) {
	for _, region := range arm.Regions {
		if name := displayRegion(region); name == region || canonicalRegion(name) != region {
			t.Errorf("%s is shown as %q", region, name)
		}
	}
}

func TestRespellings(t *testing.T) {
	id := arm.ParseID(widgets + "alpha/parts/wheel")
	for _, c := range []struct {
		respelling    Respelling
		written, want string
	}{
		{asRegion, "australiasoutheast", "Australia Southeast"},
		{asRegion, "eastus2euap", "East US 2 EUAP"},
		{asRegion, "edge-site", "edge-site"},
		{"withParents", "wheel", "alpha/wheel"},
		{"segment:Parts", widgets + "parts/parts/parts", widgets + "parts/Parts/parts"},
		{"word:Fast", "slow", "slow"},
		{asLower, "Not an ID", "Not an ID"},
		{"indentedXML", "<a><b /><c>text</c></a>", "<a>\r\n\t<b />\r\n\t<c>text</c>\r\n</a>"},
	} {
		if got := c.respelling.apply(c.written, id); got != c.want || c.respelling.apply(got, id) != got {
			t.Errorf("%s of %q: got %q, want %q, and the same again", c.respelling, c.written, got, c.want)
		}
	}
}

func TestDoubtfulPathsStayOut(t *testing.T) {
	disk := Resource{
		ID: group + "/providers/Microsoft.Compute/disks/alpha", Written: arm.JSON(`{"properties": {"diskSizeGB": 1}}`),
		Read: arm.JSON(`{"properties": {"diskSizeGB": 1, "diskSizeBytes": 1073741824, "diskState": "Unattached"}}`),
	}
	got := Derive([]Recording{{Resources: []Resource{disk}}})["Microsoft.Compute/disks"].Cases
	if want := []Case{{Fills: map[string]any{"properties.diskState": "Unattached"}}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, d := range doubtful {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(Committed())), func(name string) bool { return strings.EqualFold(name, "Microsoft."+d.typeName) }) {
			t.Errorf("no recording has the doubted type %s", d.typeName)
		}
	}
}
