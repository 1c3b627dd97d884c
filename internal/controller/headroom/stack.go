package headroom

import "runtime"

// GrowStack gives a new goroutine the 16 KiB of stack that a poll needs. Left to itself,
// the runtime doubles the stack several times, and copies every frame each time.
//
//go:noinline
func GrowStack() {
	var frame [10 << 10]byte
	runtime.KeepAlive(&frame)
}
