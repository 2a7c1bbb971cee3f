package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"stackwright/features"
	"stackwright/internal/suggest"
	"stackwright/internal/textfile"
	"stackwright/weights"
)

// tables are the parts of a settings file that have no flag.
type tables struct {
	Formulas features.Formulas `toml:"formulas,omitempty"`
	Start    *startTable       `toml:"start,omitempty"`
}

// startTable is the table [start].
type startTable struct {
	weights.Policy
	// BaseFile is the policy's Base, as the text of a weight file.
	BaseFile string `toml:"base,omitempty"`
}

// tables returns the tables that hold what c has no flag for.
func (c Config) tables() (tables, error) {
	t := tables{Formulas: c.Formulas}
	if c.Start == nil {
		return t, nil
	}
	t.Start = &startTable{Policy: *c.Start}
	if c.Start.Base == nil {
		return t, nil
	}
	file, err := json.Marshal(c.Start.Base)
	t.Start.BaseFile = string(file)
	return t, err
}

// Encode returns the text of a TOML file with the keys that were given, and then the tables.
func (c Config) Encode() ([]byte, error) {
	var text []byte
	for _, key := range c.Keys() {
		if !key.isWritten() {
			continue
		}
		// A line at a time, as the encoder would sort the keys of one map.
		line, err := toml.Marshal(map[string]any{inFile(key.Name): key.Get()})
		if err != nil {
			return nil, err
		}
		text = append(text, line...)
	}
	tables, err := c.tables()
	if err != nil {
		return nil, err
	}
	rest, err := toml.Marshal(tables)
	if len(rest) > 0 {
		text = append(text, '\n')
	}
	return append(text, rest...), err
}

// inFile returns the name of a key as a file spells it.
func inFile(name string) string { return strings.ReplaceAll(name, "-", "_") }

// Decode reads the text of a TOML file that has keys of that command.
func Decode(text string, command Command) (Config, error) { return decodeBut(nil, text, command) }

// decodeBut is Decode, but does not read the values of the named keys.
func decodeBut(ignored []string, text string, command Command) (Config, error) {
	document, err := parseTOML(text)
	if err != nil {
		return Config{}, err
	}
	c := Config{Command: command}
	spellings := map[string]string{}
	for _, spelling := range slices.Sorted(maps.Keys(document)) {
		name := strings.ReplaceAll(strings.ToLower(spelling), "_", "-")
		if other, twice := spellings[name]; twice {
			return Config{}, fmt.Errorf("%q and %q are the same key", other, spelling)
		}
		spellings[name] = spelling
		if slices.Contains(ignored, name) {
			continue
		}
		if err := c.decodeKey(name, spelling, document[spelling]); err != nil {
			return Config{}, err
		}
	}
	return c, nil
}

func parseTOML(text string) (map[string]any, error) {
	const mostBrackets = 4000
	if strings.Count(text, "[")+strings.Count(text, "{") > mostBrackets {
		return nil, errors.New("it is nested far more than settings can be")
	}
	if err := textfile.CheckTOMLKeys(text); err != nil {
		return nil, err
	}
	var document map[string]any
	err := toml.Unmarshal([]byte(text), &document)
	if mistake, ok := errors.AsType[*toml.DecodeError](err); ok {
		return nil, explainSyntax(mistake, text)
	}
	return document, err
}

func explainSyntax(mistake *toml.DecodeError, text string) error {
	number, _ := mistake.Position()
	lines := strings.Split(text, "\n")
	// The library names only the first byte of a character that did not decode. The line itself is not
	// quoted, as it may hold a login.
	if number >= 1 && number <= len(lines) && strings.ContainsRune(lines[number-1], utf8.RuneError) {
		return fmt.Errorf("line %d, which has %c: %w", number, utf8.RuneError, mistake)
	}
	return fmt.Errorf("line %d: %w (a line looks like height = 10, or time = \"8h\")", number, mistake)
}

func (c *Config) decodeKey(name, spelling string, value any) error {
	_, isTable := value.(map[string]any)
	if name == "start" || name == "formulas" && isTable {
		return c.decodeTable(name, value)
	}
	// A file may come from anyone, and could send the user's token to another server, or in the clear.
	if name == "nats" || strings.HasPrefix(name, "nats-") {
		return fmt.Errorf("a config file cannot set %.40s, since that decides where your login is sent: "+
			"remove the key, and give --%.40s on the command line", inFile(name), name)
	}
	keys := slices.DeleteFunc(c.Keys(), func(k Key) bool { return k.Name == "config" })
	key, found := keys.Find(name)
	if !found {
		return fmt.Errorf("unknown key %.60q: %s", spelling, inFile(suggest.Hint(name, keys.Names())))
	}
	if err := c.Set(key.Name, flagText(value)); err != nil {
		return fmt.Errorf("key %s: %w", spelling, err)
	}
	return nil
}

func (c *Config) decodeTable(name string, table any) error {
	// The library fills structs only from text, so the table is written out again.
	read := tables{Formulas: c.Formulas}
	text, err := toml.Marshal(map[string]any{name: table})
	if err == nil {
		err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&read)
	}
	if err != nil {
		return errors.New("[start] must hold [start.weights], and may hold [start.high_weights], " +
			"switch_height and base; [formulas] holds name = 'expression'")
	}
	c.Formulas = read.Formulas
	if read.Start == nil {
		return nil
	}
	c.Start = &read.Start.Policy
	if read.Start.BaseFile == "" {
		return nil
	}
	c.Start.Base, err = weights.Decode([]byte(read.Start.BaseFile))
	if err != nil {
		return fmt.Errorf("the base in [start]: %w", err)
	}
	return nil
}

// flagText returns a TOML value as a flag takes it. A table such as {a = [0, 1]} is a=0:1.
func flagText(value any) string {
	var items []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			items = append(items, fmt.Sprint(item))
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			items = append(items, name+"="+strings.ReplaceAll(flagText(value[name]), ",", ":"))
		}
	default:
		return fmt.Sprint(value)
	}
	return strings.Join(items, ",")
}
