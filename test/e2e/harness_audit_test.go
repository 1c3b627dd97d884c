package e2e

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/client-go/rest"
)

const auditPolicy = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - {level: None, users: ["system:apiserver"]}
  - {level: Metadata, verbs: [create, update, patch, delete]}
`

// An auditLog is where kube-apiserver lists the writes that it is sent. Unlike
// a resource version, it also shows those that change nothing.
type auditLog struct{ policy, path string }

func newAuditLog() (*auditLog, error) {
	dir, err := os.MkdirTemp(scratch, "audit-")
	if err != nil {
		return nil, err
	}
	a := &auditLog{policy: filepath.Join(dir, "policy.yaml"), path: filepath.Join(dir, "audit.log")}
	return a, os.WriteFile(a.policy, []byte(auditPolicy), 0o600)
}

func (a *auditLog) flags(others map[string]string) map[string]string {
	flags := map[string]string{"audit-policy-file": a.policy, "audit-log-path": a.path}
	maps.Copy(flags, others)
	return flags
}

// kubeWrites returns the providers' writes to what lies in the env's namespace
// or holds its name, each as "<verb> <URI>". It leaves out the configurations,
// whose first check may come at any time.
func (e *env) kubeWrites() (writes []string) {
	e.t.Helper()
	log, err := os.ReadFile(e.audit.path)
	must(e.t, err)
	for line := range bytes.Lines(log) {
		if !bytes.Contains(line, []byte(e.name)) || !bytes.HasSuffix(line, []byte("\n")) {
			continue
		}
		var event struct{ Verb, RequestURI, UserAgent string }
		must(e.t, json.Unmarshal(line, &event))
		if !strings.HasPrefix(event.UserAgent, rest.DefaultKubernetesUserAgent()) && !strings.Contains(event.RequestURI, "providerconfigs/") {
			writes = append(writes, event.Verb+" "+event.RequestURI)
		}
	}
	return writes
}

// noKubeWrites checks that there was none of kubeWrites but the first few.
func (e *env) noKubeWrites(but int) {
	e.t.Helper()
	if writes := e.kubeWrites()[but:]; len(writes) > 0 {
		e.t.Errorf("%d unwanted writes to Kubernetes:\n%s", len(writes), last(10, writes))
	}
}
