package plugin

import "syscall"

// diesWithParent also keeps a terminal's signals from the plugin.
func diesWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}
