package graph

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"unicode"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	users   = "users"
	domains = "domains"

	// Every tenant has verified these two domains.
	defaultDomain, initialDomain = "example.com", "example.onmicrosoft.com"
)

func userRows() []*collection {
	return []*collection{{
		path: users, kind: "user", inDirectory: true, alternateKey: "userPrincipalName", created: "createdDateTime",
		required: []string{"accountEnabled", "displayName", "mailNickname", "userPrincipalName"},
		summary:  strings.Fields("businessPhones displayName givenName id jobTitle mail mobilePhone officeLocation preferredLanguage surname userPrincipalName"),
		defaults: withNulls(`{"userType": "Member", "businessPhones": [], "imAddresses": [], "otherMails": [], "proxyAddresses": []}`,
			`ageGroup city companyName consentProvidedForMinor country creationType deletedDateTime department employeeHireDate employeeId
			employeeOrgData employeeType externalUserState faxNumber givenName jobTitle mail mobilePhone officeLocation onPremisesImmutableId
			onPremisesSyncEnabled passwordPolicies passwordProfile postalCode preferredLanguage showInAddressList state streetAddress surname usageLocation`),
		links:   []link{{name: "manager", to: []string{users}, single: true}},
		prepare: prepareUser,
	}, {
		path: domains, kind: "domain", refuses: []string{"POST", "PATCH", "DELETE"},
		defaults: arm.JSON(`{"authenticationType": "Managed", "isAdminManaged": true, "isDefault": false, "isInitial": false,
			"isRoot": true, "isVerified": true, "supportedServices": ["Email", "OfficeCommunicationsOnline"]}`),
		builtIn: func() []arm.Object {
			return []arm.Object{{"id": defaultDomain, "isDefault": true}, {"id": initialDomain, "isInitial": true}}
		},
	}, {
		path: "invitations", kind: "invitation", transient: true, refuses: []string{"GET", "PATCH", "DELETE"},
		required: []string{"invitedUserEmailAddress", "inviteRedirectUrl"},
		defaults: withNulls(`{"invitedUserType": "Guest", "sendInvitationMessage": false, "status": "PendingAcceptance"}`, "invitedUserDisplayName"),
		prepare:  invite,
	}}
}

func prepareUser(w *write) *arm.Error {
	_, domain, _ := strings.Cut(w.body.Text("userPrincipalName"), "@")
	password := w.body.Text("passwordProfile.password")
	w.body["passwordProfile"] = nil
	switch {
	case w.get(domains, domain) == nil:
		return badRequest("The domain portion of the userPrincipalName property is invalid. You must use one of the verified domain names in your organization.")
	case w.duplicates("userPrincipalName"):
		return taken("userPrincipalName")
	case w.old == nil && password == "":
		return badRequest("A password must be specified to create a new user.")
	case password != "" && !strings.Contains(w.body.Text("passwordPolicies"), "DisableStrongPassword") && !isStrong(password):
		return badRequest("The specified password does not comply with password complexity requirements. Please provide a different password.")
	}
	return nil
}

// isStrong requires eight characters, of three of the four classes.
func isStrong(password string) bool {
	isSymbol := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	missing := slices.DeleteFunc([]func(rune) bool{unicode.IsLower, unicode.IsUpper, unicode.IsDigit, isSymbol}, func(class func(rune) bool) bool {
		return strings.ContainsFunc(password, class)
	})
	return len(password) >= 8 && len(missing) <= 1
}

// invite creates the guest, unless a user has that address already.
func invite(w *write) *arm.Error {
	address := w.body.Text("invitedUserEmailAddress")
	guest := w.with(users, "mail", address)
	if guest == nil {
		name, _, _ := strings.Cut(address, "@")
		nickname := strings.ReplaceAll(address, "@", "_") + "#EXT#"
		created, err := w.create(w.service.collection(users), nil, "", arm.Object{
			"accountEnabled": true, "displayName": cmp.Or(w.body.Text("invitedUserDisplayName"), name), "mail": address,
			"mailNickname": nickname, "userPrincipalName": nickname + "@" + initialDomain, "userType": w.body["invitedUserType"],
			"creationType": "Invitation", "externalUserState": "PendingAcceptance",
			"passwordProfile": arm.Object{"password": "a-" + rand.Text()},
		})
		if err != nil {
			return err
		}
		guest = created.object
	}
	w.body.Set("invitedUser.id", guest.id)
	w.body.Set("inviteRedeemUrl", "https://login.simulator.test/redeem?ticket="+w.object.id)
	return nil
}
