package network

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// hugePage is the usual size in bytes of one of Linux's transparent huge pages.
const hugePage = 2 << 20

// newRows returns rows of zeros that are to be read at random. It asks for the first of them to lie on a huge page,
// since the CPU can keep the addresses of only a few pages at hand.
func newRows(count int) []Row {
	const rowBytes = unsafe.Sizeof(Row{})
	const pageRows = int(hugePage / rowBytes)
	room := make([]Row, max(count, pageRows)+pageRows)
	// An unsigned address, negated, leaves as its remainder the distance to the next multiple.
	skip := -uintptr(unsafe.Pointer(&room[0])) % hugePage / rowBytes
	page := unsafe.Slice((*byte)(unsafe.Pointer(&room[skip])), hugePage)
	_ = unix.Madvise(page, unix.MADV_HUGEPAGE) // without it, they are only slower
	return room[skip:][:count]
}
