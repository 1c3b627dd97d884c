package credentials

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// revisionName matches the name that Crossplane gives a package's revision, and by default its ServiceAccount.
var revisionName = regexp.MustCompile(`-[0-9a-f]{12}$`)

// askForGrant says how to let a user request an account's tokens. The manifest is JSON, as a condition's message is one line.
func askForGrant(account types.NamespacedName, user string) string {
	subject := rbacv1.Subject{Kind: rbacv1.UserKind, APIGroup: rbacv1.GroupName, Name: user}
	var advice string
	if rest, ok := strings.CutPrefix(user, "system:serviceaccount:"); ok {
		subject = rbacv1.Subject{Kind: rbacv1.ServiceAccountKind}
		if subject.Namespace, subject.Name, _ = strings.Cut(rest, ":"); revisionName.MatchString(subject.Name) {
			advice = " Each package and each upgrade has another such account, until the pods name one of yours: see docs/tenants.md."
		}
	}
	// Each subject has a binding of its own, so that one package's grant does not replace another's.
	binding := manifest(rbacv1.RoleBinding{
		TypeMeta:   metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "RoleBinding"},
		ObjectMeta: metav1.ObjectMeta{Namespace: account.Namespace, Name: roleName(account) + ":" + strings.ReplaceAll(url.PathEscape(subject.Name), "%", "-")},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: roleName(account)},
		Subjects:   []rbacv1.Subject{subject},
	})
	return fmt.Sprintf(`the provider, which runs as %s, may not request one.%s To allow it, apply {"apiVersion":"v1","kind":"List","items":[%s,%s]}`,
		user, advice, tokenRole(account), binding)
}

func roleName(account types.NamespacedName) string { return "azure-sign-in:" + account.Name }

// tokenRole returns the manifest of the Role that allows the tokens of one account, and nothing else.
func tokenRole(account types.NamespacedName) string {
	return manifest(rbacv1.Role{
		TypeMeta:   metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "Role"},
		ObjectMeta: metav1.ObjectMeta{Namespace: account.Namespace, Name: roleName(account)},
		Rules: []rbacv1.PolicyRule{{
			APIGroups: []string{""}, Resources: []string{"serviceaccounts/token"}, ResourceNames: []string{account.Name}, Verbs: []string{"create"},
		}},
	})
}

func manifest[T rbacv1.Role | rbacv1.RoleBinding](object T) string {
	text, _ := json.Marshal(object) // These types always encode.
	return string(text)
}
