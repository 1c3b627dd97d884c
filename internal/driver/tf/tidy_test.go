package tf

import "testing"

func TestTidy(t *testing.T) {
	for text, want := range map[string]string{
		"creating Storage Account (Subscription: \"s\"\nResource Group Name: \"g\"\nStorage Account Name: \"logs\"): no": `creating Storage Account "logs": no`,
		`deleting Pool (Subscription: "s" / Name: "p"): <nil>`:                                                           `deleting Pool "p"`,
		"it exists. To be managed via Terraform it needs to be imported.\nSee Azure.":                                    "it exists. See Azure.",
		"unexpected state: &{0xc000123456 false}":                                                                        "unexpected state",
		`the tag "terraform" is too long`:                                                                                `the tag "terraform" is too long`,
		`unexpected status 201 with response: {"id":"/a","properties":{"key":"k"}}`:                                      "unexpected status 201",
	} {
		if got := Tidy(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
