package providers

import "github.com/providerazure/provider-azure/internal/testkit/simulator/arm"

const groupedVolumes = "properties.volumes"

// netApp knows that a volume group makes its volumes in their pools, and can't be deleted before them.
func netApp() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: "Microsoft.NetApp/netAppAccounts/volumeGroups", Create: async, Update: created, Delete: asyncDelete,
		Prepare: placeVolumes,
		Stored: func(w *arm.Write) {
			for _, volume := range w.Body.Objects(groupedVolumes) {
				body := pick(volume, "properties", "tags", "zones")
				body["location"] = w.Body["location"]
				body.Set("properties.volumeGroupName", w.ID.Name)
				w.Put(arm.ParseID(volume.Text("id")), body)
			}
		},
		Render: func(s *arm.Store, group *arm.Resource, body arm.Object) {
			volumes := volumesOf(s, group)
			body.Set(groupedVolumes, volumes)
			body.Set("properties.groupMetaData.volumesCount", len(volumes))
		},
		Guard: func(q *arm.Request, group *arm.Resource) *arm.Error {
			if len(volumesOf(q.Store, group)) > 0 {
				return conflict("CannotDeleteVolumeGroup", "The volume group '%s' cannot be deleted while it has volumes.", group.ID.Name)
			}
			return nil
		},
	}}}
}

func placeVolumes(w *arm.Write) *arm.Error {
	for _, volume := range w.Body.Objects(groupedVolumes) {
		pool := arm.ParseID(volume.Text("properties.capacityPoolResourceId"))
		if w.Store.Get(pool) == nil {
			return w.Store.Missing(pool)
		}
		volume["id"] = pool.Child("volumes/" + volume.Text("name")).String()
	}
	return nil
}

// volumesOf returns those of a group's volumes that still exist, as they are now.
func volumesOf(s *arm.Store, group *arm.Resource) []arm.Object {
	volumes := []arm.Object{}
	for _, listed := range group.Body.Objects(groupedVolumes) {
		if r := s.Get(arm.ParseID(listed.Text("id"))); r != nil {
			volume := s.Read(r).Clone()
			volume["name"] = r.ID.Top().Name + "/" + r.ID.Parent().Name + "/" + r.ID.Name
			volumes = append(volumes, volume)
		}
	}
	return volumes
}
