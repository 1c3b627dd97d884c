package plan

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"
)

func markdownOf(t rapid.TB, items []Item, notes ...string) string {
	t.Helper()
	var out strings.Builder
	if err := newReport(items, notes).Markdown(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestMarkdown(t *testing.T) {
	got := markdownOf(t, []Item{
		{Object: account("same"), Action: None},
		{Object: account("cooler"), Action: Update, Changes: []Change{change("tier", "Hot", "Cool"), change("size", nil, 3)}},
		{Object: account("unseen"), Action: Unknown, Changes: []Change{{Path: "spec.forProvider.password", Doubtful: true}}},
		{Object: account("data"), Action: Delete, Destroys: true},
	})
	want := strings.ReplaceAll(`### Plan: 0 to create, 1 to update, 1 to delete, 1 unknown, 1 unchanged.

> [!CAUTION]
> DESTROYS DATA: whatever is in 1 resource would be lost.

**Destroys data**

'''diff
- Account data will be deleted
'''

**Changes**

'''diff
! Account cooler will be updated in place
!     tier = "Hot" -> "Cool"
+     size = 3
'''

<details><summary>Unchanged, as far as is known</summary>

'''diff
? Account unseen may change
    ? password may differ
'''

</details>
`, "'", "`")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestUsersTextStaysTextInMarkdown(t *testing.T) {
	code := regexp.MustCompile(`(?s)<pre><code.*?</code></pre>`)
	markup := func(t *rapid.T, text func() string) string {
		items := []Item{
			{Object: account(text()), File: text(), Action: Delete, Destroys: true, ID: text(), Notes: []string{text()}},
			{Object: account(text()), Action: Update, Changes: []Change{change(text(), "a", text())}},
			{Object: account(text()), Action: Fail, Message: text()},
			{Object: account(text()), Action: Unknown, Message: text()},
		}
		var html strings.Builder
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(markdownOf(t, items, text())), &html); err != nil {
			t.Fatal(err)
		}
		return code.ReplaceAllString(html.String(), "")
	}
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"```", "`", "~~~", "\n", "\r", " ", "@team", "<img src=x>", "</details>", "[a](b)", "# ", "|", strings.Repeat("`", 2*maxLine)}))
	rapid.Check(t, func(t *rapid.T) {
		got := markup(t, func() string { return strings.Join(pieces.Draw(t, "text"), "") })
		if want := markup(t, func() string { return "plain" }); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func TestALongPlanFitsACommentWithItsLossesFirst(t *testing.T) {
	var items []Item
	for i := range 2000 {
		items = append(items, Item{Object: account(fmt.Sprint(i)), Action: Update, Changes: []Change{change("note", nil, strings.Repeat("`é", i))}})
	}
	got := markdownOf(t, append(items, Item{Object: account("last"), Action: Delete, Destroys: true}))
	if len(got) > 65_000 || !strings.Contains(got, "Account last will be deleted") || !strings.Contains(got, "has no room for") {
		t.Errorf("got %d bytes: %.300s ... %s", len(got), got, got[len(got)-200:])
	}
}
