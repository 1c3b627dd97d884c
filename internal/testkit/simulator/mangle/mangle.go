// Package mangle does to the replies about any type what Azure is known to do to those about some.
package mangle

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

// Reply returns the body of a reply as it is to be sent.
func Reply(_ *arm.Request, reply *arm.Reply) []byte { return reply.Body }
