package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// A loader gives the validator the text of a schema, by its name in the bundle.
type loader func(name string) []byte

func (l loader) Load(url string) (any, error) {
	return jsonschema.UnmarshalJSON(bytes.NewReader(l(strings.TrimPrefix(url, "file:///"))))
}

// compile also checks the schema against JSON Schema's own.
func (l loader) compile(t *testing.T, name string) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(l)
	s, err := compiler.Compile("file:///" + name)
	must(t, err)
	return s
}

// conform returns a check that finds a manifest's schema as kubeconform does.
func conform(t *testing.T) func(manifest map[string]any) error {
	bundle := loader(func(name string) []byte { return explained(t).Files["schemas/"+name] })
	compiled := map[string]*jsonschema.Schema{}
	return func(manifest map[string]any) error {
		group, version := path.Split(manifest["apiVersion"].(string))
		name := group + strings.ToLower(manifest["kind"].(string)) + "_" + version + ".json"
		if compiled[name] == nil {
			compiled[name] = bundle.compile(t, name)
		}
		return compiled[name].Validate(manifest)
	}
}

func TestTheIndexPicksEachKindsSchema(t *testing.T) {
	t.Parallel()
	files := explained(t).Files
	// In place of each kind's schema stands one that demands the file's name as a field.
	index := loader(func(name string) []byte {
		if name == "index.json" {
			return files["schemas/"+name]
		}
		return fmt.Appendf(nil, `{"required": [%q]}`, name)
	}).compile(t, "index.json")
	for name, text := range files {
		if name, _ = strings.CutPrefix(name, "schemas/"); !strings.HasSuffix(name, ".json") || name == "index.json" {
			continue
		}
		var s struct {
			Properties struct{ APIVersion, Kind struct{ Enum []string } }
		}
		must(t, json.Unmarshal(text, &s))
		manifest := map[string]any{"apiVersion": s.Properties.APIVersion.Enum[0], "kind": s.Properties.Kind.Enum[0]}
		without := index.Validate(manifest)
		manifest[name] = true
		if with := index.Validate(manifest); without == nil || with != nil {
			t.Errorf("%s is not the one schema that is picked: got %v, and then %v", name, without, with)
		}
	}
	if err := index.Validate(map[string]any{"apiVersion": "storage.azure.m.upbound.io/v1beta1", "kind": "Acount"}); err == nil {
		t.Error("an unknown kind passes")
	}
	if err := index.Validate(map[string]any{"apiVersion": "v1", "kind": "Secret"}); err != nil {
		t.Errorf("another project's kind is refused: %v", err)
	}
}

func TestTheBundleHasWhatKubeconformAsksFor(t *testing.T) {
	e := explained(t)
	names := []string{"azure.upbound.io/providerconfig_v1beta1.json", "azure.m.upbound.io/clusterproviderconfig_v1beta1.json"}
	for _, k := range e.Kinds {
		for _, namespaced := range []bool{false, true} {
			for _, version := range []string{"v1beta1", k.GVK(namespaced).Version} {
				names = append(names, k.GVK(namespaced).Group+"/"+k.Singular()+"_"+version+".json")
			}
		}
	}
	for _, name := range names {
		if e.Files["schemas/"+name] == nil {
			t.Errorf("%s is missing", name)
		}
	}
}

func TestTheSchemasPassEveryExample(t *testing.T) {
	t.Parallel()
	ours, check := 0, conform(t)
	must(t, filepath.WalkDir(filepath.Join(repository, "examples"), func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".yaml" {
			return err
		}
		text, err := os.ReadFile(name)
		must(t, err)
		for decoder := utilyaml.NewYAMLToJSONDecoder(bytes.NewReader(text)); ; {
			var object map[string]any
			if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			apiVersion, _ := object["apiVersion"].(string)
			if _, _, ok := family.ParseGroup(path.Dir(apiVersion)); !ok {
				continue
			}
			ours++
			if err := check(object); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}))
	if ours < len(explained(t).Kinds) {
		t.Errorf("only %d objects were checked", ours)
	}
}

func TestTheSchemasRefuseOnlyWhatTheProviderDoes(t *testing.T) {
	t.Parallel()
	const (
		account  = "apiVersion: storage.azure.m.upbound.io/v1beta1\nkind: Account\n"
		lists    = "apiVersion: storage.azure.upbound.io/v1beta1\nkind: Account\n"
		server   = "apiVersion: dbforpostgresql.azure.m.upbound.io/v1beta1\nkind: FlexibleServer\n"
		insights = "apiVersion: insights.azure.m.upbound.io/v1beta1\nkind: ApplicationInsights\n"
		rule     = "apiVersion: network.azure.m.upbound.io/v1beta1\nkind: SecurityRule\n"
		config   = "apiVersion: azure.m.upbound.io/v1beta1\nkind: ProviderConfig\n"
	)
	check := conform(t)
	with := func(head, forProvider string) string { return head + "spec: {forProvider: {" + forProvider + "}}" }
	for reason, tc := range map[string]struct{ manifest, refusedAt string }{
		"an allowed value":            {with(account, "accessTier: Cool"), ""},
		"another value":               {with(account, "accessTier: Tepid"), "/accessTier"},
		"another spelling":            {with(account, "accessTier: cool"), "/accessTier"},
		"in initProvider":             {account + "spec: {forProvider: {}, initProvider: {accessTier: Tepid}}", "/accessTier"},
		"in a block":                  {with(account, "networkRules: {defaultAction: Maybe}"), "/defaultAction"},
		"in a list":                   {with(account, "networkRules: {bypass: [Logging, All]}"), "/bypass/1"},
		"in a block that is a list":   {with(lists, "networkRules: [{defaultAction: Maybe}]"), "/0/defaultAction"},
		"an allowed number":           {with(insights, "retentionInDays: 90"), ""},
		"another number":              {with(insights, "retentionInDays: 91"), "/retentionInDays"},
		"a former value":              {with(account, "minTlsVersion: TLS1_0"), ""},
		"a former field":              {with(account, "enableHttpsTrafficOnly: true"), ""},
		"an empty text that is unset": {with(account, `accessTier: ""`), ""},
		"one that is required":        {with(rule, `access: ""`), "/access"},
		"a null":                      {with(account, "accessTier: null, networkRules: null, tags: {a: null}"), ""},
		"a null item":                 {with(account, "networkRules: {ipRules: [null]}"), "/ipRules/0"},
		"a repeated item of a set":    {with(account, "networkRules: {bypass: [Logging, Logging]}"), "/bypass"},
		"any value in the status":     {with(account, "") + "\nstatus: {atProvider: {accessTier: Tepid}}", ""},
		"an unknown field":            {with(account, "access_tier: Cool"), "/forProvider"},
		"one in the metadata":         {with(account, "") + "\nmetadata: {lables: {}}", "/metadata"},
		"kubectl's metadata":          {with(account, "") + "\nmetadata: {name: a, creationTimestamp: null, finalizers: [a]}", ""},
		"a wrong type":                {with(server, "version: 16"), "/version"},
		"the other version's shape":   {with(lists, "networkRules: {defaultAction: Deny}"), "/networkRules"},
		"the other scope's field":     {account + "spec: {forProvider: {}, deletionPolicy: Orphan}", "/spec"},
		"half a Secret reference":     {with(server, "administratorPasswordSecretRef: {name: a}"), "/administratorPasswordSecretRef"},
		"a configuration":             {config + "spec: {credentials: {source: Secret}}", ""},
		"one with an unknown source":  {config + "spec: {credentials: {source: Guess}}", "/source"},
	} {
		var object map[string]any
		must(t, yaml.Unmarshal([]byte(tc.manifest), &object))
		err := check(object)
		if (err == nil) != (tc.refusedAt == "") || err != nil && !strings.Contains(err.Error(), tc.refusedAt+"': ") {
			t.Errorf("%s: got %v, want a refusal at %q", reason, err, tc.refusedAt)
		}
	}
}
