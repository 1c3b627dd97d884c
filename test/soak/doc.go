// Package soak runs the providers through random edits, faults and kills, and
// checks what Azure holds afterwards. SOAK_SEED chooses the sequence.
package soak
