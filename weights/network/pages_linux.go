package network

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// hugePage is the usual size in bytes of one of Linux's transparent huge pages.
const hugePage = 2 << 20

// newRows returns rows of zeros that are to be read at random. It asks for them to lie on huge pages,
// since the CPU can keep the addresses of only a few pages at hand.
func newRows(count int) []Row {
	const rowBytes = unsafe.Sizeof(Row{})
	const pageRows = int(hugePage / rowBytes)
	pages := (count + pageRows - 1) / pageRows
	room := make([]Row, (pages+1)*pageRows) // with a spare page, so that the rows can begin where one does
	// An unsigned address, negated, leaves as its remainder the distance to the next multiple.
	skip := -uintptr(unsafe.Pointer(&room[0])) % hugePage / rowBytes
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&room[skip])), pages*hugePage)
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // without them, the rows are only slower
	return room[skip:][:count]
}
