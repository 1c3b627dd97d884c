package kustomize_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/providerazure/provider-azure/internal/xpazure/kustomize"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

type tree map[string]string

// build writes a tree, and builds repo/app from within repo. A text of "-> path" is a link.
func build(t *testing.T, files tree) ([]manifest.Object, error) {
	t.Helper()
	repo := filepath.Join(t.TempDir(), "repo")
	for name, text := range files {
		path := filepath.Join(repo, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			err = errors.Join(err, os.Symlink(target, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(text), 0o600))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(repo)
	return kustomize.Build(new(manifest.Reader), "app")
}

// things writes five lines for each name.
func things(names ...string) string {
	var text string
	for _, name := range names {
		text += "apiVersion: example.org/v1\nkind: Thing\nmetadata: {name: " + name + "}\nspec: {size: 1}\n---\n"
	}
	return text
}

func bomb() string {
	text := "{apiVersion: v1, kind: A, metadata: {name: a}, a0: &a0 [xxxxxxxx]"
	for i := range 30 {
		text += fmt.Sprintf(", a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]", i+1, i)
	}
	return text + "}"
}

const (
	app    = "app/kustomization.yaml"
	secret = "hunter2"
)

func TestBuild(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a build sent a request") }))
	defer server.Close()
	for reason, tc := range map[string]struct {
		files       tree
		want, fault string
	}{
		"an object keeps its base's place": {
			files: tree{app: "{namePrefix: p-, resources: [../base]}", "base/kustomization.yml": "resources: [a.yaml]", "base/a.yaml": things("a", "p-a")},
			want:  "p-a@base/a.yaml:1 p-p-a@base/a.yaml:6",
		},
		"a base may be included twice": {
			files: tree{
				app: "resources: [x, z]", "app/x/Kustomization": "{namePrefix: x-, resources: [../../base]}", "app/z/Kustomization": "{namePrefix: z-, resources: [../../base]}",
				"base/kustomization.yaml": "resources: [a.yaml]", "base/a.yaml": things("a", "b"),
			},
			want: "x-a@base/a.yaml:1 x-b@base/a.yaml:6 z-a@base/a.yaml:1 z-b@base/a.yaml:6",
		},
		"a line is not guessed": {
			files: tree{
				app:          "{resources: [a.yaml], patches: [{patch: '{apiVersion: example.org/v1, kind: Thing, metadata: {name: a}, $patch: delete}'}]}",
				"app/a.yaml": things("a", "ab", "c"),
			},
			want: "ab@app/a.yaml:0 c@app/a.yaml:11",
		},
		"a generated object is its kustomization's": {
			files: tree{app: "{secretGenerator: [{name: s, literals: [a=b]}], generatorOptions: {disableNameSuffixHash: true}}"}, want: "s@" + app + ":0",
		},
		"a folder with no kustomization is built as by Flux": {
			files: tree{"app/a.yaml": things("a"), "app/.sops.yaml": "x: 1", "app/sub/kustomization.yaml": "{namePrefix: p-, resources: [b.yaml]}", "app/sub/b.yaml": things("b"), "app/sub/unused.yaml": things("c")},
			want:  "a@app/a.yaml:1 p-b@app/sub/b.yaml:1",
		},
		"Windows' files are read": {
			files: tree{app: "\uFEFFresources:\r\n- a.yaml\r\n", "app/a.yaml": "\uFEFF" + strings.ReplaceAll(things("a", "b"), "\n", "\r\n")}, want: "a@app/a.yaml:1 b@app/a.yaml:6",
		},
		"a file may be elsewhere in the repository": {files: tree{app: "resources: [../a.yaml]", "a.yaml": things("a")}, want: "a@a.yaml:1"},
		"a base may be outside it": {
			files: tree{app: "resources: [../../base]", "../base/kustomization.yaml": "resources: [a.yaml]", "../base/a.yaml": things("a")}, want: "a@../base/a.yaml:1",
		},
		"a file may not":             {files: tree{app: "resources: [../../a.yaml]", "../a.yaml": things("a")}, fault: "../a.yaml: a build reads only"},
		"nor through a link":         {files: tree{app: "resources: [a.yaml]", "app/a.yaml": "-> ../../a.yaml", "../a.yaml": things("a")}, fault: "app/a.yaml: a build reads only"},
		"Git's files are not read":   {files: tree{app: "configMapGenerator: [{name: c, files: [../.git/config]}]", ".git/config": secret}, fault: "none in .git"},
		"a remote base is refused":   {files: tree{app: "resources: ['" + strings.Replace(server.URL, "//", "//me:"+secret+"@", 1) + "/a/b?t=" + secret + "']"}, fault: server.URL + "/a/b is remote"},
		"so is a remote patch":       {files: tree{app: "patches: [{path: '" + server.URL + "/p.yaml'}]"}, fault: "/p.yaml is remote"},
		"Helm is not run":            {files: tree{app: "helmCharts: [{name: x}]"}, fault: "needs Helm"},
		"a plugin is not run":        {files: tree{app: "generators: [g.yaml]", "app/g.yaml": "{apiVersion: x/v1, kind: G, metadata: {name: g, annotations: {config.kubernetes.io/function: 'exec: {path: ./absent}'}}}"}, fault: "needs a plugin"},
		"a resource's aliases count": {files: tree{app: "resources: [a.yaml]", "app/a.yaml": bomb()}, fault: "app/a.yaml:1: with its aliases expanded"},
		"a kustomization's too":      {files: tree{app: bomb()}, fault: app + ":1: with its aliases expanded"},
		"an inline patch's too":      {files: tree{app: "patches: [{patch: '" + bomb() + "'}]"}, fault: "in an inline patch or plugin: with its aliases expanded"},
		"a plugin's patch's too": {
			files: tree{app: "transformers: [t.yaml]", "app/t.yaml": "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: t}, patch: '" + bomb() + "'}"}, fault: "app/t.yaml: in an inline patch",
		},
		"objects are limited":             {files: tree{app: "resources: [a.yaml]", "app/a.yaml": strings.Repeat(things("a"), kustomize.MaxObjects)}, fault: "limit of 10000 objects"},
		"a broken resource has its line":  {files: tree{app: "resources: [a.yaml]", "app/a.yaml": things("a") + "a: b\n c: d\n"}, fault: "app/a.yaml:7: broken YAML"},
		"so has a broken kustomization":   {files: tree{app: "a: b\n c: d\n"}, fault: app + ":2: broken YAML"},
		"no object is lost to lone CRs":   {files: tree{app: "resources: [a.yaml]", "app/a.yaml": strings.ReplaceAll(things("a", "b"), "\n", "\r")}, fault: "end lines with LF or CRLF"},
		"an empty kustomization is named": {files: tree{app: "resources: [../base]", "base/kustomization.yaml": ""}, fault: "base/kustomization.yaml: kustomization.yaml is empty"},
		"a misspelt field is named":       {files: tree{app: "resource: []"}, fault: `unknown field "resource"`},
		"an absent file is named":         {files: tree{app: "resources: [absent.yaml]"}, fault: "absent.yaml: no such file"},
		"an empty folder is a fault":      {files: tree{"app/README.md": ""}, fault: "holds no kustomization"},
		"a literal is not quoted":         {files: tree{app: "secretGenerator: [{name: s, literals: [" + secret + "]}]"}, fault: "key=value"},
		"nor is a nameless Secret":        {files: tree{app: "resources: [a.yaml]", "app/a.yaml": "{apiVersion: v1, kind: Secret, metadata: {labels: {a: " + secret + "}}}"}, fault: "missing metadata.name"},
		"nor a broken patch":              {files: tree{app: "patches: [{patch: 'stringData: " + secret + "'}]"}, fault: "patch"},
	} {
		t.Run(reason, func(t *testing.T) {
			objects, err := build(t, tc.files)
			var got []string
			for _, o := range objects {
				got = append(got, fmt.Sprintf("%s@%s:%d", o.GetName(), o.File, o.Line))
			}
			if got := strings.Join(got, " "); got != tc.want {
				t.Errorf("got objects %q, want %q", got, tc.want)
			}
			if text := fmt.Sprint(err); (err != nil) != (tc.fault != "") || !strings.Contains(text, tc.fault) || strings.Contains(text, secret) {
				t.Errorf("got error %v, want %q", err, tc.fault)
			}
			t.Log(err)
		})
	}
}

func TestAPatchedFieldHasItsObjectsLine(t *testing.T) {
	objects, err := build(t, tree{
		app:          "{resources: [a.yaml], patches: [{target: {kind: Thing}, patch: '- {op: replace, path: /spec/size, value: 2}'}]}",
		"app/a.yaml": "# A thing.\napiVersion: example.org/v1\nkind: Thing\nmetadata:\n  name: a-${ENV}\nspec:\n  size: 1\n  zone: ${ZONE:=1}\n",
	})
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]any{
		"apiVersion": "example.org/v1", "kind": "Thing", "metadata": map[string]any{"name": "a-${ENV}"},
		"spec": map[string]any{"size": int64(2), "zone": "${ZONE:=1}"},
	}
	if diff := cmp.Diff(want, objects[0].Object); diff != "" {
		t.Error(diff)
	}
	for path, want := range map[string]int{"spec.size": 2, "spec.zone": 8, "spec.absent": 6} {
		if got := objects[0].LineOf(path); got != want {
			t.Errorf("LineOf(%q) = %d, want %d", path, got, want)
		}
	}
}
