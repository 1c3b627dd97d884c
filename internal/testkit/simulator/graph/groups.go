package graph

import (
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const groups = "groups"

// mailboxSettings belong to a group's mailbox, so a create can't have them and a read must select them.
var mailboxSettings = []string{"allowExternalSenders", "autoSubscribeNewMembers", "hideFromAddressLists", "hideFromOutlookClients"}

func groupRows() []*collection {
	const units = "directory/administrativeUnits"
	groupOwners := ownersLink()
	groupOwners.guard = keepLastOwner
	return []*collection{{
		path: groups, kind: "group", inDirectory: true, created: "createdDateTime",
		required: []string{"displayName", "mailEnabled", "mailNickname", "securityEnabled"},
		readOnly: []string{"mail", "proxyAddresses"}, immutable: []string{"isAssignableToRole"},
		selectOnly: mailboxSettings, betaOnly: []string{"writebackConfiguration"},
		defaults: withNulls(`{
			"groupTypes": [], "proxyAddresses": [], "resourceBehaviorOptions": [], "resourceProvisioningOptions": [],
			"allowExternalSenders": false, "autoSubscribeNewMembers": false, "hideFromAddressLists": false, "hideFromOutlookClients": false
		}`, `classification deletedDateTime description expirationDateTime isAssignableToRole mail membershipRule membershipRuleProcessingState
			onPremisesSyncEnabled preferredLanguage theme visibility writebackConfiguration.isEnabled writebackConfiguration.onPremisesGroupType`),
		links:   []link{groupOwners, membersLink()},
		prepare: prepareGroup,
	}, {
		path: units, betaPath: "administrativeUnits", kind: "administrativeUnit", inDirectory: true,
		required: []string{"displayName"},
		defaults: withNulls(`{}`, "deletedDateTime description membershipRule membershipType visibility"),
		links:    []link{{name: members, to: []string{users, groups}}},
		actions:  map[string]action{"POST members": createGroupInUnit},
	}, {
		path: units + "/*/scopedRoleMembers", kind: "scopedRoleMembership", newID: opaqueID, refuses: []string{"PATCH"},
		required: []string{"roleId", "roleMemberInfo.id"}, references: []string{"roleId", "roleMemberInfo.id"},
		prepare: func(w *write) *arm.Error {
			if w.duplicates("roleId", "roleMemberInfo.id") {
				return conflictingObject()
			}
			w.body.Set("administrativeUnitId", w.object.parent.id)
			return nil
		},
	}}
}

func isUnified(group arm.Object) bool { return containsFold(group.Texts("groupTypes"), "Unified") }

func prepareGroup(w *write) *arm.Error {
	nickname, unified := w.body.Text("mailNickname"), isUnified(w.body)
	switch {
	case w.old == nil && slices.ContainsFunc(mailboxSettings, func(name string) bool { return w.sent[name] != nil }):
		return badRequest("These properties cannot be set in the initial POST request: %s.", strings.Join(mailboxSettings, ", "))
	case strings.ContainsAny(nickname, `@()\[]";:<>, `):
		return badRequest("Invalid value specified for property 'mailNickname' of resource 'Group'.")
	case !unified && (w.body.Bool("mailEnabled") || !w.body.Bool("securityEnabled")):
		return badRequest("Cannot Create a mail-enabled security groups and or distribution list.")
	case unified && slices.ContainsFunc(w.siblings(), func(o *object) bool { return isUnified(o.body) && o.has("mailNickname", nickname) }):
		return taken("mailNickname")
	}
	if w.body.Bool("isAssignableToRole") {
		w.body.Default("visibility", "Private")
	}
	if unified {
		w.body.Default("visibility", "Public")
		w.body.Default("mail", nickname+"@"+defaultDomain)
		w.body.Set("proxyAddresses", []string{"SMTP:" + w.body.Text("mail")})
	}
	return nil
}

// keepLastOwner refuses to take away a group's only owner, if that is a user.
func keepLastOwner(group, owner *object) *arm.Error {
	if len(group.links[owners]) == 1 && owner.row.path == users {
		return badRequest("The group must have at least one owner, hence this owner cannot be removed.")
	}
	return nil
}

func createGroupInUnit(c *call, unit *object) (*arm.Reply, *arm.Error) {
	input, err := c.input()
	if err != nil {
		return nil, err
	}
	if !strings.EqualFold(typeOf(input), typePrefix+"group") {
		return nil, badRequest("Only a group can be created in an administrative unit.")
	}
	w, err := c.create(c.service.collection(groups), nil, "", input)
	if err != nil {
		return nil, err
	}
	unit.link(unit.row.link(members), w.object)
	return w.reply(typed), nil
}
