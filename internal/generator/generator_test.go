package generator

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/providerazure/provider-azure/internal/driver/sdk"
	"github.com/providerazure/provider-azure/internal/generator/derive/derivetest"
	"github.com/providerazure/provider-azure/internal/generator/lives"
	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/internal/model/kind"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

const (
	farm = "azurerm_farm"
	barn = "azurerm_farm_barn"
	well = "azurerm_well"
	gate = "azurerm_farm_gate"

	trough = "azurerm_trough"
)

// input ships a group, a farm, a well, and a barn with the given options. The
// ID of a gate can't be derived.
func input(options ...Option) Input {
	a := derivetest.New()
	a.Add("farming", "farm_gate", derivetest.Farm+"/gates/mygate", derivetest.Fields{"farm_id": derivetest.IDOf(derivetest.Farm)})
	a.Add("farming", "farm_shed", derivetest.Farm+"/sheds/myshed", derivetest.Fields{"name": derivetest.Fixed(), "farm_id": derivetest.IDOf(derivetest.Farm)})
	a.Add("water", "trough", derivetest.Well+"/troughs/mytrough", derivetest.Fields{"name": derivetest.Fixed()})
	return Input{Resources: a.Resources, Services: a.Services, Docs: a.Docs, Offline: derivetest.Offline, Driver: sdk.New(sdk.Provider{Resources: func(string) (sdk.Resources, error) { return a.Resources, nil }}), Family: Family{
		Rules: []Rule{
			{Service: "resource", Package: family.Root},
			{Service: "farming", Package: "farming", Trim: "farm_"},
			{Service: "water", Package: "water"},
		},
		Resources: []Declaration{Resource("azurerm_resource_group"), Resource(farm), Resource(well), Resource(barn, options...)},
	}}
}

func with(in Input, more Family) Input {
	in.Family.Rules = append(in.Family.Rules, more.Rules...)
	in.Family.Owners = append(in.Family.Owners, more.Owners...)
	in.Family.Resources = append(in.Family.Resources, more.Resources...)
	return in
}

func shipping(d Declaration) Input { return with(input(), Family{Resources: []Declaration{d}}) }

func owning(owners ...Owner) Input { return with(input(), Family{Owners: owners}) }

func leavingOut(resource string) Input {
	in := input()
	in.Family.LeftOut = map[string]string{resource: "It is dry."}
	return in
}

func generate(t *testing.T, in Input) Files {
	t.Helper()
	files, err := Generate(in)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestMistakesNameTheResourceTheCauseAndTheFix(t *testing.T) {
	unowned := input()
	unowned.Family.Rules = unowned.Family.Rules[:2]
	for mistake, tc := range map[string]struct {
		in                   Input
		resource, cause, fix string
	}{
		"an unknown resource":    {shipping(Resource("azurerm_fram")), "azurerm_fram", "no such resource", "check the spelling"},
		"one declared twice":     {shipping(Resource(well)), well, "declared at internal/generator/generator_test.go", "merge"},
		"no owner":               {unowned, well, "no package owns it", `add a Rule for azurerm's service "water"`},
		"two owners by rule":     {with(input(), Family{Rules: []Rule{{Service: "water", Package: "wet"}}}), well, "two owners, water", "remove or narrow one"},
		"two owners by override": {owning(Own(well, "a", "Well"), Own(well, "b", "Well")), well, "two owners, a", "remove or narrow one"},
		"two kinds, one name":    {input(Kind("Farm")), barn, "both named Farm", "rename one"},
		"an injected name":       {shipping(Resource(gate, Name("{farm_id*}/gates/one"))), gate, `injected as "name", but the resource has no such argument`, "use Unnamed or FullID"},
		"an underivable ID":      {shipping(Resource(gate)), gate, "can't be derived, as no argument is known to give the gates segment", "give a template"},
		"a template's field":     {input(Name("{ranch_id*}/barns/{name}")), barn, `names the field "ranch_id"`, "use one of farm_id"},
		"a malformed template":   {input(Name("{farm_id*}/barns/{name")), barn, "malformed", "write placeholders as"},
		"a wrong template":       {input(Name("{farm_id*}/stables/{name}")), barn, "importer refuses the ID", "correct the template"},
		"a reference's field":    {input(Ref("well_id", well)), barn, `names the field "well_id"`, "use one of farm_id"},
		"a reference's target":   {input(Ref("farm_id", gate)), barn, "does not ship", "ship it, or use OutsideRef"},
		"a target that ships":    {input(OutsideRef("farm_id", "water", "Well")), barn, "names a kind that ships", "use Ref with azurerm_well"},
		"one shipped, left out":  {leavingOut(well), well, "is left out", "remove one"},
		"a reference's value":    {input(Ref("farm_id", farm, Reads("moons"))), barn, "does not have in its status", "read one of its attributes"},
		"a secret in the spec":   {input(Ref("farm_id", farm, Reads("token"))), barn, "does not have in its status", `declare Sensitive("farm_id")`},
		"a refused example":      {input(Example("farm_id", "x")), barn, "spec.forProvider.farmId", "Example(path, value)"},
		"a silent former field":  {input(Was(Former{Path: "old", Schema: Text()})), barn, "dropped in silence", "declare it as Ignored"},
		"an unknown successor":   {input(NoCreate("it is old", "azurerm_shed")), barn, "azurerm_shed, which azurerm does not have", "correct the name"},
		"a former field in use":  {input(Renamed("farm_id", "name")), barn, "the resource has it", "remove the declaration"},
		"an unused Own":          {owning(Own(gate, "farming", "Door")), gate, "nothing uses this Own", "or remove it"},
		"an Own like the rule":   {owning(Own(well, "water", "Well")), well, "a rule says the same", "remove it"},
		"an unused rule":         {with(input(), Family{Rules: []Rule{{Service: "air", Package: "air"}}}), `"air"`, "nothing uses the rule", "or remove it"},
		"an unused Kind":         {input(Kind("Barn")), barn, "nothing uses Kind", "remove it"},
		"an unused ExampleOf":    {input(ExampleOf(well, "name", "x")), barn, "nothing uses ExampleOf", "remove it"},
		"a refused update":       {input(ExampleUpdate("farm_id", "x")), barn, "its ExampleUpdate is of no use", "spec.forProvider.farmId"},
		"a From of nothing":      {input(Example("name", From(gate, ReadID))), barn, "no other object gives", "correct its From"},
		"a From of a secret":     {input(Example("farm_id", From(farm, "token"))), barn, "does not have in its status", "read one of its attributes"},
		"a field of a Second":    {input(Example("farm_id", Second(With{"moons": 2}))), barn, `names the field "moons"`, "correct it"},
		"an unused shape":        {input(Shaped(Object, "farm_id")), barn, "nothing uses the shape", "remove the declaration"},
		"an unused NoRef":        {input(NoRef("name")), barn, "nothing uses NoRef", "remove it"},
		"an unknown hook":        {input(Hooked("mend")), barn, `no hook "mend"`, "add it there"},
		"an unknown lookup":      {input(SoftDeletes("barns", nil)), barn, `no lookup "barns"`, "add it there"},
		"an unknown suffix":      {input(Name("https://{name}.{$barn}")), barn, "has {$barn}", "a declared Home"},
		"a derivable template":   {input(FullID("{farm_id*}/barns/{name}")), barn, "nothing uses its ID template", "remove it"},
		"a derivable name":       {input(Name()), barn, "nothing uses its declared external name", "remove it"},
		"a derivable reference":  {input(Ref("farm_id", farm)), barn, "nothing uses the reference", "remove it"},
	} {
		_, err := Generate(tc.in)
		for _, want := range []string{tc.resource, tc.cause, tc.fix} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q in it", mistake, err, want)
			}
		}
	}
}

func TestOneLineMovesAKind(t *testing.T) {
	root := t.TempDir()
	for _, step := range []struct {
		in       Input
		to, from string
	}{
		{input(), "farming", "water"},
		{owning(Own(barn, "water", "Barn")), "water", "farming"},
	} {
		files := generate(t, step.in)
		if err := files.Write(root); err != nil {
			t.Fatal(err)
		}
		var members []family.Member
		if err := json.Unmarshal(files[family.ListFile], &members); err != nil {
			t.Fatal(err)
		}
		for member, want := range map[string]bool{step.to: true, step.from: false} {
			for file, text := range map[string]string{
				"package/crds/" + member + ".azure.upbound.io_barns.yaml":   "group: " + member + ".azure.upbound.io",
				"package/crds/" + member + ".azure.m.upbound.io_barns.yaml": "group: " + member + ".azure.m.upbound.io",
				"apis/namespaced/" + member + "/v1beta1/zz_barn_types.go":   "type Barn struct",
				"internal/azurerm/members/" + member + "/zz_resources.go":   barn,
				"config/catalog/" + member + "/zz_member.go":                barn,
				"docs/reference/" + member + "/barn.md":                     "provider-azure-" + member,
				"examples/generated/" + member + "/barn.yaml":               "kind: Barn",
				"config/catalog/zz_members.go":                              `Member: "` + member + `", Name: "Barn"`,
			} {
				if content, _ := os.ReadFile(filepath.Join(root, file)); strings.Contains(string(content), text) != want {
					t.Errorf("with the barn in %s, %s has %q: %t", step.to, file, text, !want)
				}
			}
			if slices.ContainsFunc(members, func(m family.Member) bool { return m.Name == member && slices.Contains(m.Kinds, "Barn") }) != want {
				t.Errorf("with the barn in %s, the member list is %v", step.to, members)
			}
		}
	}
}

func TestOutputIsDeterministic(t *testing.T) {
	want := generate(t, input())
	for range 5 {
		in := input()
		slices.Reverse(in.Family.Resources)
		slices.Reverse(in.Family.Rules)
		got := generate(t, in)
		for _, name := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want))) {
			if diff := cmp.Diff(string(want[name]), string(got[name])); diff != "" {
				t.Fatalf("%s: -first +later:\n%s", name, diff)
			}
		}
	}
}

func TestAnExampleSetsFieldsOfWhatItRefersTo(t *testing.T) {
	files := generate(t, input(ExampleOf(farm, "acres", 40)))
	for name, want := range map[string]string{"barn": "acres: 40", "farm": "acres: 10"} {
		if text := string(files["examples/generated/farming/"+name+".yaml"]); !strings.Contains(text, want) {
			t.Errorf("%q is missing in:\n%s", want, text)
		}
	}
}

func TestAnExampleUpdatesItsOwnObject(t *testing.T) {
	derived, declared := input(), input()
	derived.Resources[farm].UpdateContext = schema.NoopContext
	declared.Family.Resources[1] = Resource(farm, ExampleUpdate("acres", 40))
	for reason, c := range map[string]struct {
		in         Input
		name, want string
	}{
		"by a value that the validator accepts": {derived, "farm", "acres: 11"},
		"as it is declared":                     {declared, "farm", "acres: 40"},
		"not if the resource has no update":     {input(), "farm", ""},
	} {
		_, update, _ := strings.Cut(string(generate(t, c.in)["examples/generated/farming/"+c.name+".yaml"]), "/update: '")
		if got, _, _ := strings.Cut(update, "'"); got != c.want {
			t.Errorf("%s: the update is %q, want %q", reason, got, c.want)
		}
	}
}

func TestAnExampleChoosesWhatItRefersTo(t *testing.T) {
	const shed = "azurerm_farm_shed"
	for reason, c := range map[string]struct {
		path     string
		referent Referent
		want     []string
	}{
		"a value of another kind": {"farm_id", From(barn, "farm_id"), []string{
			"kind: Barn", "farmIdRef: apiVersion: farming.azure.m.upbound.io/v1beta1 fieldPath: status.atProvider.farmId kind: Barn name: NAME",
		}},
		"a literal, for want of a reference": {"name", From(well, ReadName).Second(nil), []string{"kind: Well metadata: name: NAME2", "crossplane.io/external-name: NAME2"}},
		"a second object, in a second group": {"farm_id", Second(With{"acres": 40, "resource_group_name": Second(nil)}), []string{
			"kind: ResourceGroup metadata: name: NAME2", "kind: Farm metadata: name: NAME2", "acres: 40 resourceGroupNameRef: name: NAME2", "farmIdRef: name: NAME2",
		}},
	} {
		text := string(generate(t, shipping(Resource(shed, Example(c.path, c.referent))))["examples/generated/farming/shed.yaml"])
		text = regexp.MustCompile(`example[a-z]{5}`).ReplaceAllString(strings.Join(strings.Fields(text), " "), "NAME")
		for _, want := range c.want {
			if !strings.Contains(text, want) {
				t.Errorf("%s: %q is missing in:\n%s", reason, want, text)
			}
		}
	}
}

func TestAnExampleBringsWhatItRefersTo(t *testing.T) {
	text := string(generate(t, input())["examples/generated/farming/barn.yaml"])
	rest := text
	for _, want := range []string{"kind: Secret", "kind: ResourceGroup", "kind: Farm", "acres: 10", "tokenSecretRef:", "kind: Barn", "farmIdRef:"} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", want, text)
		}
	}
}

func TestCoverageAccountsForEveryResource(t *testing.T) {
	repository := fstest.MapFS{metFile: {Data: []byte("# A comment.\nazurerm_farm 3\n")}}
	for name, content := range generate(t, leavingOut(trough)) {
		repository[name] = &fstest.MapFile{Data: content}
	}
	now, err := lives.Fingerprints(repository, []kind.Entry{{Member: "farming", Name: "Farm"}, {Member: "farming", Name: "Barn"}})
	if err != nil {
		t.Fatal(err)
	}
	repository[lives.File] = &fstest.MapFile{Data: lives.Record{
		"farming/farm.yaml": {Fingerprint: now["farming/farm.yaml"], Plain: lives.Complete, Mangled: lives.Complete},
		"farming/barn.yaml": {Fingerprint: now["farming/barn.yaml"], Plain: lives.Complete, Mangled: lives.Failed},
		"water/well.yaml":   {Fingerprint: "earlier", Plain: lives.Complete, Mangled: lives.Complete},
	}.Format()}
	page, err := Coverage(leavingOut(trough), repository)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"farm.md) | derived | complete | 3 |", "barn.md) | derived | plain only | none |", "well.md) | derived | not run | none |",
		"`azurerm_trough` | It is dry.", "`azurerm_farm_shed` | It is not declared yet. |",
		"`azurerm_farm_gate` | It is not declared yet, and needs an ID template, as no argument is known",
	} {
		if !strings.Contains(string(page), want) {
			t.Errorf("%q is missing from:\n%s", want, page)
		}
	}
}
