package storage

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/providerazure/provider-azure/config/conventions"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"

	. "github.com/providerazure/provider-azure/internal/model/declare"
)

// Before azurerm 5, what lies inside a storage account named it by
// storage_account_name, and had its data-plane URL as its ID.
const (
	dataPlaneURL = `^https://(?P<storage_account_name>[^./]+)\.[^/]+/`
	tableURL     = dataPlaneURL + `Tables\('(?P<name>[^']+)'\)$`
)

var (
	accountNameRef = Ref("storage_account_name", "azurerm_storage_account", Reads(ReadName))
	armID          = Reported("resource_manager_id", Text(), func(b values.Block, _ Setting) any { return b["id"] })
	tablePattern   = regexp.MustCompile(tableURL)
)

// byAccountName accepts storage_account_name. As before, an object that uses it
// shows the data-plane URL as its ID.
func byAccountName() Option {
	return All(
		Was(Former{
			Path: "storage_account_name", Schema: Text(), Successor: "storage_account_id",
			Upgrade: func(b values.Block, cloud Cloud) (any, error) {
				return inAccount(cloud, b, "storage_account_id", "")
			},
			Status: conventions.SegmentOf("storage_account_id", "storageAccounts"),
		}),
		Was(Former{Path: "id", Successor: "id", Note: "Stays the data-plane URL while the spec has storageAccountName and no storageAccountId.", Status: func(b values.Block, in Setting) any {
			if values.String(in.Spec, "storage_account_name") == "" || values.String(in.Spec, "storage_account_id") != "" {
				return nil
			}
			if table := kind.Segment(values.String(b, "id"), "tables"); table != "" {
				account := kind.Segment(values.String(b, "id"), "storageAccounts")
				return fmt.Sprintf("https://%s.table.%s/Tables('%s')", account, in.Suffixes[conventions.StorageAccount.Suffix], table)
			}
			return b["url"]
		}}),
	)
}

func byContainerName() Option {
	return All(
		Was(Former{
			Path: "storage_account_name", Schema: Text(), Successor: "storage_container_id",
			Upgrade: childOfAccount("storage_container_id", "storage_container_name", "/blobServices/default/containers/"),
			Status:  conventions.SegmentOf("storage_container_id", "storageAccounts"),
		}),
		readWithAccountName("storage_container_name", "storage_container_id", conventions.SegmentOf("storage_container_id", "containers")),
	)
}

func formerTableEntity() Option {
	const tables = "/tableServices/default/tables/"
	return All(
		Was(Former{
			Path: "storage_table_id", Successor: "storage_table_id", Note: "Still takes the table's data-plane URL.",
			Upgrade: func(b values.Block, cloud Cloud) (any, error) {
				url := tablePattern.FindStringSubmatch(values.String(b, "storage_table_id"))
				if url == nil {
					return nil, nil
				}
				account, err := cloud.Find(conventions.StorageAccount, url[1])
				return account + tables + url[2], err
			},
		}),
		Was(Former{
			Path: "storage_account_name", Schema: Text(), Successor: "storage_table_id",
			Upgrade: childOfAccount("storage_table_id", "table_name", tables),
		}),
		readWithAccountName("table_name", "storage_table_id", nil),
	)
}

func shareURL(cloud Cloud, account, share string) string {
	return fmt.Sprintf("https://%s.file.%s/%s", account, cloud.Suffixes[conventions.StorageAccount.Suffix], share)
}

// formerShareID accepts a share's ID, in either form, where azurerm now wants its URL.
func formerShareID() Option {
	return All(
		Was(Former{
			Path: "storage_share_id", Successor: "storage_share_url",
			Upgrade: func(b values.Block, cloud Cloud) (any, error) {
				id := values.String(b, "storage_share_id")
				if strings.HasPrefix(id, "https://") {
					return id, nil
				}
				return shareURL(cloud, kind.Segment(id, "storageAccounts"), kind.Segment(id, "shares")), nil
			},
			Status: func(b values.Block, _ Setting) any { return b["storage_share_url"] },
		}),
		Ref("storage_share_id", "azurerm_storage_share"),
	)
}

func formerShareNames() Option {
	return All(
		Was(Former{
			Path: "storage_account_name", Schema: Text(), Successor: "storage_share_url",
			Upgrade: func(b values.Block, cloud Cloud) (any, error) {
				return shareURL(cloud, values.String(b, "storage_account_name"), values.String(b, "share_name")), nil
			},
		}),
		readWithAccountName("share_name", "storage_share_url", nil),
	)
}

// formerMetricsSwitch accepts "enabled" in a block whose presence now says the
// same. As before, a block without it is off: late initialisation left out false.
func formerMetricsSwitch(block string) Option {
	_, name := values.Split(block)
	return All(
		Was(Former{
			Path: block, Successor: block, Note: "Its other members count only while enabled is true.",
			Upgrade: func(b values.Block, _ Cloud) (any, error) {
				if values.Get(b, name+".enabled") != true {
					return values.NoBlock(), nil
				}
				return nil, nil
			},
		}),
		Was(Former{
			Path: block + ".enabled", Schema: Flag(), Note: "Turns the metrics on. The status shows the block only while they are.",
			Status: func(values.Block, Setting) any { return true },
		}),
	)
}

// inAccount returns the ID of b's storage_account_name, followed by tail. It
// takes the account from the successor if that names the same one.
func inAccount(cloud Cloud, b values.Block, successor, tail string) (any, error) {
	name := values.String(b, "storage_account_name")
	if name == "" {
		return nil, nil
	}
	if id := kind.Through(values.String(b, successor), "storageAccounts"); id != "" {
		return id[:strings.LastIndexByte(id, '/')+1] + name + tail, nil
	}
	id, err := cloud.Find(conventions.StorageAccount, name)
	return id + tail, err
}

func childOfAccount(successor, child, collection string) func(values.Block, Cloud) (any, error) {
	return func(b values.Block, cloud Cloud) (any, error) {
		name := values.String(b, child)
		if name == "" {
			return nil, errors.New("the name of the container or table must be set with it")
		}
		return inAccount(cloud, b, successor, collection+name)
	}
}

// readWithAccountName accepts a field that storage_account_name's upgrade reads.
func readWithAccountName(path, successor string, status Status) Option {
	return Was(Former{
		Path: path, Schema: Text(), Successor: successor, Status: status,
		Upgrade: func(b values.Block, _ Cloud) (any, error) {
			if values.String(b, path) != "" && values.String(b, "storage_account_name") == "" {
				return nil, errors.New("storageAccountName must be set with it")
			}
			return nil, nil
		},
	})
}
