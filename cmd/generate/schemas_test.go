package main

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/internal/model/family"
)

// bundle serves the explanation's files to the validator.
type bundle map[string][]byte

func (b bundle) Load(url string) (any, error) {
	return jsonschema.UnmarshalJSON(bytes.NewReader(b[strings.TrimPrefix(url, "file:///")]))
}

// compileOnce also checks each schema against JSON Schema's own.
var compileOnce = sync.OnceValues(func() (*jsonschema.Schema, error) {
	e, err := explainOnce()
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(bundle(e.Files))
	return compiler.Compile("file:///schemas/index.json")
})

func index(t *testing.T) *jsonschema.Schema {
	t.Helper()
	s, err := compileOnce()
	must(t, err)
	return s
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
	ours := 0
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
			if err := index(t).Validate(object); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			apiVersion, _ := object["apiVersion"].(string)
			if _, _, ok := family.ParseGroup(filepath.Dir(apiVersion)); ok {
				ours++
				if object["unknown"] = true; index(t).Validate(object) == nil {
					t.Errorf("%s: no schema was picked for a %s of %s", name, object["kind"], apiVersion)
				}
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
	with := func(head, forProvider string) string { return head + "spec: {forProvider: {" + forProvider + "}}" }
	for reason, tc := range map[string]struct{ manifest, refusedAt string }{
		"an allowed value":              {with(account, "accessTier: Cool"), ""},
		"another value":                 {with(account, "accessTier: Tepid"), "/accessTier"},
		"another spelling":              {with(account, "accessTier: cool"), "/accessTier"},
		"in initProvider":               {account + "spec: {forProvider: {}, initProvider: {accessTier: Tepid}}", "/accessTier"},
		"in a block":                    {with(account, "networkRules: {defaultAction: Maybe}"), "/defaultAction"},
		"in a list":                     {with(account, "networkRules: {bypass: [Logging, All]}"), "/bypass/1"},
		"in a block that is a list":     {with(lists, "networkRules: [{defaultAction: Maybe}]"), "/0/defaultAction"},
		"an allowed number":             {with(insights, "retentionInDays: 90"), ""},
		"another number":                {with(insights, "retentionInDays: 91"), "/retentionInDays"},
		"a former value":                {with(account, "minTlsVersion: TLS1_0"), ""},
		"a former field":                {with(account, "enableHttpsTrafficOnly: true"), ""},
		"an empty text that is unset":   {with(account, `accessTier: ""`), ""},
		"one that is required":          {with(rule, `access: ""`), "/access"},
		"a null":                        {with(account, "accessTier: null, networkRules: null, tags: {a: null}"), ""},
		"a null item":                   {with(account, "networkRules: {ipRules: [null]}"), "/ipRules/0"},
		"a repeated item of a set":      {with(account, "networkRules: {bypass: [Logging, Logging]}"), "/bypass"},
		"any value in the status":       {with(account, "") + "\nstatus: {atProvider: {accessTier: Tepid}}", ""},
		"an unknown field":              {with(account, "access_tier: Cool"), "/forProvider"},
		"one in the metadata":           {with(account, "") + "\nmetadata: {lables: {}}", "/metadata"},
		"kubectl's metadata":            {with(account, "") + "\nmetadata: {name: a, creationTimestamp: null, finalizers: [a]}", ""},
		"a wrong type":                  {with(server, "version: 16"), "/version"},
		"the other version's shape":     {with(lists, "networkRules: {defaultAction: Deny}"), "/networkRules"},
		"the other scope's field":       {account + "spec: {forProvider: {}, deletionPolicy: Orphan}", "/spec"},
		"half a Secret reference":       {with(server, "administratorPasswordSecretRef: {name: a}"), "/administratorPasswordSecretRef"},
		"a configuration":               {config + "spec: {credentials: {source: Secret}}", ""},
		"one with an unknown source":    {config + "spec: {credentials: {source: Guess}}", "/source"},
		"an unknown kind":               {"apiVersion: storage.azure.m.upbound.io/v1beta1\nkind: Acount", "/kind"},
		"a manifest of another project": {"apiVersion: v1\nkind: Secret\ndata: {}", ""},
	} {
		var object any
		must(t, yaml.Unmarshal([]byte(tc.manifest), &object))
		err := index(t).Validate(object)
		if (err == nil) != (tc.refusedAt == "") || err != nil && !strings.Contains(err.Error(), tc.refusedAt+"': ") {
			t.Errorf("%s: got %v, want a refusal at %q", reason, err, tc.refusedAt)
		}
	}
}
