package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// builder is the real repository's cmd/build, which a checkout's Makefile runs.
var builder string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "release-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	builder = filepath.Join(dir, "build")
	if out, err := exec.Command("go", "-C", "../../..", "build", "-buildvcs=false", "-o", builder, "./cmd/build").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("cannot build cmd/build: %v\n%s", err, out))
	}
	m.Run()
}
