// Package estates holds the kinds against resources as real Azure has returned them:
// each is imported, checked and planned, and a sample is managed. `make estates` runs it.
package estates
