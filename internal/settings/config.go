package settings

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/pflag"

	"stackwright/internal/base/files"
	"stackwright/internal/base/suggest"
	"stackwright/weights"
)

// startKey is the one key of a settings file that is not a flag.
const startKey = "start"

// ApplyConfig sets each flag that the user did not give from the key of the same
// name in a TOML file. It returns the file's starting weights, if it has any.
func ApplyConfig(flags *pflag.FlagSet, path string) (*weights.Policy, error) {
	text, err := files.ReadText(path)
	if err != nil {
		return nil, err
	}
	start, err := ApplyTOML(flags, text)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return start, err
}

// ApplyTOML is ApplyConfig for a file's text.
func ApplyTOML(flags *pflag.FlagSet, text string) (start *weights.Policy, err error) {
	const mostBrackets = 1000
	if strings.Count(text, "[")+strings.Count(text, "{") > mostBrackets {
		return nil, errors.New("it is nested far more than settings can be")
	}
	var table map[string]any
	if err := toml.Unmarshal([]byte(text), &table); err != nil {
		if at := (*toml.DecodeError)(nil); errors.As(err, &at) {
			line, _ := at.Position()
			return nil, fmt.Errorf("line %d: %w (a line looks like height = 10, or time = \"8h\")", line, err)
		}
		return nil, err
	}
	known := slices.DeleteFunc(FlagNames(flags), func(name string) bool { return name == "config" || name == "help" || name == "version" })
	seen := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		name := strings.ReplaceAll(strings.ToLower(key), "_", "-")
		switch other, twice := seen[name]; {
		case twice:
			err = fmt.Errorf("%q and %q are the same key", other, key)
		case name == startKey:
			start, err = startOf(table[key])
		case !slices.Contains(known, name):
			err = fmt.Errorf("unknown key %.60q: %s", key, strings.ReplaceAll(suggest.Hint(name, known), "-", "_"))
		case !flags.Changed(name):
			if err = flags.Set(name, flagText(table[key])); err != nil {
				err = fmt.Errorf("key %s: %w", key, err)
			}
		}
		if err != nil {
			return nil, err
		}
		seen[name] = key
	}
	return start, nil
}

// StartTOML returns the [start] table: the weights of a warm start, kept whole
// so that a settings file alone repeats its run.
func StartTOML(start *weights.Policy) ([]byte, error) {
	if start == nil {
		return nil, nil
	}
	table, err := toml.Marshal(map[string]any{startKey: start})
	return append([]byte("\n"), table...), err
}

func startOf(v any) (*weights.Policy, error) {
	var start weights.Policy
	text, err := toml.Marshal(v)
	if err == nil {
		err = toml.NewDecoder(strings.NewReader(string(text))).DisallowUnknownFields().Decode(&start)
	}
	if err != nil {
		return nil, errors.New("[start] must hold [start.weights], and may hold [start.high_weights] and switch_height")
	}
	return &start, nil
}
