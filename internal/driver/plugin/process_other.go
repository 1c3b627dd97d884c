//go:build !linux

package plugin

import "syscall"

// diesWithParent can't be had here. Only Close ends a plugin with its program.
func diesWithParent() *syscall.SysProcAttr { return nil }
