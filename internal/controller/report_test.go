package controller

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualExplainsEveryReason(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	manual := read("../../docs/troubleshooting.md")
	for _, source := range []string{"report.go", "events.go", "publish.go", "../reconcile/withhold.go", "../model/failure/failure.go"} {
		constants := regexp.MustCompile(`(?m)^\t\w+ +[\w. ]*= "(\w+)"$`).FindAllStringSubmatch(read(source), -1)
		if len(constants) == 0 {
			t.Errorf("found no reason in %s", source)
		}
		for _, constant := range constants {
			if !strings.Contains(manual, "`"+constant[1]+"`") {
				t.Errorf("docs/troubleshooting.md does not explain %s", constant[1])
			}
		}
	}
}
