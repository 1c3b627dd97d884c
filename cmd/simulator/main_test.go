package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestCommandAndAdminAPI(t *testing.T) {
	dir := t.TempDir()
	output, writer := io.Pipe()
	cmd := command()
	cmd.SetArgs([]string{"--dir", dir})
	cmd.SetOut(writer)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	done := make(chan error, 1)
	go func() {
		done <- cmd.ExecuteContext(ctx)
		_ = writer.Close()
	}()
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		t.Fatalf("the command ended early: %v", <-done)
	}
	env, err := os.ReadFile(filepath.Clean(filepath.Join(dir, "env")))
	if err != nil {
		t.Fatal(err)
	}
	admin := string(regexp.MustCompile(`SIMULATOR_ADMIN='(.*)'`).FindSubmatch(env)[1])

	const group = "/resources/subscriptions/s/resourceGroups/g"
	for _, step := range []struct {
		reason, method, path, body, host string
		status                           int
		contains                         string
	}{
		{"a put gets Azure's refusals", "PUT", group, `{"location":"moon"}`, "", 400, "LocationNotAvailableForResourceGroup"},
		{"and Azure's defaults", "PUT", group, `{"location":"West Europe","tags":{"a":"kept"}}`, "", 200, "westeurope"},
		{"a patch merges", "PATCH", group, `{"tags":{"b":"2"}}`, "", 200, "kept"},
		{"resources are listed", "GET", "/resources", "", "", 200, "/resourceGroups/g"},
		{"a foreign host name is refused", "DELETE", group, "", "elsewhere.test", 403, "loopback"},
		{"a delete removes", "DELETE", group, "", "", 204, ""},
		{"what is gone is not found", "GET", group, "", "", 404, "not found"},
		{"none of that is a call", "GET", "/counts", "", "", 200, `"calls": 0`},
		{"a misspelt fault is refused", "POST", "/faults", `{"staus":403}`, "", 400, "staus"},
		{"so is an impossible status", "POST", "/faults", `{"status":4}`, "", 400, "400 to 599"},
		{"and a broken pattern", "POST", "/faults", `{"pathRegexp":"("}`, "", 400, "missing closing"},
		{"a fault gets an ID", "POST", "/faults", `{"status":429,"retryAfter":"5s","pathRegexp":"g$"}`, "", 200, `"1"`},
		{"by which it is removed", "DELETE", "/faults/1", "", "", 204, ""},
		{"once", "DELETE", "/faults/1", "", "", 404, "not found"},
	} {
		request, err := http.NewRequestWithContext(ctx, step.method, admin+step.path, strings.NewReader(step.body))
		if err != nil {
			t.Fatal(err)
		}
		request.Host = step.host
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, err := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if err != nil || response.StatusCode != step.status || !strings.Contains(string(body), step.contains) {
			t.Errorf("%s: got %d %s (error: %v), want %d with %q", step.reason, response.StatusCode, body, err, step.status, step.contains)
		}
	}
	stop()
	if err := <-done; err != nil {
		t.Errorf("an interrupt ended the command with %v", err)
	}
}
