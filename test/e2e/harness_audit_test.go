package e2e

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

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

// An auditEntry is one write.
type auditEntry struct {
	Verb, RequestURI, UserAgent string
	RequestReceivedTimestamp    time.Time
	ObjectRef                   struct{ Resource, Name string }
}

// caused returns when a provider decided on the write. Events are sent from a
// queue, and a new one's name ends in the time at which it was recorded.
func (a auditEntry) caused() time.Time {
	nanoseconds, err := strconv.ParseInt(strings.TrimPrefix(filepath.Ext(a.ObjectRef.Name), "."), 16, 64)
	if err == nil && a.ObjectRef.Resource == "events" && a.Verb == "create" {
		return time.Unix(0, nanoseconds)
	}
	return a.RequestReceivedTimestamp
}

// noKubeWrites checks that the providers have since written to nothing that lies
// in the env's namespace or holds its name. It leaves out the configurations,
// whose first check may come at any time.
func (e *env) noKubeWrites(since time.Time) {
	e.t.Helper()
	log, err := os.ReadFile(e.audit.path)
	must(e.t, err)
	var writes []string
	for line := range bytes.Lines(log) {
		if !bytes.Contains(line, []byte(e.name)) || !bytes.HasSuffix(line, []byte("\n")) {
			continue
		}
		var write auditEntry
		must(e.t, json.Unmarshal(line, &write))
		if write.caused().After(since) && !strings.HasPrefix(write.UserAgent, rest.DefaultKubernetesUserAgent()) && !strings.Contains(write.RequestURI, "providerconfigs/") {
			writes = append(writes, write.Verb+" "+write.RequestURI+" "+write.ObjectRef.Name)
		}
	}
	if len(writes) > 0 {
		e.t.Errorf("%d unwanted writes to Kubernetes:\n%s", len(writes), last(10, writes))
	}
}
