// Package conformance holds the simulator against recorded replies of real
// Azure. Its tests read the recordings from the folder in ARM_RECORDINGS, and
// skip without it.
package conformance
