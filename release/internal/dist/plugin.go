package dist

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/providerazure/provider-azure/internal/model/family"
	"github.com/providerazure/provider-azure/release/internal/archive"
)

const (
	// pluginLegal has the notice of azuread's plugin, and the text of its licence, which its conda package lacks.
	pluginLegal = "package/azuread"
	// pluginCommand is the command that runs the plugin too. Where none is pinned, it ships without.
	pluginCommand = "xpazure"
)

func pinned(platform v1.Platform) bool { return family.EntraPlugin.SHA256[platform.String()] != "" }

func shipsPlugin(binary string, platform v1.Platform) bool {
	return pinned(platform) && (binary == family.Package(family.Entra) || binary == pluginCommand)
}

// Lacks says why a member has no package for a platform that the others are built for, or returns nil.
func Lacks(member family.Member, platform v1.Platform) error {
	if member.Name != family.Entra || pinned(platform) {
		return nil
	}
	return fmt.Errorf("its plugin is pinned only for %s", strings.Join(slices.Sorted(maps.Keys(family.EntraPlugin.SHA256)), " "))
}

// Platforms returns those of some platforms for which a member has a package.
func Platforms(member family.Member, platforms []v1.Platform) []v1.Platform {
	return slices.DeleteFunc(slices.Clone(platforms), func(p v1.Platform) bool { return Lacks(member, p) != nil })
}

// pluginNotices returns the plugin's licence, and the notice of what a release takes from it.
func (d Dist) pluginNotices() ([]archive.Entry, error) {
	const licenceFile, noticeFile = "LICENSE." + family.Entra, "NOTICE." + family.Entra
	pin, dir := family.EntraPlugin, filepath.Join(d.Repository, pluginLegal)
	licence, err := os.ReadFile(filepath.Join(dir, pin.Licence+".txt"))
	if err != nil {
		return nil, fmt.Errorf("cannot read the licence of %s: %w", pin.Name, err)
	}
	tmpl, err := template.ParseFiles(filepath.Join(dir, "NOTICE.tmpl"))
	if err != nil {
		return nil, fmt.Errorf("cannot read the notice of %s: %w", pin.Name, err)
	}
	var notice bytes.Buffer
	err = tmpl.Execute(&notice, struct {
		family.Pin
		LicenceFile string
	}{pin, licenceFile})
	return []archive.Entry{
		archive.File(notices+"/"+licenceFile, 0o644, licence),
		archive.File(notices+"/"+noticeFile, 0o644, notice.Bytes()),
	}, err
}
