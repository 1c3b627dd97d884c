package credentials

import (
	"context"
	"errors"
	"fmt"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	authenticationclient "k8s.io/client-go/kubernetes/typed/authentication/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
)

var (
	// ErrServiceAccount marks Kubernetes' refusal of a ServiceAccount's token.
	ErrServiceAccount = errors.New("no token of ServiceAccount")

	errNamespaceGoing = errors.New("its namespace is being deleted")
)

// ServiceAccounts asks a cluster for the tokens of its ServiceAccounts. Its requests store nothing there.
type ServiceAccounts struct {
	core    coreclient.CoreV1Interface
	reviews authenticationclient.SelfSubjectReviewsGetter
}

// NewServiceAccounts makes no request.
func NewServiceAccounts(config *rest.Config) (*ServiceAccounts, error) {
	core, coreErr := coreclient.NewForConfig(config)
	reviews, reviewsErr := authenticationclient.NewForConfig(config)
	if err := errors.Join(coreErr, reviewsErr); err != nil {
		return nil, fmt.Errorf("cannot build a client for ServiceAccounts: %w", err)
	}
	return &ServiceAccounts{core: core, reviews: reviews}, nil
}

// token returns one that lasts for assertionLife.
func (s *ServiceAccounts) token(ctx context.Context, account types.NamespacedName, audience string) (string, error) {
	reply, err := s.core.ServiceAccounts(account.Namespace).CreateToken(ctx, account.Name, &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{Audiences: []string{audience}, ExpirationSeconds: new(int64(assertionLife.Seconds()))},
	}, metav1.CreateOptions{})
	if err == nil {
		return reply.Status.Token, nil
	}
	if refusal := err; isRefusal(refusal) {
		// A namespace's deletion takes the grant and the account, and so looks like their withdrawal.
		var going bool
		if going, err = NamespaceIsGoing(ctx, s.core, account); err == nil {
			return "", fmt.Errorf("%w %q: %w", ErrServiceAccount, account, s.explain(ctx, account, refusal, going))
		}
	}
	return "", fmt.Errorf("cannot ask Kubernetes for a token of ServiceAccount %q: %w", account, err)
}

// isRefusal reports whether the API server has said no, by its authorizer or by an admission policy.
func isRefusal(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err)
}

// explain words a refusal with its next step.
func (s *ServiceAccounts) explain(ctx context.Context, account types.NamespacedName, refusal error, namespaceIsGoing bool) error {
	switch {
	case namespaceIsGoing:
		return fmt.Errorf("%w, and Kubernetes issues none there. Set the spec.providerConfigRef of each object that is left to a configuration that can sign in, "+
			"or annotate it with azure.upbound.io/on-delete: Keep to leave its resource in Azure", errNamespaceGoing)
	case apierrors.IsNotFound(refusal):
		return errors.New("it does not exist. Create it, or correct spec.credentials.serviceAccountRef")
	case !strings.Contains(refusal.Error(), `cannot create resource "serviceaccounts/token"`):
		return refusal
	}
	// Every user may ask who it is, unless the cluster is older than 1.28. The refusal names the user too.
	self, err := s.reviews.SelfSubjectReviews().Create(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
	if err != nil {
		return fmt.Errorf("%w. Bind that user to this Role: %s", refusal, tokenRole(account))
	}
	return errors.New(askForGrant(account, self.Status.UserInfo.Username))
}

// NamespaceIsGoing reports whether an object's namespace is being deleted. It asks by a dry run
// of the create of a Secret of that name, as a provider may not read namespaces.
func NamespaceIsGoing(ctx context.Context, core coreclient.SecretsGetter, of types.NamespacedName) (bool, error) {
	probe := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: of.Name}}
	_, err := core.Secrets(of.Namespace).Create(ctx, probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	switch {
	case apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
		return true, nil
	// A policy's refusal comes after the check of the namespace.
	case err == nil, apierrors.IsAlreadyExists(err), isRefusal(err):
		return false, nil
	}
	return false, fmt.Errorf("cannot tell whether the namespace %q is being deleted: %w", of.Namespace, err)
}
