//go:build !linux

package network

// newRows returns rows of zeros.
func newRows(count int) []Row { return make([]Row, count) }
