package trainers

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"stackwright/internal/config"
	"stackwright/internal/convert"
	"stackwright/internal/train/own"
	"stackwright/internal/words"
	"stackwright/weights"
)

// FindParameters loads weights as the parameters of a user's own game, as --from does.
// params are the names that the user gave, in the order that the game is sent them, or nil.
func FindParameters(
	spec string, params []string, minimize bool, env Env,
) (convert.Found, own.Parameters, error) {
	found, err := findForOwnGame(spec, params, minimize)
	if err != nil {
		return found, own.Parameters{}, err
	}
	introduce(found, env)
	if found.Critic != nil {
		env.Note("note: only its weights are taken, not its critic")
	}
	values, err := asParams(found.Bare(), baseOf(found.Policy), params, env)
	if err != nil {
		return found, own.Parameters{}, err
	}

	if params == nil {
		var run *config.Config
		if filepath.Base(found.Path) == weights.RunFile {
			run, _ = env.ReadRun(filepath.Dir(found.Path)) // without it, the names are sorted
		}
		params = paramsOf(values, run)
	}
	if err := weights.CheckParams(params); err != nil {
		return found, own.Parameters{}, err
	}
	if has := slices.Sorted(maps.Keys(values)); !slices.Equal(has, slices.Sorted(slices.Values(params))) {
		return found, own.Parameters{}, fmt.Errorf("%s has the parameters %.300s, which are not those of --params",
			words.Plain(spec), strings.Join(has, ","))
	}
	parameters := own.Parameters{Names: params}
	for _, name := range params {
		parameters.Values = append(parameters.Values, values[name])
	}
	return found, parameters, nil
}
