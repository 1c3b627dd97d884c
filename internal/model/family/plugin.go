package family

// A Pin names the one release of a Terraform plugin that a member runs and ships.
type Pin struct {
	// Name is that of its project and its conda package.
	Name, Version string
	// Licence is an SPDX identifier, and Source the address of the release's code.
	Licence, Source string
	// SHA256 has the binary's checksum for each platform that has one. The member is built for no other.
	SHA256 map[string]string
}

// File is the binary's name.
func (p Pin) File() string { return p.Name + "_v" + p.Version }

// EntraPlugin is conda-forge's build. scripts/tools.sh reads its version here.
var EntraPlugin = Pin{
	Name: "terraform-provider-azuread", Version: "3.8.0",
	Licence: "MPL-2.0", Source: "https://github.com/hashicorp/terraform-provider-azuread/tree/v3.8.0",
	SHA256: map[string]string{"linux/amd64": "54705b25c78e6f87ad1ea103be695c47fd0c49a37f7de6ec016dc1a99e6fdfe6"},
}
