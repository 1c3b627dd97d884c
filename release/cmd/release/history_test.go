package main

import (
	"os"
	"testing"
)

func TestAffected(t *testing.T) {
	const all, none, storage = `["config","network","storage"]`, `[]`, `["storage"]`
	for reason, tc := range map[string]struct{ file, add, want string }{
		"a service's own code":               {"apis/storage/types.go", "// x\n", storage},
		"a new file in its package":          {"apis/storage/more.go", "package api\n", storage},
		"a file that it embeds":              {"apis/storage/data", "x", storage},
		"its CRD":                            {accountFile, "# x\n", storage},
		"its removed CRD":                    {accountFile, "", storage},
		"an example that uses it":            {"examples/a b.yaml", "apiVersion: storage.azure.m.upbound.io/v1beta1\n", storage},
		"code that all import":               {"internal/model/version/version.go", "// x\n", all},
		"a dependency":                       {"go.mod", "// x\n", all},
		"the packages' metadata":             {"package/crossplane.yaml.tmpl", "# x\n", all},
		"a unit test is in no binary":        {"apis/storage/types_test.go", "// x\n", none},
		"code that no member imports":        {"cmd/xpazure/main.go", "// x\n", none},
		"docs, even beside a service's code": {"apis/storage/README.md", "x", none},
	} {
		t.Run(reason, func(t *testing.T) {
			c := newCheckout(t)
			c.run("git", "switch", "--create", "change")
			if old, _ := os.ReadFile(c.path(tc.file)); tc.add != "" {
				c.write(tc.file, string(old)+tc.add)
			} else {
				must(t, os.Remove(c.path(tc.file)))
			}
			if got := c.mustRelease("affected"); got != tc.want {
				t.Errorf("before the commit: got %s, want %s", got, tc.want)
			}
			c.commit()

			// What main gains meanwhile is not this branch's change.
			c.run("git", "switch", "main")
			c.write("apis/network/data", "newer")
			c.commit()
			c.run("git", "switch", "change")
			if got := c.mustRelease("affected --base=main"); got != tc.want {
				t.Errorf("after the commit: got %s, want %s", got, tc.want)
			}
		})
	}
}

func TestAffectedRefusesToGuess(t *testing.T) {
	c := newCheckout(t)
	_, err := c.release("affected --base=--all")
	wantText(t, err, `cannot find the commit "--all"`)
	must(t, os.RemoveAll(c.path("apis/storage")))
	_, err = c.release("affected")
	wantText(t, err, "cannot load the import graph of storage")
}

func TestCheckAPIChoosesItsBase(t *testing.T) {
	const broken = "Account.storage.azure.upbound.io: v1 .spec.size was removed"
	c := newCheckout(t)
	wantText(t, c.mustRelease("check-api"), "No break in the 3 CRDs")
	c.run("git", "switch", "--create", "change")
	c.write(accountFile, crd("storage.azure.upbound.io", "Account", "{type: object}"))
	c.commit()

	_, err := c.release("check-api")
	wantText(t, err, broken) // With no release, against main.

	c.run("git", "tag", "v1.9.0", "main")
	c.run("git", "tag", "v1.10.0-rc.1")
	_, err = c.release("check-api")
	wantText(t, err, broken, "API of v1.9.0") // A pre-release promises nothing.

	c.run("git", "tag", "v1.10.0")
	wantText(t, c.mustRelease("check-api"), "CRDs of v1.10.0")
	_, err = c.release("check-api --version=v1.10.0")
	wantText(t, err, broken) // A release is not compared with itself.
	_, err = c.release("check-api --base=main")
	wantText(t, err, broken)
}

func TestCheckAPIFreezesTheContract(t *testing.T) {
	const file = "package/contract/flags.yaml"
	c := newCheckout(t)
	c.write(file, "provider: {--poll: 10m}")
	wantText(t, c.mustRelease("check-api"), "No break") // The base has no contract.
	c.commit()

	c.write(file, "provider: {--poll: 10m, --sync: 1h}")
	wantText(t, c.mustRelease("check-api"), "No break")

	c.write(file, "provider: {--poll: 1m}")
	_, err := c.release("check-api")
	wantText(t, err, `provider: --poll changed from "10m" to "1m"`)

	must(t, os.RemoveAll(c.path("package/contract")))
	_, err = c.release("check-api")
	wantText(t, err, "provider: it is gone")
}

func TestCheckAPIFreezesTheGoAPI(t *testing.T) {
	const file = "apis/cluster/storage/v1beta1/types.go"
	c := newCheckout(t)
	c.write(file, "package v1beta1\ntype Account struct{ Old string }\n")
	c.commit()

	c.write("apis/go.mod", "module "+module+"/apis\n")
	c.write(file, "package v1beta1\ntype Account struct{ Size int }\n")
	wantText(t, c.mustRelease("check-api"), "No break") // The base has no module.
	c.commit()

	c.write(file, "package v1beta1\ntype Account struct{ Size, Count int }\n")
	wantText(t, c.mustRelease("check-api"), "No break")

	c.write(file, "package v1beta1\ntype Account struct{ Size string }\n")
	_, err := c.release("check-api")
	wantText(t, err, "apis/cluster/storage/v1beta1: Account.Size changed from int to string")
}
