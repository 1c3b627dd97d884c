package budget

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// maxLabelValues bounds the labels whose values come from a URL.
const maxLabelValues = 100

type metrics struct {
	requests  *prometheus.CounterVec
	calls     *prometheus.CounterVec
	duration  *prometheus.HistogramVec
	throttles *prometheus.CounterVec
	remaining *prometheus.GaugeVec
	wait      [priorities]prometheus.Observer
	queued    [priorities]prometheus.Gauge

	providers, subscriptions boundedLabel
}

func newMetrics(reg prometheus.Registerer) *metrics {
	factory := promauto.With(reg)
	m := &metrics{
		requests: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "provider_azure_arm_requests_total",
			Help: "Requests sent to Azure, by resource provider, class and status code.",
		}, []string{"provider", "class", "code"}),
		calls: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "upjet_resource_external_api_calls_total",
			Help: "Requests sent to Azure, by resource provider and HTTP method.",
		}, []string{"service", "operation"}),
		duration: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "provider_azure_arm_request_duration_seconds",
			Help:    "Time that Azure took to answer a request.",
			Buckets: []float64{0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30},
		}, []string{"provider", "class"}),
		throttles: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "provider_azure_arm_throttled_total",
			Help: "Replies with status 429, by the limit that caused them.",
		}, []string{"provider", "class", "cause"}),
		remaining: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "provider_azure_arm_remaining_requests",
			Help: "Requests that remain of a limit, as Azure last reported.",
		}, []string{"subscription", "class", "limit"}),
	}
	wait := factory.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "provider_azure_arm_wait_seconds",
		Help:    "Time that a request waited for the request budget.",
		Buckets: []float64{0.001, 0.01, 0.1, 1, 5, 15, 60, 300},
	}, []string{"priority"})
	queued := factory.NewGaugeVec(prometheus.GaugeOpts{
		Name: "provider_azure_arm_waiting_requests",
		Help: "Requests that are waiting for the request budget.",
	}, []string{"priority"})
	for p := range Priority(priorities) {
		m.wait[p], m.queued[p] = wait.WithLabelValues(p.String()), queued.WithLabelValues(p.String())
	}
	return m
}

// waiting counts a request as waiting until done is called.
func (m *metrics) waiting(p Priority) (done func()) {
	began := time.Now()
	m.queued[p].Inc()
	return func() {
		m.queued[p].Dec()
		m.wait[p].Observe(time.Since(began).Seconds())
	}
}

// observe counts a request. Its response is nil if none came.
func (m *metrics) observe(t target, resp *http.Response, took time.Duration) {
	provider, code := m.provider(t), "error"
	if resp != nil {
		code = strconv.Itoa(resp.StatusCode)
		for c := range class(classes) {
			if n, ok := remainingIn(resp.Header, principalHeaders[c]); ok {
				m.remaining.WithLabelValues(m.subscriptions.value(t.subscription), c.String(), string(causePrincipal)).Set(n)
			}
			if n, ok := remainingIn(resp.Header, subscriptionHeaders[c]); ok {
				m.remaining.WithLabelValues(m.subscriptions.value(t.subscription), c.String(), string(causeSubscription)).Set(n)
			}
		}
	}
	m.requests.WithLabelValues(provider, t.class.String(), code).Inc()
	m.calls.WithLabelValues(provider, t.method).Inc()
	m.duration.WithLabelValues(provider, t.class.String()).Observe(took.Seconds())
}

func (m *metrics) throttled(t target, c cause) {
	m.throttles.WithLabelValues(m.provider(t), t.class.String(), string(c)).Inc()
}

func (m *metrics) provider(t target) string {
	return m.providers.value(cmp.Or(t.provider, "none"))
}

// A boundedLabel admits the first values that it meets, and calls the rest
// "other". The zero value is ready.
type boundedLabel struct {
	mu     sync.Mutex
	values map[string]string
}

func (l *boundedLabel) value(v string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.values == nil {
		l.values = map[string]string{}
	}
	if _, known := l.values[v]; !known && len(l.values) < maxLabelValues {
		l.values[v] = strings.ToValidUTF8(v, "?")
	}
	return cmp.Or(l.values[v], "other")
}
