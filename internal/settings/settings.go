// Package settings declares each setting once, for its flag, its key in a TOML
// file, its default and its help.
package settings

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/pflag"
)

// Setting is a flag, and the key of the same name with _ for -.
type Setting struct {
	Name    string
	Value   Value
	Default string // as a user would write it; "" for none
	Help    string
}

// Value ties a setting to its variable.
type Value struct {
	Kind    string   // stands for the value in help
	Choices []string // for a shell to offer
	Repeats bool     // its flag may be given again, as if after a comma
	Parse   func(text string) error
	// Get returns the variable as TOML holds it, or nil if it is not set.
	Get func() any
}

// ChoicesAnnotation is the key under which a flag keeps its Choices.
const ChoicesAnnotation = "choices"

// flag is a setting as pflag sees it.
type flag struct {
	Value
	text string
}

func (f *flag) String() string { return f.text }
func (f *flag) Type() string   { return f.Kind }

func (f *flag) Set(text string) error {
	if f.Repeats && f.text != "" {
		f.text += "," + text
	} else {
		f.text = text
	}
	return f.Parse(text)
}

// List is some settings, in the order that they are shown in.
type List []Setting

// AddTo sets each variable to its default, and adds its flag.
func (l List) AddTo(flags *pflag.FlagSet) {
	for _, s := range l {
		f := &flag{Value: s.Value}
		if s.Default != "" {
			if err := f.Set(s.Default); err != nil {
				panic(fmt.Sprint("the default of ", s.Name, ": ", err))
			}
		}
		added := flags.VarPF(f, s.Name, "", s.Help)
		if s.Value.Kind == switchKind {
			added.NoOptDefVal = "true"
		}
		if s.Value.Choices != nil {
			added.Annotations = map[string][]string{ChoicesAnnotation: s.Value.Choices}
		}
	}
}

// Override gives each variable the value of its flag, if the user gave that.
// It returns the names of the settings that this changed.
func (l List) Override(flags *pflag.FlagSet) (changed []string) {
	for _, s := range l {
		if before := fmt.Sprint(s.Value.Get()); flags.Changed(s.Name) {
			if s.Value.Parse(flags.Lookup(s.Name).Value.String()) != nil || fmt.Sprint(s.Value.Get()) != before {
				changed = append(changed, s.Name)
			}
		}
	}
	return changed
}

// Has reports whether a setting has that name.
func (l List) Has(name string) bool {
	return slices.ContainsFunc(l, func(s Setting) bool { return s.Name == name })
}

// Flags returns the flags that give these values.
func (l List) Flags() string {
	var flags []string
	for _, s := range l {
		if v := s.Value.Get(); v != nil && s.Value.Kind == switchKind {
			flags = append(flags, "--"+s.Name)
		} else if v != nil {
			flags = append(flags, "--"+s.Name, flagText(v))
		}
	}
	return strings.Join(flags, " ")
}

// TOML returns the lines that give these values.
func (l List) TOML() (text []byte, err error) {
	for _, s := range l {
		if v := s.Value.Get(); v != nil {
			line, err := toml.Marshal(map[string]any{strings.ReplaceAll(s.Name, "-", "_"): v})
			if err != nil {
				return nil, err
			}
			text = append(text, line...)
		}
	}
	return text, nil
}

// flagText returns a TOML value as a flag takes it. A table such as {a = [0, 1]} is a=0:1.
func flagText(v any) string {
	var items []string
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			items = append(items, fmt.Sprint(item))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			items = append(items, key+"="+strings.ReplaceAll(flagText(v[key]), ",", ":"))
		}
	default:
		return fmt.Sprint(v)
	}
	return strings.Join(items, ",")
}

// FlagNames lists the flags of a set.
func FlagNames(flags *pflag.FlagSet) (names []string) {
	flags.VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	return names
}
