package providers

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/providerazure/provider-azure/internal/testkit/simulator/arm"
)

const (
	environmentType  = "Microsoft.App/managedEnvironments"
	containerAppType = "Microsoft.App/containerApps"

	appSecretsPath  = "properties.configuration.secrets"
	daprSecretsPath = "properties.secrets"
)

func containerApps() arm.Provider {
	return arm.Provider{Types: []arm.Type{{
		Name: environmentType, Create: arm.Answer{Poll: arm.AsyncOperation, State: "Waiting"}, Update: async, Patch: accepted,
		Delete: arm.Answer{Poll: arm.Location, State: "ScheduledForDelete"},
		Secret: []string{"properties.appLogsConfiguration.logAnalyticsConfiguration.sharedKey", "properties.daprAIConnectionString"},
		Defaults: arm.JSON(`{"properties": {"appLogsConfiguration": {}, "zoneRedundant": false, "publicNetworkAccess": "Enabled",
			"peerAuthentication": {"mtls": {"enabled": false}}, "peerTrafficConfiguration": {"encryption": {"enabled": false}}}}`),
		Prepare: func(w *arm.Write) *arm.Error {
			const profiles = "properties.workloadProfiles"
			if given := w.Body.Objects(profiles); len(given) > 0 && !slices.ContainsFunc(given, func(p arm.Object) bool { return p["name"] == "Consumption" }) {
				w.Body.Set(profiles, append(given, arm.Object{"name": "Consumption", "workloadProfileType": "Consumption"}))
			}
			w.Keep("properties.defaultDomain", randomLabel(12)+"."+w.Body.Text("location")+".containerapps.simulator.test")
			w.Keep("properties.staticIp", publicAddress())
			w.Keep("properties.customDomainConfiguration.customDomainVerificationId", verificationID(w.ID))
			return nil
		},
		Guard: func(q *arm.Request, r *arm.Resource) *arm.Error {
			if app := userOf(q.Store, r.ID, containerAppType, "properties.environmentId"); app != nil {
				return conflict("ManagedEnvironmentHasContainerApps", "The specified environment %s cannot be deleted because it still contains ContainerApps, such as %s.", r.ID.Name, app.ID.Name)
			}
			return nil
		},
	}, {
		Name: containerAppType, Create: arm.Answer{Poll: arm.AsyncOperation, State: "InProgress"}, Patch: accepted, Delete: arm.Answer{Poll: arm.Location},
		Update: arm.Answer{Status: created.Status, Poll: arm.AsyncOperation, State: "InProgress"},
		Secret: []string{appSecretsPath},
		Defaults: arm.JSON(`{"identity": {"type": "None"}, "properties": {"runningStatus": "Running",
			"configuration": {"activeRevisionsMode": "Single"}, "template": {"revisionSuffix": "", "scale": {"maxReplicas": 10}}}}`),
		Prepare: prepareContainerApp,
		Render: func(_ *arm.Store, r *arm.Resource, body arm.Object) {
			body["id"] = strings.Replace(r.ID.String(), "/containerApps/", "/containerapps/", 1)
			nameSecrets(r, body, appSecretsPath)
		},
		Actions: listSecretsAt(appSecretsPath),
	}, {
		Name: "Microsoft.App/jobs", Create: async, Update: async, Patch: accepted, Delete: arm.Answer{Poll: arm.Location},
		Secret: []string{appSecretsPath}, Actions: listSecretsAt(appSecretsPath),
		Render: func(_ *arm.Store, r *arm.Resource, body arm.Object) { nameSecrets(r, body, appSecretsPath) },
	}, {
		Name: environmentType + "/daprComponents", Stateless: true, Create: ok,
		Secret: []string{daprSecretsPath}, Actions: listSecretsAt(daprSecretsPath),
		Render: func(_ *arm.Store, r *arm.Resource, body arm.Object) { nameSecrets(r, body, daprSecretsPath) },
	}}}
}

// nameSecrets shows the hidden secrets at path without their values.
func nameSecrets(r *arm.Resource, body arm.Object, path string) {
	var named []arm.Object
	for _, secret := range r.Hidden.Objects(path) {
		named = append(named, pick(secret, "name", "identity", "keyVaultUrl"))
	}
	if named != nil {
		body.Set(path, named)
	}
}

func listSecretsAt(path string) map[string]arm.Action {
	return map[string]arm.Action{"POST listSecrets": func(_ *arm.Request, r *arm.Resource) *arm.Reply {
		return arm.OK(arm.Object{"value": r.Hidden.Objects(path)})
	}}
}

func prepareContainerApp(w *arm.Write) *arm.Error {
	w.Body.Default("properties.environmentId", w.Body.Text("properties.managedEnvironmentId"))
	environment := w.Store.Get(arm.ParseID(w.Body.Text("properties.environmentId")))
	if environment == nil {
		return badRequest("ManagedEnvironmentNotFound", "Environment %s was not found.", w.Body.Text("properties.environmentId"))
	}
	if err := revise(w); err != nil {
		return err
	}
	w.Body.Set("properties.managedEnvironmentId", environment.ID.String())
	w.Body.Default(appSecretsPath, []any{})
	for _, secret := range w.Body.Objects(appSecretsPath) {
		// Only a secret from a vault is listed with an address and an identity.
		maps.DeleteFunc(secret, func(_ string, v any) bool { return v == "" })
	}
	if environment.Body.Get("properties.workloadProfiles") != nil {
		w.Body.Default("properties.workloadProfileName", "Consumption")
	}
	w.Keep("properties.outboundIpAddresses", []string{publicAddress()})
	w.Keep("properties.customDomainVerificationId", verificationID(w.ID))
	if ingress := w.Body.Object("properties.configuration.ingress"); ingress != nil {
		domain := "." + environment.Body.Text("properties.defaultDomain")
		if !ingress.Bool("external") {
			domain = ".internal" + domain
		}
		ingress.Fill(arm.JSON(`{"external": false, "exposedPort": 0, "transport": "Auto", "allowInsecure": false, "traffic": [{"weight": 100, "latestRevision": true}]}`))
		ingress["fqdn"] = w.ID.Name + domain
		w.Body.Set("properties.latestRevisionFqdn", w.Body.Text("properties.latestRevisionName")+domain)
	}
	return nil
}

// revise makes a revision of a template that has changed. A suffix can be used once.
func revise(w *arm.Write) *arm.Error {
	const suffixPath = "properties.template.revisionSuffix"
	for _, container := range slices.Concat(w.Body.Objects("properties.template.containers"), w.Body.Objects("properties.template.initContainers")) {
		container.Fill(arm.JSON(`{"resources": {"cpu": 0.5, "memory": "1Gi", "ephemeralStorage": "2Gi"}}`))
	}
	suffix, before := w.Body.Text(suffixPath), w.Old.Clone()
	if suffix == "" {
		before.Set(suffixPath, "")
	}
	name := w.Old.Text("properties.latestRevisionName")
	switch app := w.Store.Get(w.ID); {
	case app != nil && reflect.DeepEqual(before.Get("properties.template"), w.Body.Get("properties.template")):
		w.Body.Set(suffixPath, w.Old.Text(suffixPath))
	case suffix == "":
		name = w.ID.Name + "--" + randomLabel(7)
	case app != nil && (suffix == w.Old.Text(suffixPath) || app.Hidden.Bool("suffixes."+suffix)):
		return badRequest("ContainerAppInvalidRevisionSuffix", "Field 'template.revisionsuffix' is invalid with details: 'Invalid value: %q: revision with suffix %s already exists.'", suffix, suffix)
	default:
		name = w.ID.Name + "--" + suffix
	}
	if old := w.Old.Text(suffixPath); old != "" {
		w.Store.Get(w.ID).Hidden.Set("suffixes."+old, true)
	}
	w.Body.Set("properties.latestRevisionName", name)
	w.Body.Set("properties.latestReadyRevisionName", name)
	return nil
}
