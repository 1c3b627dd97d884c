package packages

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/providerazure/provider-azure/internal/model/values"
)

var (
	// readable are the API groups of the inputs that hold all that their function composes, if it composes at all.
	readable = regexp.MustCompile(`^(pt|cue|python|environmentconfigs|extra-resources|sequencer|cel|autoready|auto-ready|tag-manager)\.fn\.crossplane\.io/`)
	// location matches a KCL source that says where the code is.
	location = regexp.MustCompile(`^(\w+://\S+|git@\S+|[\w./:@-]+)$`)
	// credentials matches the parts of a URL that may hold a token.
	credentials = regexp.MustCompile(`(//)[^/]*@|\?.*`)
	kclLibrary  = regexp.MustCompile(`(?m)^\s*([\w-]+)\s*=`)
)

// step notes a step of a pipeline whose code is not in its input.
func (c *collector) step(step values.Block, at place) {
	function := values.String(step, "functionRef.name")
	input, _ := step["input"].(values.Block)
	switch api := values.String(input, "apiVersion"); {
	case function == "":
	case strings.HasPrefix(api, "krm.kcl.dev/"):
		c.kcl(input, at.field("input"))
	case strings.HasPrefix(api, "gotemplating.fn.crossplane.io/"):
		from := values.String(input, "source")
		if input["inline"] == nil && (from != "FileSystem" || !c.folders.Has(path.Base(values.String(input, "fileSystem.dirPath")))) {
			c.note(at.field("input"), "the templates of the function %s are not inline (source: %s): give their folder with -f", function, from)
		}
	case readable.MatchString(api) || strings.Contains(function, "auto-ready") || c.hasSourceOf(function):
	case !strings.Contains(values.Format(input), ".upbound.io/"):
		c.note(at, "the function %s may compose kinds that its input does not show: give the folder of its source with -f", function)
	}
}

func (c *collector) kcl(input values.Block, at place) {
	source := strings.TrimSpace(cmp.Or(values.String(input, "spec.source"), values.String(input, "source")))
	// A reference may end in a tag, and a path in a file.
	folder, _, _ := strings.Cut(path.Base(strings.TrimSuffix(credentials.ReplaceAllString(source, "$1"), "/main.k")), ":")
	if location.MatchString(source) && !c.folders.Has(folder) {
		c.note(at, "the KCL source %s is not inline: give its folder with -f", credentials.ReplaceAllString(source, "$1"))
	}
	for _, library := range kclLibrary.FindAllStringSubmatch(values.String(input, "spec.dependencies"), -1) {
		if name := library[1]; name != "k8s" && !strings.HasPrefix(name, "crossplane") && !c.folders.Has(name) {
			c.note(at, "the KCL module %s is not inline: give its folder with -f", name)
		}
	}
}

// hasSourceOf reports whether a folder of sources seems to be a function's. A project ends a function's name with its folder's.
func (c *collector) hasSourceOf(function string) bool {
	return slices.ContainsFunc(c.folders.UnsortedList(), func(folder string) bool { return strings.HasSuffix(function, folder) })
}

// foldersOf returns the names of the folders that hold sources. Python's SDK keeps them one level down, in function/.
func foldersOf(sources []Source) sets.Set[string] {
	folders := sets.New[string]()
	for _, source := range sources {
		if file, err := filepath.Abs(source.File); err == nil {
			folders.Insert(filepath.Base(strings.TrimSuffix(filepath.Dir(file), string(filepath.Separator)+"function")))
		}
	}
	return folders
}

// patch notes a patch that changes what its base is.
func (c *collector) patch(patch values.Block, at place) {
	if to := values.String(patch, "toFieldPath"); to == "apiVersion" || to == "kind" {
		c.note(at, "a patch sets %s, so only the kind of its base counts", to)
	}
}
