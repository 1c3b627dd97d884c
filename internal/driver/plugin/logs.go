package plugin

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"

	"github.com/providerazure/provider-azure/internal/model/kind"
)

const (
	// maxLine is the most of a line that is kept. A longer one is a dump.
	maxLine = 16 << 10
	// logDelay is how long after a call its lines may still arrive.
	logDelay = time.Minute
	// minSecret is the shortest secret that is looked for. Shorter ones would be found in ordinary words.
	minSecret = 4
)

var (
	token = regexp.MustCompile(`eyJ[\w-]+\.[\w-]+\.[\w-]*|(?i:bearer) [\w.~+/=-]{16,}`)
	// plainLine is one that Go's standard logger has written.
	plainLine = regexp.MustCompile(`^(?:[\d/]+ [\d:.]+ )?\[(TRACE|DEBUG|INFO|WARN|ERROR)\] ?(?s:(.*))`)
	// crashLine has only what the runtime has worded, as any other panic could quote a secret.
	crashLine = regexp.MustCompile(`^(?:panic: runtime error: .*|fatal error: .*|panic: )`)
)

// logs takes a process's standard error, and passes on what is safe. Below the level info,
// plugins write whole requests and replies, so none of that is.
type logs struct {
	to logr.Logger

	mu   sync.Mutex
	line []byte
	// secrets counts the reasons to look for each.
	secrets map[string]int
	crash   string
}

func (l *logs) Write(data []byte) (int, error) {
	for part := range bytes.Lines(data) {
		if len(l.line) <= maxLine {
			l.line = append(l.line, part...)
		}
		if part[len(part)-1] == '\n' {
			if len(l.line) <= maxLine {
				l.pass(bytes.TrimSpace(l.line))
			}
			l.line = l.line[:0]
		}
	}
	return len(data), nil
}

func (l *logs) pass(line []byte) {
	var entry struct {
		Level    string `json:"@level"`
		Message  string `json:"@message"`
		Resource string `json:"tf_resource_type"`
		// Summary is that of a diagnostic in a reply, of which the message says nothing.
		Summary string `json:"diagnostic_summary"`
	}
	switch crash := crashLine.Find(line); {
	case l.lastWords() != "":
		return // The rest of a panic's text may look like anything.
	case plainLine.Match(line):
		entry.Message = string(line)
	case crash != nil:
		entry.Level, entry.Message = "error", l.redact(strings.TrimSuffix(string(crash), ": "))
		l.mu.Lock()
		l.crash = entry.Message
		l.mu.Unlock()
	case bytes.HasPrefix(line, []byte(`{"@level":"debug"`)) || json.Unmarshal(line, &entry) != nil:
		return
	case entry.Summary != "" && entry.Level == "error":
		return // It is the call's error, which may quote a secret that only the reply tells of.
	case entry.Summary != "":
		entry.Message = entry.Summary
	}
	// The SDK wraps plain lines in JSON, and gives the level info to all that start with the time.
	if plain := plainLine.FindStringSubmatch(entry.Message); plain != nil {
		entry.Level, entry.Message = strings.ToLower(plain[1]), plain[2]
	}
	verbosity, passes := map[string]int{"error": 0, "warn": 0, "info": 1}[entry.Level]
	if log := l.to.V(verbosity); passes && log.Enabled() {
		// A body may hold a secret that no call has told of yet.
		text, _, _ := strings.Cut(firstLine(l.redact(entry.Message)), "{")
		log.Info(strings.TrimSpace(text), "pluginLevel", entry.Level, "resource", entry.Resource)
	}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// lastWords returns what the process has said of its crash, or "".
func (l *logs) lastWords() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.crash
}

// conceal keeps secrets out of the logs, and of what redact returns.
func (l *logs) conceal(secrets []string) { l.count(secrets, 1) }

// concealFor is conceal for the time of a call.
func (l *logs) concealFor(secrets []string) (done func()) {
	l.count(secrets, 1)
	return func() {
		if len(secrets) > 0 {
			time.AfterFunc(logDelay, func() { l.count(secrets, -1) })
		}
	}
}

func (l *logs) count(secrets []string, by int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.secrets == nil {
		l.secrets = map[string]int{}
	}
	for _, whole := range secrets {
		// A plain line of the log ends with a secret's first.
		for _, secret := range []string{whole, firstLine(whole)} {
			if l.secrets[secret] += by; l.secrets[secret] == 0 || len(secret) < minSecret {
				delete(l.secrets, secret)
			}
		}
	}
}

func (l *logs) redact(text string) string {
	l.mu.Lock()
	secrets := slices.Collect(maps.Keys(l.secrets))
	l.mu.Unlock()
	return token.ReplaceAllString(kind.Redact(text, secrets...), "(sensitive)")
}
