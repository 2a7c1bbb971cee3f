package foreign

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"stackwright/features"
)

// This file says what a key means: a feature, a set of weights, a fitness, or some other setting.

// squash keeps a key's letters and digits, in lower case, so that W_HOLES and wHoles are the same.
// It keeps "#" too, which heads a column of row numbers.
func squash(key string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '#' {
			return unicode.ToLower(r)
		}
		return -1
	}, key)
}

const weightWords = `weights?|weightvector|genes|genome|chromosome|coef(f|ficient)?s?|theta`

// Keys that other programs use, as squash leaves them.
var (
	nameKey    = regexp.MustCompile(`^((weight|feature)?names?|features?|keys|labels)$`)
	valueKey   = regexp.MustCompile(`^(` + weightWords + `|values?|w|mean)$`)
	weightsKey = regexp.MustCompile(`^(` + weightWords + `)$`)
	listKey    = regexp.MustCompile(`(` + weightWords + `)\d*$|^(params|parameters|vector|values?|w|mean)$`)
	bestKey    = regexp.MustCompile(`^(best|champion)(\w*(` + weightWords + `|params|individual))?$`)
	// asideKey is that of numbers that stand beside the weights, one for each.
	asideKey = regexp.MustCompile(`^(sigmas?|std|stds|stddev|stderr|variances?|index|id|no|#|highweights?)$`)

	// otherKey is that of a setting or a statistic. Beside weights, it is not a misspelt feature.
	otherKey = regexp.MustCompile(`^title|fitness|population|mutation|crossover|generation|elit|tournament|` +
		`learningrate|^(board|grid|field)(width|height)$|^(best|max|mean|avg|average|min|high)?score$|` +
		`^(num|n|max|total)?(games|pieces|episodes|moves)(played|placed)?$|^datetime|^(user|system)attrs|` +
		`^(format|version|name|id|index|no|#|rank|seed|gen|epoch|iteration|iter|step|time|date|timestamp|elapsed|` +
		`seconds|width|popsize|sigma|stderr|std|stddev|variance|best|mean|avg|average|median|worst|total|notes?|` +
		`comments?|switchheight|beam|measure|formulas|number|trial|value|duration|state)$`)
	// isName tells a name from a date or a number.
	isName = regexp.MustCompile(`^\PL{0,3}\pL`)
	// totalLinesKey is that of a common statistic, though it might be a weight's.
	totalLinesKey = regexp.MustCompile(`^total(lines|rows|clear)`)

	// fitnessKeys are those of a set's fitness, the surest first.
	fitnessKeys = []*regexp.Regexp{
		regexp.MustCompile(`^((best|max)(fitness|score)|best)$`),
		regexp.MustCompile(`^(fitness|score)$`),
		regexp.MustCompile(`^(mean|avg|average)(fitness|score)$`),
		regexp.MustCompile(`^fitness|fitness$`),
	}
	// trialValueKey is the fitness in Optuna's table of trials.
	trialValueKey = regexp.MustCompile(`^value$`)
)

func isOtherKey(key string) bool { return otherKey.MatchString(squash(key)) }

// isStatistic reports whether an item is a setting or a statistic of the program that saved it.
func isStatistic(n *node) bool { return n.hasKey() && (isOtherKey(n.key) || isTotal(n)) }
func isTotal(n *node) bool     { return isCount(n) && totalLinesKey.MatchString(squash(n.key)) }

// sameKey returns the one of the user's keys that is the same as the file's, or "".
func sameKey(usersKeys []string, key string) string {
	i := slices.IndexFunc(usersKeys, func(usersKey string) bool { return squash(usersKey) == squash(key) })
	if i < 0 || key == "" {
		return ""
	}
	return usersKeys[i]
}

// isSkipped reports whether --skip names a key, and records that it applied.
func (r *reader) isSkipped(key string) bool {
	skipped := sameKey(r.options.Skip, key)
	r.applied[skipped] = true
	return skipped != ""
}

// renamed returns the name that --rename gives a key, or "", and records that it applied.
func (r *reader) renamed(key string) string {
	for _, rename := range r.options.Renames {
		old, name, _ := strings.Cut(rename, "=")
		if key != "" && name != "" && squash(old) == squash(key) {
			r.applied[rename] = true
			return strings.TrimSpace(name)
		}
	}
	return ""
}

// feature returns the name of the feature, formula or parameter that a key stands for.
func (r *reader) feature(key string) (string, error) {
	if r.file.Formulas.Has(key) || slices.Contains(r.options.Params, key) {
		return key, nil
	}
	key = strings.TrimPrefix(key, "params_") // as Optuna has it
	if param := sameKey(r.options.Params, key); param != "" {
		return param, nil
	}
	if r.options.AnyParams && !isOtherKey(key) && !nameKey.MatchString(squash(key)) && !isWeightsHeading(key) {
		return key, nil
	}
	if r.options.forOwnGame() {
		return "", fmt.Errorf("%.60q is not among the parameters", key)
	}
	for _, name := range slices.Sorted(maps.Keys(r.file.Formulas)) {
		if !strings.HasPrefix(name, "_") && features.Spells(key, name) { // the others are only parts of formulas
			return name, nil
		}
	}
	f, err := features.Lookup(key)
	if err != nil {
		return "", err
	}
	return f.Name, nil
}

// known reports whether a key stands for a feature, or for one of several.
func (r *reader) known(key string) bool {
	const longestKey = 60
	if answer, asked := r.knownKeys[key]; asked {
		return answer
	}
	// A lookup that fails is slow, as it seeks a near spelling. So a file gets only so many.
	if key == "" || len(key) > longestKey || len(r.knownKeys) > maxKeys || isNumber(key) || !isName.MatchString(key) {
		return false
	}
	_, err := r.feature(key)
	r.knownKeys[key] = err == nil || errors.Is(err, features.ErrAmbiguous)
	return r.knownKeys[key]
}
