package family

import "path"

// PolicyDir holds the members' admission policies, relative to the repository.
const PolicyDir = "package/admission"

// PolicyFile returns the path of a member's. A member that has no rule has no file.
func PolicyFile(member string) string { return path.Join(PolicyDir, member+".yaml") }
