package providers

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	planType = "Microsoft.Web/serverfarms"
	siteType = "Microsoft.Web/sites"
	slotType = siteType + "/slots"
)

func web() arm.Provider {
	p := arm.Provider{Types: []arm.Type{servicePlan(), site(siteType), site(slotType)}, Routes: map[string]arm.Handler{
		"POST Microsoft.Web/checknameavailability": func(q *arm.Request) *arm.Reply {
			if name := q.Input.Text("name"); len(q.Store.Named(siteType, name)) > 0 {
				return arm.OK(arm.Object{"nameAvailable": false, "reason": "AlreadyExists", "message": "Hostname '" + name + "' already exists. Please select a different name."})
			}
			return arm.OK(arm.Object{"nameAvailable": true, "reason": "", "message": ""})
		},
		"POST " + siteType + "/slotsswap": swapSlot,
	}}
	for _, site := range []string{siteType, slotType} {
		addSiteSettings(&p, site)
		addSiteLinks(&p, site)
	}
	addSourceControlTokens(&p)
	return p
}

// verificationID is what proves a custom domain. A subscription has one for all its apps.
func verificationID(id arm.ID) string {
	return fmt.Sprintf("%X", sha256.Sum256([]byte(id.Subscription)))
}

// planTiers go by a SKU's name without its size: "Pv3" for P1v3.
var (
	planSize  = regexp.MustCompile(`^([A-Z]+)\d+m?`)
	planTiers = map[string]string{
		"F": "Free", "D": "Shared", "B": "Basic", "S": "Standard", "Pv2": "PremiumV2", "Pv3": "PremiumV3", "Pv4": "PremiumV4",
		"Iv2": "IsolatedV2", "Y": "Dynamic", "EP": "ElasticPremium", "FC": "FlexConsumption", "WS": "WorkflowStandard",
	}
)

func servicePlan() arm.Type {
	return arm.Type{
		Name: planType, Create: ok,
		Defaults: arm.JSON(`{"properties": {"status": "Ready", "perSiteScaling": false, "elasticScaleEnabled": false, "maximumElasticWorkerCount": 1,
			"reserved": false, "hyperV": false, "isSpot": false, "zoneRedundant": false}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			family := planSize.ReplaceAllString(w.Body.Text("sku.name"), "$1")
			kind, workers := "app", 1
			switch {
			case family == "Y" || family == "FC":
				kind, workers = "functionapp", 0
			case family == "EP" || family == "WS":
				kind = "elastic"
			case w.Body.Bool("properties.reserved"):
				kind = "linux"
			}
			w.Body["kind"] = kind
			w.Body.Default("sku.capacity", workers)
			w.Body.Set("sku.size", w.Body.Text("sku.name"))
			w.Body.Set("sku.family", family)
			w.Body.Set("sku.tier", planTiers[family])
			return nil
		},
		Guard: func(q *arm.Request, r *arm.Resource) *arm.Error {
			if app := userOf(q.Store, r.ID, siteType, "properties.serverFarmId"); app != nil {
				return conflict("Conflict", "Server farm '%s' cannot be deleted because it has web app(s) %s assigned to it.", r.ID.Name, app.ID.Name)
			}
			return nil
		},
	}
}

// site is an app or one of its slots. Its siteConfig is a view of the settings in web_settings.go.
func site(name string) arm.Type {
	return arm.Type{
		Name: name, Stateless: true, Merge: true, Create: ok,
		Defaults: arm.JSON(`{"properties": {"enabled": true, "usageState": "Normal", "availabilityState": "Normal", "httpsOnly": false, "hyperV": false,
			"clientAffinityEnabled": true, "clientCertEnabled": false, "clientCertMode": "Required", "dailyMemoryTimeQuota": 0, "publicNetworkAccess": "Enabled",
			"vnetRouteAllEnabled": false, "vnetImagePullEnabled": false, "vnetBackupRestoreEnabled": false, "keyVaultReferenceIdentity": "SystemAssigned"}}`),
		Prepare: prepareSite,
		Stored:  storeSiteSettings,
		Deleted: removeHybridConnections,
		Render: func(s *arm.Store, r *arm.Resource, body arm.Object) {
			if config := s.Get(r.ID.Child("config/web")); config != nil {
				body.Set("properties.siteConfig", pick(config.Body.Object("properties"),
					"numberOfWorkers", "linuxFxVersion", "acrUseManagedIdentityCreds", "alwaysOn", "http20Enabled", "functionAppScaleLimit", "minimumElasticInstanceCount"))
			}
		},
	}
}

func prepareSite(w *arm.Write) *arm.Error {
	host := w.ID.Name
	if w.ID.Is(slotType) {
		host = w.ID.Parent().Name + "-" + host
		w.Body.Default("properties.serverFarmId", parentOf(w.Request).Body.Text("properties.serverFarmId"))
		w.Body.Default("kind", parentOf(w.Request).Body.Text("kind"))
	} else if w.Old == nil && len(w.Store.Named(siteType, host)) > 0 {
		return conflict("Conflict", "Website with given name %s already exists.", host)
	}
	plan := w.Store.Get(arm.ParseID(w.Body.Text("properties.serverFarmId")))
	if plan == nil {
		return arm.Errorf(http.StatusNotFound, "NotFound", "Cannot find serverFarm with name %s.", w.Body.Text("properties.serverFarmId"))
	}
	linux := plan.Body.Bool("properties.reserved")
	if w.Body.Default("kind", "app"); linux && !strings.Contains(w.Body.Text("kind"), "linux") {
		w.Body["kind"] = w.Body.Text("kind") + ",linux"
	}
	w.Body.Delete("properties.siteConfig")
	w.Body.Set("properties.serverFarmId", plan.ID.String())
	w.Body.Set("properties.reserved", linux)
	w.Body.Set("properties.sku", plan.Body.Text("sku.tier"))
	if w.Body.Set("properties.state", "Running"); !w.Body.Bool("properties.enabled") {
		w.Body.Set("properties.state", "Disabled")
	}
	w.Keep("properties.defaultHostName", strings.ToLower(host)+".websites.simulator.test")
	w.Keep("properties.outboundIpAddresses", publicAddress())
	w.Keep("properties.possibleOutboundIpAddresses", w.Body.Text("properties.outboundIpAddresses"))
	w.Keep("properties.customDomainVerificationId", verificationID(w.ID))
	return nil
}

// swapSlot exchanges the app settings of an app and a slot, but for the sticky ones.
func swapSlot(q *arm.Request) *arm.Reply {
	app := parentOf(q)
	slot := app.ID.Child("slots/" + q.Input.Text("targetSlot"))
	if !slot.Is(slotType) || q.Store.Get(slot) == nil {
		return q.Store.Missing(slot).Reply()
	}
	mine, theirs := settingsOf(q.Store, app.ID, "appsettings"), settingsOf(q.Store, slot, "appsettings")
	sticky := settingsOf(q.Store, app.ID, "slotConfigNames").Texts("appSettingNames")
	moving := func(settings arm.Object) arm.Object {
		taken := arm.Object{}
		for name, v := range settings {
			if !slices.Contains(sticky, name) {
				taken[name] = v
				delete(settings, name)
			}
		}
		return taken
	}
	out, in := moving(mine), moving(theirs)
	mine.Fill(in)
	theirs.Fill(out)
	app.Body.Set("properties.slotSwapStatus", arm.Object{"timestampUtc": arm.Now(), "sourceSlotName": slot.Name, "destinationSlotName": "Production"})
	return q.Accepted(arm.Location, nil)
}
