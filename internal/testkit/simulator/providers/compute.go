package providers

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	machineType = "Microsoft.Compute/virtualMachines"
	diskType    = "Microsoft.Compute/disks"

	osDiskPath    = "properties.storageProfile.osDisk"
	dataDisksPath = "properties.storageProfile.dataDisks"
	sizePath      = "properties.hardwareProfile.vmSize"
)

// hostSizes are those that a machine can take without moving to another host.
var hostSizes = strings.Fields(`Standard_B1s Standard_B2s Standard_D2s_v3 Standard_D2s_v5 Standard_D4s_v3 Standard_D4s_v5 Standard_F2`)

func compute() arm.Provider {
	return arm.Provider{Types: []arm.Type{
		virtualMachine(), disk(), scaleSet(),
		{Name: machineType + "/extensions", Create: async, Update: async, Delete: asyncDelete, Secret: []string{"properties.protectedSettings"}},
		{Name: "Microsoft.Compute/diskEncryptionSets", Create: accepted, Update: accepted, Delete: asyncDelete},
		{Name: "Microsoft.Compute/restorePointCollections", Delete: asyncDelete, Prepare: func(w *arm.Write) *arm.Error {
			w.Body.Set("properties.source.location", w.Body["location"])
			return nil
		}},
		{Name: "Microsoft.Compute/restorePointCollections/restorePoints", Create: async, Delete: asyncDelete},
	}}
}

func virtualMachine() arm.Type {
	power := func(state string) arm.Action {
		return func(q *arm.Request, r *arm.Resource) *arm.Reply {
			if q.Effects.Fail == nil {
				r.Hidden["power"] = state
			}
			return q.Accepted(accepted.Poll, nil)
		}
	}
	return arm.Type{
		Name: machineType, Create: async, Update: async, Delete: asyncDelete, Merge: true,
		Secret:   []string{"properties.osProfile.adminPassword", "properties.osProfile.customData"},
		Defaults: arm.JSON(`{"properties": {"storageProfile": {"dataDisks": [], "osDisk": {"caching": "ReadWrite", "deleteOption": "Detach"}}}}`),
		Prepare:  prepareMachine,
		Stored:   makeOSDisk,
		Render: func(s *arm.Store, r *arm.Resource, body arm.Object) {
			// A deallocated machine doesn't tell what only its disks know.
			if powerOf(r) == "deallocated" {
				body.Delete(osDiskPath+".diskSizeGB", osDiskPath+".managedDisk.storageAccountType")
			} else if disk := s.Get(diskIn(body.Object(osDiskPath))); disk != nil {
				body.Set(osDiskPath+".diskSizeGB", disk.Body.Get("properties.diskSizeGB"))
				body.Set(osDiskPath+".managedDisk.storageAccountType", disk.Body.Get("sku.name"))
			}
		},
		Deleted: func(s *arm.Store, r *arm.Resource) {
			for _, attached := range disksOf(r.Body) {
				if attached.Text("deleteOption") == "Delete" {
					s.Remove(diskIn(attached))
				}
			}
		},
		Actions: map[string]arm.Action{
			"POST start": power("running"), "POST restart": power("running"), "POST powerOff": power("stopped"), "POST deallocate": power("deallocated"),
			"GET instanceView": func(_ *arm.Request, r *arm.Resource) *arm.Reply {
				return arm.OK(arm.Object{"statuses": []arm.Object{
					{"code": "ProvisioningState/" + strings.ToLower(r.Body.Text("properties.provisioningState")), "level": "Info"},
					{"code": "PowerState/" + powerOf(r), "level": "Info", "displayStatus": "VM " + powerOf(r)},
				}})
			},
			"GET vmSizes": func(*arm.Request, *arm.Resource) *arm.Reply {
				var sizes []arm.Object
				for _, name := range hostSizes {
					sizes = append(sizes, arm.Object{"name": name})
				}
				return arm.OK(arm.Object{"value": sizes})
			},
		},
	}
}

func powerOf(machine *arm.Resource) string { return cmp.Or(machine.Hidden.Text("power"), "running") }

func disksOf(machine arm.Object) []arm.Object {
	return append(machine.Objects(dataDisksPath), machine.Object(osDiskPath))
}

func diskIn(attached arm.Object) arm.ID { return arm.ParseID(attached.Text("managedDisk.id")) }

// machineWith returns the machine that has a disk, or nil.
func machineWith(s *arm.Store, disk arm.ID) *arm.Resource {
	for _, machine := range s.OfType(machineType) {
		if slices.ContainsFunc(disksOf(machine.Body), func(attached arm.Object) bool { return diskIn(attached).Key() == disk.Key() }) {
			return machine
		}
	}
	return nil
}

func prepareMachine(w *arm.Write) *arm.Error {
	for _, nic := range w.Body.Objects(machineNICsPath) {
		if w.Store.Get(arm.ParseID(nic.Text("id"))) == nil {
			return arm.Errorf(http.StatusNotFound, "NotFound", "Resource %s not found.", nic.Text("id"))
		}
	}
	if size := w.Body.Text(sizePath); w.Changes(sizePath) && powerOf(w.Store.Get(w.ID)) != "deallocated" && !slices.Contains(hostSizes, size) {
		return conflict("OperationNotAllowed", "Unable to resize the VM '%s' because the requested size %s is not available in the current hardware cluster.", w.ID.Name, size)
	}
	for _, attached := range disksOf(w.Body) {
		id := diskIn(attached)
		switch disk, other := w.Store.Get(id), machineWith(w.Store, id); {
		case id.Name == "":
		case disk == nil:
			return arm.Errorf(http.StatusNotFound, "NotFound", "Disk %s is not found.", id)
		case other != nil && other.ID != w.ID && disk.Body.Number("properties.maxShares") < 2:
			return conflict("OperationNotAllowed", "Disk %s is already attached to VM %s.", id.Name, other.ID)
		}
	}
	w.Keep("properties.vmId", uuid.NewString())
	w.Body.Default(osDiskPath+".osType", settleOSProfile(w.Body.Object("properties.osProfile")))
	w.Body.Default(osDiskPath+".name", cmp.Or(diskIn(w.Body.Object(osDiskPath)).Name, w.ID.Name+"_disk1_"+randomLabel(26)))
	id := w.ID.GroupID().Child("providers/" + diskType + "/" + w.Body.Text(osDiskPath+".name"))
	if w.Body.Text(osDiskPath+".managedDisk.id") == "" && w.Store.Get(id) != nil {
		return conflict("ConflictingUserInput", "Disk %s already exists in resource group %s. Only CreateOption.Attach is supported.", id.Name, id.Group)
	}
	w.Body.Default(osDiskPath+".managedDisk.id", id.String())
	return nil
}

// settleOSProfile completes the profile of a machine or scale set, which may be nil, and returns its system.
func settleOSProfile(profile arm.Object) string {
	system, configuration := "Linux", `"linuxConfiguration": {"disablePasswordAuthentication": false, "provisionVMAgent": true}`
	if profile.Object("windowsConfiguration") != nil {
		system, configuration = "Windows", `"windowsConfiguration": {"enableAutomaticUpdates": true, "provisionVMAgent": true}`
	}
	if profile != nil {
		profile.Fill(arm.JSON(`{"secrets": [], "allowExtensionOperations": true, "requireGuestProvisionSignal": true, ` + configuration + `}`))
	}
	return system
}

// makeOSDisk puts the disk that a new machine gets from its image in the machine's group.
func makeOSDisk(w *arm.Write) {
	os := w.Body.Object(osDiskPath)
	if w.Old != nil || w.Store.Get(diskIn(os)) != nil {
		return
	}
	w.Put(diskIn(os), arm.Object{
		"location": w.Body["location"], "zones": w.Body["zones"], "tags": w.Body["tags"],
		"sku":        arm.Object{"name": cmp.Or(os.Text("managedDisk.storageAccountType"), "Standard_LRS")},
		"properties": arm.Object{"osType": os["osType"], "diskSizeGB": cmp.Or(os.Number("diskSizeGB"), 30), "creationData": arm.Object{"createOption": "FromImage"}},
	})
}

func disk() arm.Type {
	return arm.Type{
		Name: diskType, Create: arm.Answer{Status: accepted.Status, Poll: accepted.Poll, State: "Updating", Body: true}, Update: accepted, Delete: asyncDelete,
		Defaults: arm.JSON(`{"sku": {"name": "Standard_LRS"}, "properties": {"diskIOPSReadWrite": 500, "diskMBpsReadWrite": 60,
			"encryption": {"type": "EncryptionAtRestWithPlatformKey"}, "networkAccessPolicy": "AllowAll", "publicNetworkAccess": "Enabled"}}`),
		Prepare: prepareDisk,
		Render: func(s *arm.Store, r *arm.Resource, body arm.Object) {
			state := "Unattached"
			if machine := machineWith(s, r.ID); machine != nil {
				if state, body["managedBy"] = "Attached", machine.ID.String(); powerOf(machine) == "deallocated" {
					state = "Reserved"
				}
			}
			body.Set("properties.diskState", state)
		},
		Guard: func(q *arm.Request, r *arm.Resource) *arm.Error {
			if machine := machineWith(q.Store, r.ID); machine != nil {
				return conflict("OperationNotAllowed", "Disk %s is attached to VM %s.", r.ID.Name, machine.ID)
			}
			return nil
		},
	}
}

func prepareDisk(w *arm.Write) *arm.Error {
	const size = "properties.diskSizeGB"
	grown, inUse := w.Body.Number(size)-w.Old.Number(size), w.Old.Text("properties.diskState") == "Attached"
	switch {
	case grown < 0:
		return badRequest("BadRequest", "Reducing disk/snapshot size is not supported in Azure to prevent data loss.")
	case inUse && (w.Changes("sku.name") || (grown > 0 && w.Old.Text("properties.osType") != "")):
		return conflict("OperationNotAllowed", "Cannot change disk %s while it is attached to running VM %s. Deallocate the VM first.", w.ID.Name, w.Old.Text("managedBy"))
	}
	w.Body.Delete("managedBy")
	w.Body.Set("properties.diskSizeBytes", w.Body.Number(size)*(1<<30))
	w.Keep("properties.uniqueId", uuid.NewString())
	return nil
}

// scaleSet has a model and a capacity, but no instances.
func scaleSet() arm.Type {
	const profile = "properties.virtualMachineProfile"
	return arm.Type{
		Name: "Microsoft.Compute/virtualMachineScaleSets", Create: async, Update: async, Delete: asyncDelete,
		Secret:   []string{profile + ".osProfile.adminPassword", profile + ".osProfile.customData"},
		Defaults: arm.JSON(`{"properties": {"orchestrationMode": "Uniform"}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			if os := w.Body.Object(profile + ".osProfile"); os != nil {
				w.Body.Default(profile+".storageProfile.osDisk.osType", settleOSProfile(os))
				w.Body.Default(profile+".storageProfile.osDisk.diskSizeGB", 30)
			}
			if extensions := w.Body.Object(profile + ".extensionProfile"); extensions != nil {
				extensions.Default("extensions", []any{})
			}
			if sku := w.Body.Object("sku"); sku != nil && sku.Text("tier") == "" {
				sku["tier"] = "Standard"
			}
			w.Keep("properties.uniqueId", uuid.NewString())
			return nil
		},
	}
}
