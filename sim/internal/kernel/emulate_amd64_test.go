//go:build !noasm

package kernel

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

// An interpreter for the generated assembly lets any CPU check the logic of the
// AVX-512 routines. It runs the AVX2 ones too, which checks the interpreter.

type vector [64]byte

type instruction struct {
	op   string
	args []string
}

// machine runs one variant's routines.
type machine struct {
	code   map[string][]instruction
	labels map[string]int // the place of each in its routine
	data   []byte
	size   int // of a register, in bytes
	v      [32]vector
	mask   uint64
	x, via int  // in CX and AX
	zero   bool // the flag
	bases  map[string]unsafe.Pointer
	blocks uint64
	// These are the registers of the routine Interpret.
	calls  unsafe.Pointer
	fields map[string]int // the numbers of a call
}

var (
	textLine   = regexp.MustCompile(`^TEXT ·(\w+)`)
	dataLine   = regexp.MustCompile(`^DATA (\w+)Data<>\+\d+\(SB\)/8, \$(\w+)`)
	memoryForm = regexp.MustCompile(`^(-?\d*)\((\w+)\)(?:\((\w+)\*1\))?$`)
)

// load reads one variant's routines and constants from its target's assembly file.
func (m *machine) load(t *testing.T, file, prefix string) {
	routine := ""
	for line := range strings.Lines(string(testenv.Must(os.ReadFile(file))(t))) {
		words := strings.Fields(strings.ReplaceAll(line, ",", " "))
		isCode := line[0] == '\t' || line[0] == 'l' // an instruction, or a label
		if text := textLine.FindStringSubmatch(line); text != nil {
			routine = text[1]
		} else if data := dataLine.FindStringSubmatch(line); data != nil && data[1] == prefix {
			m.data = binary.LittleEndian.AppendUint64(m.data, testenv.Must(strconv.ParseUint(data[2], 0, 64))(t))
		} else if name, ours := strings.CutPrefix(routine, prefix); ours && isCode && len(words) > 0 {
			if label, ok := strings.CutSuffix(words[0], ":"); ok {
				m.labels[label] = len(m.code[name])
			}
			m.code[name] = append(m.code[name], instruction{op: words[0], args: words[1:]})
		}
	}
}

// call runs a routine. The interpreter skips the loading of parameters, so they are put in their registers here.
func (m *machine) call(name string, number uint64, frame, out, left, right *uint32) {
	const constBias = 128
	m.blocks = number
	m.bases = map[string]unsafe.Pointer{
		"DI": unsafe.Pointer(frame),
		"SI": unsafe.Pointer(out),
		"R8": unsafe.Pointer(left),
		"R9": unsafe.Pointer(right),
		"DX": unsafe.Pointer(&m.data[constBias]),
	}
	m.run(m.code[name])
}

func (m *machine) sieve(name string) sieve {
	return func(frame *uint32, blocks uint64) { m.call(name, blocks, frame, nil, nil, nil) }
}

func (m *machine) routine(name string) routine {
	return func(frame, out *uint32, blocks uint64) { m.call(name, blocks, frame, out, nil, nil) }
}

func (m *machine) assessRoutine(name string) assessRoutine {
	return func(frame, out, left, right *uint32, words uint64) {
		m.call(name, wordBytes*words, frame, out, left, right)
	}
}

func (m *machine) interpret(frame, calls *uint32, count uint64) {
	m.calls = unsafe.Pointer(calls)
	m.fields = map[string]int{}
	m.call("Interpret", count, frame, nil, nil, nil)
}

// emulated returns a variant whose routines are interpreted, all but gather, and its routine for the critic.
func emulated(t *testing.T, kind, stacks string, v variant) (*variant, assessRoutine) {
	m := &machine{code: map[string][]instruction{}, labels: map[string]int{}, size: wordBytes * v.words}
	m.load(t, kind+"_gen_amd64.s", kind+stacks)
	m.emulateChoosers(&v)
	v.rate = m.routine("Rate")
	v.rateWithValues = m.routine("RateWithValues")
	v.describe = m.routine("Describe")
	v.prepare = m.sieve("Prepare")
	v.interpreter = m.interpret
	v.sift = slices.Clone(v.sift)
	for i := range v.sift {
		v.sift[i] = m.sieve(fmt.Sprint("Sift", i))
	}
	return &v, m.assessRoutine("Assess")
}

func immediate(arg string) int {
	n, _ := strconv.ParseInt(arg[1:], 0, 64)
	return int(n)
}

// operand returns the bytes of a register or of a place in memory.
func (m *machine) operand(arg string) []byte {
	if n, err := strconv.Atoi(arg[1:]); err == nil && (arg[0] == 'Y' || arg[0] == 'Z') {
		return m.v[n][:m.size]
	}
	form := memoryForm.FindStringSubmatch(arg)
	offset, _ := strconv.Atoi(form[1])
	offset += map[string]int{"CX": m.x, "AX": m.via}[form[3]]
	return unsafe.Slice((*byte)(unsafe.Add(m.bases[form[2]], offset)), m.size)
}

// stepThroughCalls runs an instruction if it is one of those by which Interpret goes through calls and their rows.
func (m *machine) stepThroughCalls(op string, args []string) bool {
	if len(args) == 0 {
		return false
	}
	from, to := args[0], args[len(args)-1]
	offset, isField := strings.CutSuffix(from, "(R10)")
	at, _ := strconv.Atoi(offset)
	switch {
	case isField && op == "MOVQ":
		m.bases[to] = *(*unsafe.Pointer)(unsafe.Add(m.calls, at))
	case isField:
		m.fields[to] = int(*(*uint32)(unsafe.Add(m.calls, at)))
	case op == "TESTQ" && to == "AX":
		m.zero = m.fields[to]&immediate(from) == 0
	case op == "DECQ" && to == "BX":
		m.blocks--
		m.zero = m.blocks == 0
	case op == "DECQ":
		m.fields[to]--
		m.zero = m.fields[to] == 0
	case op == "ADDQ" && to == "R10":
		if m.blocks > 1 { // since a pointer of Go must not pass the end of its array
			m.calls = unsafe.Add(m.calls, immediate(from))
		}
	case op == "ADDQ" && m.bases[to] != nil && m.fields["R11"] == 1: // likewise, after the last row
	case op == "ADDQ" && to == "SI":
		m.bases[to] = unsafe.Add(m.bases[to], immediate(from))
	case op == "ADDQ" && m.bases[to] != nil:
		m.bases[to] = unsafe.Add(m.bases[to], m.fields[from])
	default:
		return false
	}
	return true
}

func (m *machine) run(code []instruction) {
	for pc := 0; code[pc].op != "RET"; pc++ {
		op, args := code[pc].op, code[pc].args
		if m.stepThroughCalls(op, args) {
			continue
		}
		switch op {
		case "MOVQ", "LEAQ", "SHLQ", "PREFETCHT0", "VZEROUPPER":
		case "MOVL":
			m.via = int(binary.LittleEndian.Uint32(m.operand(args[0])))
		case "VPBROADCASTD":
			copy(m.operand(args[1]), slices.Repeat(m.operand(args[0])[:4], m.size/4))
		case "XORQ":
			m.x = 0
		case "ADDQ":
			m.x += immediate(args[0])
		case "CMPQ":
			m.zero = m.x == immediate(args[1]) && args[1] != "BX" || args[1] == "BX" && m.x == int(m.blocks)
		case "TESTQ":
			m.zero = m.blocks&uint64(immediate(args[0])) == 0
		case "VPTEST":
			m.zero = slices.Max(m.operand(args[0])) == 0
		case "VPTESTMD":
			m.mask = uint64(min(slices.Max(m.operand(args[0])), 1))
		case "KORTESTW":
			m.zero = uint16(m.mask) == 0
		case "JZ", "JNZ":
			if m.zero == (op == "JZ") {
				pc = m.labels[args[0]]
			}
		case "VMOVDQU", "VMOVDQU32":
			copy(m.operand(args[1]), m.operand(args[0]))
		default:
			if op[0] != 'l' {
				m.compute(op, args)
			}
		}
	}
}

// lane returns lane i of a register, as a signed number of that many bytes.
func lane(v []byte, width, i int) int64 {
	var bytes [8]byte
	copy(bytes[8-width:], v[i*width:])
	return int64(binary.LittleEndian.Uint64(bytes[:])) >> (64 - 8*width)
}

// laneBytes gives the size of a lane for the instructions whose last letter does not.
var laneBytes = map[string]int{
	"VPAND": 4, "VPANDN": 4, "VPOR": 4, "VPXOR": 4, "VCVTDQ2PS": 4, "VPUNPCKLWD": 2, "VPUNPCKHWD": 2,
}

// compute runs "op b, a, destination", as Intel's manual defines it.
func (m *machine) compute(op string, args []string) {
	var a, b []byte
	var out vector
	last := len(args) - 1
	if args[0] != "K1" {
		a = m.operand(args[last-1])
		b = a
		if args[0][0] != '$' {
			b = m.operand(args[0])
		}
	}
	name, width := op[:len(op)-1], map[byte]int{'B': 1, 'W': 2, 'D': 4}[op[len(op)-1]]
	if whole, ok := laneBytes[op]; ok {
		name, width = op, whole
	}
	mask := uint64(0)
	for i := range m.size / width {
		var x, y, r int64
		if a != nil {
			x, y = lane(a, width, i), lane(b, width, i)
		}
		ux, uy := x&(1<<(8*width)-1), y&(1<<(8*width)-1)
		// Shuffles, packs and unpacks work within each 16 bytes.
		group, at := i*width/16*16, i%(16/width)
		switch name {
		case "VPAND":
			r = x & y
		case "VPANDN":
			r = ^x & y
		case "VPOR":
			r = x | y
		case "VPXOR":
			r = x ^ y
		case "VPADD":
			r = x + y
		case "VPSUB":
			r = x - y
		case "VPSUBUS":
			r = max(ux-uy, 0)
		case "VPMULL":
			r = x * y
		case "VPMAXS":
			r = max(x, y)
		case "VPMINS":
			r = min(x, y)
		case "VPMINU":
			r = min(ux, uy)
		case "VPABS":
			r = max(x, -x)
		case "VPOPCNT":
			r = int64(bits.OnesCount64(uint64(ux)))
		case "VPSLL":
			r = ux << immediate(args[0])
		case "VPSRL":
			r = ux >> immediate(args[0])
		case "VPSLLV":
			r = ux << uy
		case "VPCMPEQ", "VPCMPGT":
			if x == y && name == "VPCMPEQ" || x > y && name == "VPCMPGT" {
				r, mask = -1, mask|1<<i
			}
		case "VPMOVM2":
			r = -int64(m.mask >> i & 1)
		case "VCVTDQ2PS":
			r = int64(math.Float32bits(float32(x)))
		case "VPSHUF":
			if y >= 0 {
				r = int64(a[group+int(y&15)])
			}
		case "VPMADDW":
			r = lane(a, 2, 2*i)*lane(b, 2, 2*i) + lane(a, 2, 2*i+1)*lane(b, 2, 2*i+1)
		case "VPMADDUBS":
			r = int64(a[2*i])*lane(b, 1, 2*i) + int64(a[2*i+1])*lane(b, 1, 2*i+1)
		case "VPUNPCKLWD", "VPUNPCKHWD":
			r = lane([][]byte{a, b}[at%2][group:], 2, at/2+4*strings.Count(name, "H"))
		case "VPACKUSD":
			r = min(max(lane([][]byte{a, b}[at/4][group:], 4, at%4), 0), math.MaxUint16)
		case "VPACKSSD":
			r = min(max(lane([][]byte{a, b}[at/4][group:], 4, at%4), math.MinInt16), math.MaxInt16)
		default:
			panic("cannot emulate " + op)
		}
		for k := range width {
			out[i*width+k] = byte(r >> (8 * k))
		}
	}
	if args[last] == "K1" {
		m.mask = mask
	} else {
		copy(m.operand(args[last]), out[:])
	}
}

func TestEmulatedAssemblyMatchesTheOracle(t *testing.T) {
	if !slices.Contains(Available(), "avx2") {
		t.Skip("the gather routines run natively, and need AVX2")
	}
	r, all := rand.New(rand.NewPCG(3, 4)), features.All()
	boards := positions(r, 24, testenv.Size(200, 400))
	for name, pair := range map[string][2]variant{"avx2": {avx2Low, avx2Tall}, "avx512": {avx512Low, avx512Tall}} {
		low, assess := emulated(t, name, "Low", pair[0])
		tall, _ := emulated(t, name, "Tall", pair[1])
		k := newKernel(target{low: low, tall: tall, assess: assess})
		checkCritic(t, k, r, boards[:40])
		sifted := all[:slices.Index(all, features.ByName("clear_4"))+1]
		check(t, k, boards, sifted, randomVectors(r, sifted), len(boards))
		const text = "sum(piece) + well_sums + bumpiness + sum(sum_above(y > 2) == 3) + max(sum_below(hole))"
		own := testenv.Must(features.Formulas{"own": text}.Features())(t)
		unblocked := testenv.Must(features.Parse("burial,contact_blocks"))(t)
		half := boards[:len(boards)/2]
		check(t, k, half, unblocked, randomVectors(r, unblocked), len(half))
		checkReachable(t, k, r, randomPlayer(r, sifted, weights.After), 24, 4)
		check(t, k, boards[:20], all, randomVectors(r, all), 20)
		for i := range boards[:6] {
			for j := range boards[i].moves {
				var m board.Move
				boards[i].board.Drop(boards[i].piece, boards[i].moves[j].at, &m)
				boards[i].moves[j].values["own"] = own[0].Value(&m)
			}
		}
		check(t, k, boards[:6], own, [][]int16{{1}, {-1}}, 6)
	}
}
