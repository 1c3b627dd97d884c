package trace_test

import (
	"strings"
	"testing"

	"github.com/providerazure/provider-azure/internal/azure/trace"
)

func TestNoCallPutsBackWhatAnotherDeletes(t *testing.T) {
	// A step is a call's name, followed by its request or by "ends". A call begins with its first step.
	for steps, sent := range map[string]bool{
		"child GET /a 200; parent DELETE /A 202; child PUT /a 200":                  false,
		"child GET /a 200; parent DELETE /a 200; parent ends; child PUT /a 200":     false,
		"parent DELETE /a 202; child GET /a 200; parent ends; child PUT /a 200":     false,
		"child GET /a 200; parent DELETE /a 0; child PUT /a 200":                    false,
		"child GET /a 200; parent DELETE /a 409; child PUT /a 200":                  true,
		"child GET /a 200; parent DELETE /b 202; child PUT /a 200":                  true,
		"other GET /a 200; parent DELETE /a 202; parent ends; successor PUT /a 200": true,
		"one DELETE https://a.test/s 200; two PUT https://b.test/s 200":             true,
		"rotation DELETE /a 202; rotation PUT /a 200":                               true,
	} {
		var deletions trace.Deletions
		calls, ends, last := map[string]*trace.Trace{}, map[string]func(){}, new(stage)
		var name, request string
		for step := range strings.SplitSeq(steps, "; ") {
			if name, request, _ = strings.Cut(step, " "); calls[name] == nil {
				calls[name] = &trace.Trace{}
				ends[name] = deletions.Join(calls[name])
			}
			if last = new(stage); request == "ends" {
				ends[name]()
			} else {
				last.play(calls[name].Context(t.Context()), t, request)
			}
		}
		if trouble := calls[name].Trouble(); (last.asked == 1) != sent || (trouble == nil) != sent {
			t.Errorf("%s: Azure got %d writes, and the call's trouble is %v", steps, last.asked, trouble)
		}
	}
}
