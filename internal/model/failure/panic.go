package failure

import (
	"context"
	"runtime/debug"

	"github.com/go-logr/logr"
)

// Recover turns a panic into a failure of the one object that met it. Defer it.
func Recover(ctx context.Context, err *error) {
	if cause := recover(); cause != nil {
		logr.FromContextOrDiscard(ctx).Info("Recovered from a panic", "stack", string(debug.Stack()))
		*err = New(Panicked, "the code for this kind panicked: %v. The provider's log has the stack", cause)
	}
}
