package config

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"stackwright/features"
	"stackwright/internal/words"
	"stackwright/weights"
)

// Value reads and writes one field.
type Value struct {
	Kind    string   // stands for the value in help
	Choices []string // for a shell to offer
	Repeats bool     // giving it again adds to it
	// Parse sets the field from a flag's text.
	Parse func(text string) error
	// Get returns the field as TOML holds it, or nil if it was not given.
	Get func() any
}

// switchKind is the Kind of a flag that needs no value. It is pflag's name for one.
const switchKind = "bool"

// IsSwitch reports whether the flag needs no value.
func (v Value) IsSwitch() bool { return v.Kind == switchKind }

// Syntax is how a user writes a value of some type.
type Syntax[T any] struct {
	Kind    string
	Choices []string
	parse   func(text string) (T, error)
	format  func(T) any // as TOML holds it
}

// In ties the syntax to a field whose zero value means that it was not given.
func (s Syntax[T]) In(field *T) Value {
	get := func() any {
		if reflect.ValueOf(*field).IsZero() {
			return nil
		}
		return s.format(*field)
	}
	return s.value(get, func(x T) { *field = x })
}

// Optional ties the syntax to a field that is nil until it is given.
func (s Syntax[T]) Optional(field **T) Value {
	get := func() any {
		if *field == nil {
			return nil
		}
		return s.format(**field)
	}
	return s.value(get, func(x T) { *field = &x })
}

func (s Syntax[T]) value(get func() any, set func(T)) Value {
	parse := func(text string) error {
		x, err := s.parse(text)
		if err == nil {
			set(x)
		}
		return err
	}
	return Value{Kind: s.Kind, Choices: s.Choices, Get: get, Parse: parse}
}

func asItIs[T any](x T) any { return x }

func anyList[T any](items []T) any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

// Text is any text. A shell offers the choices, but what uses the text must check it.
func Text[T ~string](choices ...string) Syntax[T] {
	return Syntax[T]{
		Kind:    "string",
		Choices: choices,
		parse:   func(text string) (T, error) { return T(text), nil },
		format:  func(x T) any { return string(x) },
	}
}

// choice is one of some words.
func choice[T ~string](choices ...string) Syntax[T] {
	syntax := Text[T](choices...)
	syntax.parse = func(text string) (T, error) { return T(text), words.OneOf("value", text, choices) }
	return syntax
}

// option is one of some choices. The usual one is held as "".
func option[T ~string](usual T, others ...T) Syntax[T] {
	choices := []string{string(usual)}
	for _, other := range others {
		choices = append(choices, string(other))
	}
	parse := func(text string) (T, error) {
		if T(text) == usual {
			return "", nil
		}
		return T(text), words.OneOf("value", text, choices)
	}
	format := func(x T) any {
		if x == "" {
			return string(usual)
		}
		return string(x)
	}
	return Syntax[T]{Kind: "string", Choices: choices, parse: parse, format: format}
}

func onOrOff() Syntax[bool] {
	parse := func(text string) (bool, error) {
		on, err := strconv.ParseBool(text)
		if err != nil {
			return false, errors.New("want true or false")
		}
		return on, nil
	}
	return Syntax[bool]{Kind: switchKind, parse: parse, format: asItIs[bool]}
}

// beam is a search's width. The usual one is held as 0.
func beam() Syntax[weights.Beam] {
	parse := func(text string) (weights.Beam, error) {
		b, err := weights.ParseBeam(text)
		if b == weights.DefaultBeam {
			return 0, nil
		}
		return b, err
	}
	format := func(b weights.Beam) any {
		if b == 0 {
			return weights.DefaultBeam.Value()
		}
		return b.Value()
	}
	return Syntax[weights.Beam]{Kind: "K|all", parse: parse, format: format}
}

// featureList is sets and features, separated by commas.
func featureList() Syntax[[]string] {
	isExclusion := func(word string) bool {
		_, is := features.Exclusion(word)
		return is
	}
	parse := func(text string) ([]string, error) {
		given := strings.Split(text, ",")
		list, err := features.Parse(text)
		// An unknown word may yet be one of the user's formulas, and -holes must also hold for the features
		// that join the list later. So the trainer reads such words.
		if err != nil || slices.ContainsFunc(given, isExclusion) {
			return given, nil //nolint:nilerr // the trainer reports it
		}
		return features.Names(list), nil
	}
	return Syntax[[]string]{Kind: "string", parse: parse, format: anyList[string]}
}

// names are separated by commas. What uses them must check them.
func names() Syntax[[]string] {
	parse := func(text string) ([]string, error) {
		list := strings.Split(text, ",")
		for i, name := range list {
			list[i] = strings.TrimSpace(name)
		}
		return list, nil
	}
	return Syntax[[]string]{Kind: "a,b,c", parse: parse, format: anyList[string]}
}
