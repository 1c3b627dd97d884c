package arm

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/providerazure/provider-azure/internal/azure/trace"
	"github.com/providerazure/provider-azure/internal/model/failure"
)

const (
	operationPoll    = 4 * time.Second
	operationTimeout = time.Hour
	// maxServerErrors in a row from an operation's link are taken for its result.
	maxServerErrors = 3
)

// Following runs one of azurerm's deletes, and follows the long operation that it
// starts. azurerm does not: it returns at once, or waits for hours until the
// resource is gone, although Azure has said that the operation failed.
func (c *Client) Following(ctx context.Context, t *trace.Trace, remove func(context.Context) error) error {
	running, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	go func() { abort(c.awaitFailure(running, t)) }()
	err := remove(running)
	abort(nil) // From here on, one loop follows the link.
	if failed, ok := errors.AsType[*failure.Error](context.Cause(running)); ok && err != nil {
		return failed
	}
	link, unfollowed := t.Deletion()
	if err != nil || !unfollowed {
		return err
	}
	err = wait.PollUntilContextTimeout(t.Context(ctx), operationPoll, operationTimeout, true, func(ctx context.Context) (bool, error) {
		return c.succeeded(ctx, link)
	})
	if wait.Interrupted(err) {
		return failure.New(failure.AzureUnavailable, "Azure accepted the request, but has not finished it: %v", err)
	}
	return err
}

// awaitFailure returns once the latest deletion in a trace has failed, or ctx ends.
// A link that can't be read proves nothing.
func (c *Client) awaitFailure(ctx context.Context, t *trace.Trace) error {
	var done string
	var serverErrors int
	return wait.PollUntilContextCancel(ctx, operationPoll, false, func(ctx context.Context) (bool, error) {
		link, _ := t.Deletion()
		if link == done {
			return false, nil
		}
		own := &trace.Trace{Reading: true}
		succeeded, err := c.succeeded(own.Context(ctx), link)
		switch refusal := own.Trouble(); {
		case succeeded:
			done = link
		case refusal == nil:
			serverErrors = 0
		case slices.Contains([]int{http.StatusOK, http.StatusBadRequest, http.StatusConflict}, refusal.Status):
			return false, err
		case refusal.Status >= http.StatusInternalServerError:
			if serverErrors++; serverErrors == maxServerErrors {
				return false, err
			}
		}
		return false, nil
	})
}

// succeeded asks at an Azure-AsyncOperation or Location link.
func (c *Client) succeeded(ctx context.Context, link string) (bool, error) {
	status, reply, err := c.Send(ctx, http.MethodGet, link, nil)
	var operation struct{ Status string }
	_ = json.Unmarshal(reply, &operation) // A Location may answer with no body.
	return err == nil && status != http.StatusAccepted && (operation.Status == "" || strings.EqualFold(operation.Status, "Succeeded")), err
}
