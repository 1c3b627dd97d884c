package family

// KustomizeDir holds the Kustomize Components, relative to the repository.
const KustomizeDir = "gitops/kustomize"
