package plugin

import (
	"os/exec"
	"syscall"
)

// tether has a plugin die with this process. It gets a process group of its own, which keeps a
// terminal's signals from it, and lets the programs that it has started be killed with it.
func tether(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
