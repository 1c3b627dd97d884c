package importer

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/providerazure/provider-azure/internal/azure/arm"
	"github.com/providerazure/provider-azure/internal/model/kind"
	"github.com/providerazure/provider-azure/internal/model/values"
	"github.com/providerazure/provider-azure/internal/xpazure/azure"
)

// diskType has in managedBy the machine that a disk is attached to, whoever made the disk.
const diskType = "microsoft.compute/disks"

// managers knows which groups and resources have a managedBy. It is safe for concurrent use.
type managers struct {
	of sync.Map // lower-case ID to its managedBy
}

// noteListed passes over disks, as a listing doesn't tell whose they are.
func (m *managers) noteListed(items ...item) {
	for _, i := range items {
		if manager, _ := i.ManagedBy.(string); manager != "" && typeOf(i.ID) != diskType {
			m.of.Store(strings.ToLower(i.ID), manager)
		}
	}
}

// noteRead takes a disk for its machine's if it has the system, or came with the machine's image.
func (m *managers) noteRead(id string, r *resource) {
	isDataDisk := typeOf(id) == diskType && values.String(r.observed, "os_type") == "" && values.String(r.observed, "create_option") != "FromImage"
	if r.managedBy != "" && !isDataDisk {
		m.of.Store(strings.ToLower(id), r.managedBy)
	}
}

// find says who manages a resource, or the nearest one that it lies in, and which one that is. Both are empty if nobody does.
func (m *managers) find(id string) (reason, managed string) {
	segments := strings.Split(id, "/")
	for end := len(segments); end > 1; end -= 2 {
		at := strings.Join(segments[:end], "/")
		switch manager, found := m.of.Load(strings.ToLower(at)); {
		case !found:
		case at == id:
			return fmt.Sprintf("it is managed by %s (managedBy)", manager), at
		default:
			return fmt.Sprintf("it lies in %s, which is managed by %s (managedBy)", segments[end-1], manager), at
		}
	}
	return "", ""
}

// leftToManager says why a resource is skipped as somebody else's, or returns "". The user overrules
// that by naming the resource, or one that it lies in. To name a group is not to name its contents.
func (s *search) leftToManager(id string) string {
	reason, managed := s.managers.find(id)
	if reason == "" || s.IncludeManaged {
		return ""
	}
	lower := strings.ToLower(id)
	for named := range s.named {
		if lower == named || (strings.HasPrefix(lower, named+"/") && len(named) >= len(managed) && !isScope(named)) {
			return ""
		}
	}
	return reason
}

// readGroup reads the group that an ID names or lies in, once, and notes its manager.
func (s *search) readGroup(ctx context.Context, id string) (item, error) {
	id = kind.Through(id, "resourceGroups")
	read, _ := s.groups.LoadOrStore(strings.ToLower(id), sync.OnceValues(func() (item, error) {
		return azure.Persist(ctx, func() (group item, err error) {
			err = s.connection.ARM.Get(ctx, s.connection.ARM.URL(id, arm.ResourcesAPI), &group)
			group.ID = id
			s.managers.noteListed(group)
			return group, err
		})
	}))
	return read.(func() (item, error))()
}

// warnOfManager is for a resource that is imported, whoever manages it.
func (s *search) warnOfManager(ctx context.Context, l lead) {
	if l.parent == nil && !isGroup(l.id) && kind.Segment(l.id, "resourceGroups") != "" {
		if _, err := s.readGroup(ctx, l.id); err != nil {
			record(s, &s.warnings, Leftover{l.id, "cannot tell whether Azure manages its group: " + err.Error()})
		}
	}
	if reason, _ := s.managers.find(l.id); reason != "" {
		record(s, &s.warnings, Leftover{l.id, reason + ", and an object that writes to it would fight its manager"})
	}
}
