// Package plugintest lets a test binary be its own Terraform plugin.
package plugintest

import (
	"crypto/sha256"
	"encoding/hex"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/providerazure/provider-azure/internal/driver/plugin"
)

// RoleVariable has the role of a binary that was started again.
const RoleVariable = "PLUGINTEST_ROLE"

var self plugin.Plugin

// Main is for TestMain. It runs the tests, unless the binary was started to play one of the roles.
func Main(m *testing.M, roles map[string]func()) {
	if role := os.Getenv(RoleVariable); role != "" {
		roles[role]()
		return
	}
	if err := Pin(); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// Pin prepares Self. Main has done so for tests.
func Pin() error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	checksum := sha256.Sum256(binary)
	self = plugin.Plugin{Name: "acme", File: filepath.Base(path), SHA256: hex.EncodeToString(checksum[:])}
	return os.Setenv(plugin.DirVariable, filepath.Dir(path))
}

// Self returns this binary as a plugin that plays a role.
func Self(role string) plugin.Plugin {
	p := self
	p.Env = []string{RoleVariable + "=" + role}
	return p
}
