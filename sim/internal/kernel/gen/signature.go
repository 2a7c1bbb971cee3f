package main

import (
	"fmt"
	"io"
	"strings"
)

// signature names a routine's parameters: some pointers to words, and then a number.
type signature struct {
	pointers []string
	number   string
}

// The kernel's engine.go has a type for each of these. Only pure Go reads the rows of assess, to check its bounds.
var (
	sieveSignature   = signature{pointers: []string{"frame"}, number: "blocks"}
	outSignature     = signature{pointers: []string{"frame", "out"}, number: "blocks"}
	programSignature = signature{pointers: []string{"frame", "calls"}, number: "count"}
	assessSignature  = signature{pointers: []string{"frame", "out", "left", "right"}, number: "rows"}
	gatherSignature  = signature{pointers: []string{"frame", "entries", "games", "moves", "weights"}, number: "groups"}
)

// spaceOf gives the memory that each pointer leads to, in all routines but gather.
var spaceOf = map[string]space{"frame": inFrame, "out": inOut, "calls": inCalls, "left": inLeft, "right": inRight}

func (s signature) isProgram() bool { return s.number == programSignature.number }

// String returns the parameters as Go writes them.
func (s signature) String() string {
	return fmt.Sprintf("(%s *uint32, %s uint64)", strings.Join(s.pointers, ", "), s.number)
}

// declare writes the Go declaration of an assembly routine.
func (s signature) declare(goFile io.Writer, name string) {
	fmt.Fprintf(goFile, "//go:noescape\nfunc %s%s\n\n", name, s)
}
