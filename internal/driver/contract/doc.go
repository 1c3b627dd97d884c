// Package contract holds the tests that every driver must pass. They run one resource in process,
// as a plugin of protocol 5, and as its twin of protocol 6.
package contract
