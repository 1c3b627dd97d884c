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
	"github.com/providerazure/provider-azure/release/internal/xpkg"
)

const (
	// pluginLegal has the notices of azuread's plugin and of its loader, and the texts of their licences.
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

// addPlugin gives a program the plugin in a folder, and the loader that an image needs for it.
func (d Dist) addPlugin(program *xpkg.Program, dir string, platform v1.Platform) (err error) {
	if program.Plugin, err = xpkg.ReadPlugin(dir, platform); err != nil || !HasImages(platform) {
		return err
	}
	if program.Loader, err = xpkg.ReadLoader(dir, platform); err != nil {
		return err
	}
	program.Loader.Legal, err = d.noticesOf(xpkg.LoaderPin, xpkg.LoaderPin.Name)
	return err
}

// noticesOf returns a pin's licence, and the notice of what a release takes from it. Their names end in a suffix.
func (d Dist) noticesOf(pin family.Pin, suffix string) ([]archive.Entry, error) {
	dir, licenceFile, noticeFile := filepath.Join(d.Repository, pluginLegal), "LICENSE."+suffix, "NOTICE."+suffix
	licence, err := os.ReadFile(filepath.Join(dir, pin.Licence+".txt"))
	if err != nil {
		return nil, fmt.Errorf("cannot read the licence of %s: %w", pin.Name, err)
	}
	tmpl, err := template.ParseFiles(filepath.Join(dir, noticeFile+".tmpl"))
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
