package meaning_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/providerazure/provider-azure/internal/generator/crd"
	"github.com/providerazure/provider-azure/internal/generator/meaning"
	"github.com/providerazure/provider-azure/internal/model/declare"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/kind/kindtest"
	"github.com/providerazure/provider-azure/internal/model/schema"
)

// The pages here are made up, in the form of azurerm's. A quote stands for a backtick.
func page(text string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte("# A thing\n\n* `note` - Not yet the reference.\n\n## Arguments Reference\n\n" + strings.ReplaceAll(text, "'", "`"))}
}

func explain(t *testing.T, k *kind.Kind, pages fstest.MapFS) crd.Meanings {
	t.Helper()
	barn := &kind.Kind{Entry: kind.Entry{Member: "farming", Name: "Barn"}, Fields: kind.FieldsOf(declare.Members{"hay_loft": declare.Flag()})}
	axle := &kind.Kind{Entry: kind.Entry{Member: "things", Name: "Axle"}}
	meanings, err := meaning.Docs{Pages: pages, Kinds: map[string]*kind.Kind{"azurerm_barn": barn, "azurerm_wheel_axle": axle}}.Of(k)
	if err != nil {
		t.Fatal(err)
	}
	return meanings
}

func told(m crd.Meaning) string {
	return strings.ReplaceAll(strings.Join(append([]string{strings.Join(m.Sentences, " ")}, m.Notes...), " | "), "`", "'")
}

func TestWording(t *testing.T) {
	k := kindtest.Sample(declare.RebuiltThrough("dns_name", "ratio"))
	for reason, tc := range map[string]struct{ field, entry, want string }{
		"a sentence is finished":              {"note", "(Optional) a **short** remark", "A short remark."},
		"a doubled start goes":                {"note", "(Optional) 'note' - (Optional) A remark.", "A remark."},
		"names are ours":                      {"note", "Shown with 'dns_name' and node_count.", "Shown with 'dnsName' and nodeCount."},
		"a secret's too":                      {"note", "A hint at 'password'.", "A hint at 'passwordSecretRef'."},
		"and paths":                           {"note", "See 'network[0].token' and 'rule.0.action'.", "See 'network.tokenSecretRef' and 'rule[].action'."},
		"and those inside blocks":             {"note", "Needs 'default_action = Deny'.", "Needs 'defaultAction = Deny'."},
		"a shipped resource is its kind":      {"note", "Fits a 'azurerm_wheel_axle', not an 'azurerm_cart'.", "Fits an 'Axle', not an 'azurerm_cart'."},
		"with its package and fields":         {"note", "The 'hay_loft' of an 'azurerm_barn'.", "The 'hayLoft' of a 'Barn' (farming)."},
		"values stay":                         {"note", "How to sign in. Valid values are 'password' and 'dns_name'.", "How to sign in. Valid values are 'password' and 'dns_name'."},
		"also another field's":                {"note", "For when 'tier' is 'dns_name' or 'node_count' is '1'.", "For when 'tier' is 'dns_name' or 'nodeCount' is '1'."},
		"an address stays":                    {"note", "A [remark](https://example.test/dns_name).", "A remark (https://example.test/dns_name)."},
		"a link into Terraform's docs goes":   {"note", "A [remark](remark.html). See [this](https://terraform.example.test/x).", "A remark."},
		"no change forces anything":           {"location", "Its place. Changing this forces a new Thing to be created.", "Its place."},
		"even without a full stop":            {"note", "A remark Changing this forces a new resource to be created", "A remark."},
		"some changes need a replacement":     {"note", "A remark. Shortening it forces a new Thing to be created.", "A remark. Shortening it needs a replacement of the resource."},
		"Terraform's advice goes":             {"note", "A remark. Put it in 'ignore_changes'. It is kept in the state. Set the 'features' block. Keep it short.", "A remark. Keep it short."},
		"but not what the field is":           {"note", "A remark, as 'jsonencode' writes it.", "A remark."},
		"words that only look like it stay":   {"note", "The taints and the state of a plan, at 3 or above 5.", "The taints and the state of a plan, at 3 or above 5."},
		"a block's entry says nothing":        {"rule", "(Optional) One or more 'rule' blocks as defined below.", ""},
		"unless it does":                      {"rule", "Who may enter, as documented in the 'rule' block below.", "Who may enter."},
		"listed values aren't repeated":       {"tier", "Its warmth. Possible values are 'Hot', 'Cool' and 'Mild'. Defaults to 'Hot'.", "Its warmth."},
		"nor are a boolean's":                 {"auto_scaling", "Does it grow? Valid values are 'true' or 'false'.", "Does it grow?"},
		"nor conflicts":                       {"dns_prefix", "A prefix.Conflicts with 'dns_name'. Cannot be set with 'note'.", "A prefix. Cannot be set with 'note'."},
		"nor what a rebuild needs":            {"ratio", "A share. Set 'dns_name' to change it.", "A share."},
		"a default is only a new resource's":  {"version", "Its age, e.g. '1.2'. Defaults to '2'.", "Its age, e.g. '1.2'. A new resource defaults to '2'."},
		"a list of values is joined":          {"note", "Its tone:\n  * 'Dry' - No jokes.\n  * 'Wet' - Some.", "Its tone: 'Dry': No jokes; 'Wet': Some."},
		"notes follow":                        {"note", "A remark.\n\n~> **Note:** All see it.\n\n-> **NOTE:** All see it. Be kind.", "A remark. | All see it. | Be kind."},
		"up to Terraform's advice":            {"note", "A remark.\n\n~> **Note:** It may fade. Terraform minds. Tell it not to.", "A remark. | It may fade."},
		"a note on other fields isn't this's": {"note", "A remark.\n\n~> **Note:** Either 'tier' or 'zone' is needed.", "A remark."},
		"nor is one after a rule":             {"note", "A remark.\n\n---\n\n~> **Note:** Things rust.", "A remark."},
		"nor an entry without its bullet":     {"note", "A remark.\n'zone' - (Optional) Its corner.", "A remark."},
		"a write-only argument isn't offered": {"password", "The word. Or use 'password_wo'.", "The word."},
	} {
		meanings := explain(t, k, fstest.MapFS{"thing.html.markdown": page("* '" + tc.field + "' - " + tc.entry)})
		if got := told(meanings[k.Fields.Find(tc.field)]); got != tc.want {
			t.Errorf("%s: got %q, want %q", reason, got, tc.want)
		}
	}
}

func TestAMeaningSaysWhichFactsItTells(t *testing.T) {
	k := kindtest.Sample()
	for _, tc := range []struct {
		field, entry     string
		values, fallback bool
	}{
		{"tier", "'Hot' is dear and 'Cool' slow.", true, false},
		{"tier", "Its warmth. Defaults to 'Hot' (dear).", false, true},
		{"tier", "Its warmth. Defaults to 'Mild' (cheap).", false, false},
		{"version", "Its age, by default the latest.", false, true},
	} {
		m := explain(t, k, fstest.MapFS{"thing.html.markdown": page("* '" + tc.field + "' - " + tc.entry)})[k.Fields.Find(tc.field)]
		if m.TellsValues != tc.values || m.TellsDefault != tc.fallback {
			t.Errorf("%q: got %+v", tc.entry, m)
		}
	}
}

func texts(names ...string) *schema.Field {
	members := declare.Members{}
	for _, name := range names {
		members[name] = declare.Text()
	}
	return declare.Block(members)
}

func holding(name string, inner *schema.Field) *schema.Field {
	return declare.Block(declare.Members{name: inner})
}

func TestEachFieldGetsItsOwnEntry(t *testing.T) {
	lock := texts("name", "code")
	lock.Members["id"] = declare.Attribute()
	k := &kind.Kind{Fields: kind.FieldsOf(declare.Members{
		"name": declare.Text(), "colour": declare.Text(), "height": declare.Text(), "id": declare.Attribute(),
		"lock": lock,
		"door": holding("lock", texts("name", "bolts")), "shed": holding("lock", texts("name", "chain")), "safe": holding("lock", texts("name", "code")),
		"roof": holding("pane", texts("size")), "wall": holding("pane", texts("size")),
		"front": texts("width"), "back": texts("width"), "fence": texts("posts"), "gutter": texts("pitch", "metal"), "pond": texts("depth"),
		"attic": texts("beams"), "cellar": texts("name"),
		"walls": declare.Block(declare.Members{"brick": declare.Text()}),
	})}
	k.Declared.Resource = "azurerm_house"
	k.Declared.Parts = []declare.Part{{Block: "attic", Resource: "azurerm_house_attic"}}
	k.Declared.Variant = &declare.Variant{Argument: "height", Resource: "azurerm_tower"}
	meanings := explain(t, k, fstest.MapFS{
		"house_attic.html.markdown": page("* 'beams' - Of the attic."),
		"tower.html.markdown":       page("* 'height' - Of the tower.\n* 'name' - Of the tower."),
		"house.html.markdown": page(`* 'name' - Of the house.
* 'fence' - A 'barrier' block as defined below.
* 'pond' - Water.
  * 'depth' - Of the pond.

A 'lock' block supports the following:

* 'name' - Of the lock.
* 'code' - Of the lock.

A 'lock' block supports the following:

* 'name' - Of the door lock.
* 'bolts' - Of the door lock.

A 'lock' block within the 'safe' block supports the following:

* 'name' - Of the safe lock.

A 'pane' block supports the following:

* 'size' - Of one pane.

A 'pane' block supports the following:

* 'size' - Of another pane.

The 'front' and 'back' blocks support the following:

* 'width' - Of a side.

---

* 'colour' - Of the house.

A 'barrier' block supports the following:

* 'posts' - Of the barrier.

A 'guter' block supports the following:

* 'pitch' - Of the gutter.
* 'metal' - Of the gutter.

## Attributes Reference

* 'id' - Of the house.

A 'lock' block exports the following:

* 'id' - Of the lock.

## Timeouts

A 'walls' block supports the following:

* 'brick' - No field.
`)})
	for reason, tc := range map[string]struct{ path, want string }{
		"the resource's own":                       {"name", "Of the house."},
		"its own, after a block's":                 {"colour", "Of the house."},
		"an attribute":                             {"id", "Of the house."},
		"a block's attribute":                      {"lock.id", "Of the lock."},
		"members tell two of a name apart":         {"lock.name", "Of the lock."},
		"both ways":                                {"door.lock.name", "Of the door lock."},
		"a third does not borrow from them":        {"shed.lock.name", ""},
		"a heading's place outweighs the members":  {"safe.lock.name", "Of the safe lock."},
		"two that fit alike give nothing":          {"roof.pane.size", ""},
		"a heading may name several blocks":        {"back.width", "Of a side."},
		"an entry may name another heading":        {"fence.posts", "Of the barrier."},
		"a misspelt heading is known by its list":  {"gutter.pitch", "Of the gutter."},
		"members may be listed inside the entry":   {"pond.depth", "Of the pond."},
		"a block with no section borrows nothing":  {"cellar.name", ""},
		"the reference ends at the timeouts":       {"walls.brick", ""},
		"a part is on its own resource's page":     {"attic.beams", "Of the attic."},
		"and so is the argument that is a variant": {"height", "Of the tower."},
	} {
		if got := told(meanings[k.Fields.Find(tc.path)]); got != tc.want {
			t.Errorf("%s: %s got %q, want %q", reason, tc.path, got, tc.want)
		}
	}
}

func TestTallyCountsOnlyWhatAnEntryExplains(t *testing.T) {
	k, err := kind.Build(
		declare.Resource("thing", declare.Name("/things/{name}"), declare.Renamed("old", "said")), &kind.Family{},
		kindtest.Members{"name": declare.Text(), "said": declare.Text(), "noted": declare.Text(), "silent": declare.Text(), "box": texts("lid")},
	)
	if err != nil {
		t.Fatal(err)
	}
	var got meaning.Tally
	got.Add(k.Fields, explain(t, k, fstest.MapFS{"thing.html.markdown": page(
		"* 'name' - Its name.\n* 'said' - Words.\n* 'silent' - Changing this forces a new resource.\n* 'box' - A 'box' block as defined below.\n* 'noted' - (Optional)\n\n-> **Note:** Advice.")}))
	// The values are id, said, noted, silent and box.lid.
	if want := (meaning.Tally{Values: meaning.Count{Explained: 1, All: 5}, Blocks: meaning.Count{All: 1}}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
