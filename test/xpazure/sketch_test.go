package xpazure

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"sigs.k8s.io/yaml"

	"github.com/providerazure/provider-azure/internal/xpazure/kinds"
	"github.com/providerazure/provider-azure/internal/xpazure/manifest"
)

// punch copies a value, with what hole returns in place of some of its parts. A nil removes a field.
func punch(random *rand.Rand, v any, at fieldpath.Segments, hole func(path string) any) any {
	if len(at) > 1 && random.IntN(5) == 0 {
		return hole(at.String())
	}
	switch v := v.(type) {
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = punch(random, item, append(at, fieldpath.FieldOrIndex(fmt.Sprint(i))), hole)
		}
		return items
	case map[string]any:
		fields := map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if member := punch(random, v[name], append(at, fieldpath.Field(name)), hole); member != nil {
				fields[name] = member
			}
		}
		return fields
	}
	return v
}

// Whatever is left to a variable, a patch or an action, a sound object stays sound.
func TestNoPartThatIsLeftOpenIsAFinding(t *testing.T) {
	t.Parallel()
	examples, err := manifest.Read(nil, filepath.Join(repository, "examples", "generated"))
	must(t, err)
	random := rand.New(rand.NewPCG(1, 1))
	text := func(v any) string {
		out, err := yaml.Marshal(v)
		must(t, err)
		return string(out)
	}
	hole := regexp.MustCompile(`(?m)^( *)(\w+): (HOLE\d*)$|HOLE\d*`)
	var all []string
	holes := 0
	for _, o := range examples {
		if !kinds.InFamily(o.GroupVersionKind().GroupKind()) || random.IntN(12) > 0 {
			continue
		}
		numbered := func(format string) func(string) any {
			return func(string) any { holes++; return fmt.Sprintf(format, holes) }
		}
		all = append(all, text(punch(random, o.Object, nil, numbered("${V%d}"))))

		var patches []map[string]string
		base := punch(random, o.Object, nil, func(path string) any {
			patches = append(patches, map[string]string{"fromFieldPath": "spec.a", "toFieldPath": path})
			return []any{nil, "placeholder"}[random.IntN(2)]
		})
		all = append(all, compositionHead+"  "+strings.ReplaceAll(text(map[string]any{"resources": []any{map[string]any{"base": base, "patches": patches}}}), "\n", "\n  ")+"\n")

		template := strings.ReplaceAll(text(punch(random, o.Object, nil, numbered("HOLE%d"))), "{{", `{{ "{{" }}`)
		all = append(all, pipeline(templating(hole.ReplaceAllStringFunc(template, func(found string) string {
			forms := []string{"$1$2: {{ .a }}", "$1$2: {{- toYaml .a | nindent 8 }}", "$1{{- with .$3 }}\n$1$2: {{ toJson . }}\n$1{{- end }}", "$1{{ toYaml .a }}", "$1{{ .key }}: a"}
			if strings.HasPrefix(found, "HOLE") {
				return "{{ .a }}"
			}
			return hole.ReplaceAllString(found, forms[random.IntN(len(forms))])
		}))))
	}
	sh := newShell(t)
	for i, manifest := range all {
		sh.write(fmt.Sprintf("%d.yaml", i), manifest)
	}
	sh.run(0, "check", "-f", ".").has(fmt.Sprintf("Checked %d objects", len(all))).lacks("was not checked", "deprecated", "no effect")
}
