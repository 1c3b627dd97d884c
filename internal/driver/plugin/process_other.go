//go:build !linux

package plugin

import "os/exec"

// tether can do nothing here. Only Close ends a plugin with its program.
func tether(*exec.Cmd) {}
