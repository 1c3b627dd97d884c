package managed

import xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

// TypeChangesIgnored is the condition whose message lists, with commas, the entries of the
// configuration's spec.ignoreChanges that name a whole field of the object. Admission
// policies read it, as they can't see the configuration.
const TypeChangesIgnored xpv2.ConditionType = "ChangesIgnored"
