package formula

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"stackwright/internal/suggest"
)

// Scope is some definitions, compiled. It is safe for concurrent use.
type Scope struct {
	Formulas []*Formula // all but the helpers, in order

	outer       *Scope
	definitions map[string]Definition
	values      map[string]*value // nil while a name is being compiled
	facts       map[string]*value // unlike the other inputs, these give way to a definition of the same name
	nodes       map[Node]*Node
	rows        *Node // the mask of the board's rows

	// These are for printing.
	names  map[*Node]string // of the definitions
	fields map[*Node]string // of what a baked bot works out once for each move

	expression
}

// expression is the state of the definition being compiled.
type expression struct {
	current Definition
	offset  int  // where in it a mistake would be reported
	depth   int  // of nesting
	ofMove  bool // it has used a name that is about the move
}

// failure is the panic by which a mistake leaves the compiler. Nearly every step can find one,
// and Compile alone knows where in the text that is.
type failure string

func fail(format string, args ...any) { panic(failure(fmt.Sprintf(format, args...))) }

// Compile compiles definitions, which may use each other and the formulas of outer.
// That is nil for the built-in ones.
func Compile(list []Definition, outer *Scope) (*Scope, error) {
	s := &Scope{
		outer:       outer,
		definitions: map[string]Definition{},
		nodes:       map[Node]*Node{},
		names:       map[*Node]string{},
		fields:      map[*Node]string{},
	}
	s.defineInputs()
	s.defineFacts()
	for _, d := range list {
		if err := s.declare(d); err != nil {
			return nil, err
		}
	}
	if err := s.compileAll(list); err != nil {
		return nil, err
	}
	return s, nil
}

// isHelper reports whether a name is for other formulas to use, and is no feature.
func isHelper(name string) bool { return strings.HasPrefix(name, "_") }

// declare checks a definition's name, and makes it known.
func (s *Scope) declare(d Definition) error {
	earlier, twice := s.definitions[d.Name]
	switch {
	case len(s.definitions) == MaxDefinitions && s.outer != nil: // the built-in ones are more
		return d.mistakeInName("there are more than the limit of %d formulas", MaxDefinitions)
	case len(d.Name) > MaxName || !validName.MatchString(d.Name):
		return d.mistakeInName("%.50q is no name: use up to %d ASCII letters, digits and _, "+
			"and begin with a letter or _", d.Name, MaxName)
	case twice:
		return d.mistakeInName("%s is defined twice: first on line %d", d.Name, earlier.Line)
	case s.values[d.Name] != nil || isReserved(d.Name):
		return d.mistakeInName("%s is a word of the language: choose another name", d.Name)
	}
	s.definitions[d.Name] = d
	return nil
}

// compileAll compiles the declared definitions, and turns a failure into an error.
func (s *Scope) compileAll(list []Definition) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = s.current.mistake(s.offset, "%s", cause)
		case *Error:
			err = cause
		default:
			panic(cause)
		}
	}()
	for _, d := range list {
		v := s.resolve(d.Name)
		if !isHelper(d.Name) {
			s.expression = expression{current: d}
			s.Formulas = append(s.Formulas, s.feature(d, v))
		}
	}
	return nil
}

// feature checks that a definition's value can be a feature.
func (s *Scope) feature(d Definition, v *value) *Formula {
	if !v.isNumber() {
		fail("%s is %s, where a number is needed: reduce it with sum, min or max, "+
			"or begin its name with _ to make it a helper", d.Name, v.kind())
	}
	if v.magnitude() > MaxValue {
		fail("%s would overflow: it ranges from %s, and in whole steps of 1/%d a feature must stay within %d. "+
			"Bound it with min and max", d.Name, v.rangeText(), v.unit, MaxValue)
	}
	return &Formula{
		Name:   d.Name,
		Text:   d.Text,
		Result: v.node,
		Unit:   int(v.unit),
		Low:    int(v.low),
		High:   int(v.high),
		OfMove: v.ofMove,
		scope:  s,
		plan:   sync.OnceValue(func() plan { return newPlan(v.node) }),
	}
}

// resolve returns the value of a name, and compiles its definition on first use.
func (s *Scope) resolve(name string) *value {
	// In its own definition a fact's name still means the fact, so that attack = attack makes it a feature.
	_, isDefined := s.definitions[name]
	if fact := s.facts[name]; fact != nil && (!isDefined || name == s.current.Name) {
		return fact
	}
	if v, begun := s.values[name]; begun {
		if v == nil {
			fail("there is a cycle: %s depends on itself", name)
		}
		return v
	}
	if isDefined {
		return s.define(s.definitions[name])
	}
	if s.outer == nil || s.outer.values[name] == nil || isHelper(name) {
		s.failUnknown(name)
	}
	return s.outer.values[name]
}

// define compiles a definition, perhaps in the middle of another.
func (s *Scope) define(d Definition) *value {
	expr, mistake := d.parse()
	if mistake != nil {
		panic(mistake)
	}
	// Each definition begins at depth 0, so that it does not matter which of them is compiled first.
	caller := s.expression
	s.expression = expression{current: d}
	s.values[d.Name] = nil
	v := *s.evaluate(expr) // a copy, since the expression may be just another name
	v.ofMove = s.ofMove
	s.values[d.Name] = &v
	s.expression = caller

	if n := v.soleNode(); n != nil && s.names[n] == "" {
		s.names[n] = d.Name
	}
	return &v
}

// failUnknown fails for a name that has no value, and suggests one that has.
func (s *Scope) failUnknown(name string) {
	if isFunction(name) {
		fail("%s is a function: write %[1]s(...)", name)
	}
	known := slices.Concat(slices.Sorted(maps.Keys(s.values)), slices.Sorted(maps.Keys(s.definitions)))
	known = append(known, slices.Sorted(maps.Keys(s.facts))...)
	if s.outer != nil {
		for _, f := range s.outer.Formulas {
			known = append(known, f.Name)
		}
	}
	if nearest, edits := suggest.Nearest(name, known); edits <= len(name)/3 {
		fail("unknown name %q: did you mean %q?", name, nearest)
	}
	fail("unknown name %q", name)
}
