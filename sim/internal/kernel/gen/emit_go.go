package main

import (
	"bytes"
	"fmt"
)

// goEmitter writes routines as Go, for one lane.
type goEmitter struct {
	out   *bytes.Buffer
	loads map[*node]bool
}

var goSpaces = [...]string{inFrame: "f", inShape: "shape", inOut: "out", inConst: "plainData"}

func (e *goEmitter) printf(format string, args ...any) { fmt.Fprintf(e.out, format+"\n", args...) }

func (e *goEmitter) begin(name, second string) {
	if second == "" {
		e.printf("func %s(frame *uint32, blocks uint64) {", name)
	} else {
		e.printf("func %s(frame, %sAt *uint32, blocks uint64) {\n%[2]s := %[2]sView(%[2]sAt)", name, second)
	}
	e.printf("f, set := frameView(frame), false")
}

func (e *goEmitter) end() { e.printf("}\n") }

func goPlace(at address) string {
	if at.byX {
		return fmt.Sprintf("%s[%d+x]", goSpaces[at.space], at.word)
	}
	return fmt.Sprintf("%s[%d]", goSpaces[at.space], at.word)
}

// name returns the variable that holds n, declaring a load at its first use.
func (e *goEmitter) name(n *node) string {
	if n.isLoad() && !e.loads[n] {
		e.loads[n] = true
		if n.known {
			e.printf("v%d := uint32(%#x)", n.id, n.value)
		} else {
			e.printf("v%d := %s", n.id, goPlace(n.at))
		}
	}
	return fmt.Sprint("v", n.id)
}

func (e *goEmitter) run(stores []store, cond *node) {
	if len(stores) == 0 && cond == nil {
		return
	}
	e.loads = map[*node]bool{}
	e.printf("{")
	for _, a := range schedule(stores, cond) {
		if a.to != nil {
			e.printf("%s = %s", goPlace(*a.to), e.name(a.value))
			continue
		}
		var args []any
		for _, arg := range a.value.args {
			args = append(args, e.name(arg))
		}
		e.printf("v%d := %s", a.value.id, fmt.Sprintf(a.value.op, args...))
	}
	if cond != nil {
		e.printf("set = %s != 0", e.name(cond))
	}
	e.printf("}")
}

func (e *goEmitter) braced(head string, body func()) {
	e.printf("%s {", head)
	body()
	e.printf("}")
}

func (e *goEmitter) ifBlock(bit int, body func()) {
	e.braced(fmt.Sprintf("if blocks&%d != 0", 1<<bit), body)
}
func (e *goEmitter) ifSet(body func())    { e.braced("if set", body) }
func (e *goEmitter) whileSet(body func()) { e.braced("for set = true; set;", body) }
func (e *goEmitter) forX(count int, body func()) {
	e.braced(fmt.Sprint("for x := range ", count), body)
}

func (e *goEmitter) data(name string, words []uint32) {
	e.printf("var %s = [...]uint32{", name)
	for i, w := range words {
		fmt.Fprintf(e.out, "%#x,", w)
		if i%10 == 9 {
			e.printf("")
		}
	}
	e.printf("\n}\n")
}
