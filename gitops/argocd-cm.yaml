# Argo CD's health check for the family's kinds. Merge it into the ConfigMap argocd-cm; docs/gitops.md explains.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
  namespace: argocd
data:
  resource.customizations: |
    "*azure.upbound.io/*": &azure
      health.lua: |
        if obj.kind == "ProviderConfigUsage" then
          return { status = "Healthy" }
        end

        local state = obj.status or {}
        local conditions = {}
        for _, condition in ipairs(state.conditions or {}) do
          conditions[condition.type] = condition
        end
        local ready, synced = conditions.Ready or {}, conditions.Synced or {}
        local function verdict(status, condition)
          return { status = status, message = condition.message or condition.reason }
        end

        if state.observedGeneration ~= obj.metadata.generation then
          return { status = "Progressing", message = "Its provider has not reported on this spec yet" }
        elseif synced.reason == "ReconcilePaused" then
          return verdict("Suspended", synced)
        elseif conditions.Stalled then
          return verdict("Degraded", conditions.Stalled)
        elseif synced.status == "False" then
          return verdict("Degraded", synced)
        elseif conditions.Reconciling then
          return verdict("Progressing", conditions.Reconciling)
        elseif ready.status == "True" then
          return verdict("Healthy", ready)
        elseif ready.status == "False" and obj.spec.credentials then
          return verdict("Degraded", ready)
        end
        return verdict("Progressing", ready)
    "*azure.m.upbound.io/*": *azure
    "*azuread.upbound.io/*": *azure
    "*azuread.m.upbound.io/*": *azure
