package weights

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"
)

// MaxParams is the most parameters that a user's own game can have.
const MaxParams = 500

const maxParamLength = 60

// A parameter begins as a name does, so that no spreadsheet takes it for a formula.
var paramName = regexp.MustCompile(`^[\pL_][\pL\pM\pN_.-]*$`)

// CheckParams returns an error unless the names can be those of the parameters of a user's own game.
func CheckParams(names []string) error {
	if len(names) == 0 || len(names) > MaxParams {
		return fmt.Errorf("your own game needs the names of 1 to %d parameters, as in --params a,b,c", MaxParams)
	}
	for i, name := range names {
		if !paramName.MatchString(name) || utf8.RuneCountInString(name) > maxParamLength {
			return fmt.Errorf("a parameter cannot be named %.70q: begin with a letter, "+
				"and use up to %d letters, digits, and the marks _ . -", name, maxParamLength)
		}
		if slices.Contains(names[:i], name) {
			return fmt.Errorf("the parameter %s is listed twice", name)
		}
	}
	return nil
}

// ParamText returns a finite value as a JSON number. A whole one is a JSON integer, however large it is.
func ParamText(value float64) string {
	if value == 0 {
		return "0" // and not -0
	}
	if value == math.Trunc(value) {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	text, _ := json.Marshal(value) // a finite number cannot fail to be encoded
	return string(text)
}

// checkOwnGame is Check for the parameters of a user's own game.
func (p *Policy) checkOwnGame() error {
	if p.High != nil || p.SwitchHeight != 0 || !p.HasDefaultSearch() || len(p.Formulas) > 0 || p.Critic != nil {
		return errors.New("the parameters of your own game are one set of weights, " +
			"with no beam, measure, formulas or critic")
	}
	if err := p.checkBase(); err != nil {
		return err
	}
	names := p.Weights.Names()
	for _, name := range names {
		if !isFinite(p.Weights[name]) {
			return fmt.Errorf("%.60q is %v: it must be a finite number", name, p.Weights[name])
		}
	}
	for _, name := range p.Integers {
		value, named := p.Weights[name]
		if !named {
			return fmt.Errorf("integers lists %.60q, which is not among the weights", name)
		}
		if value != math.Trunc(value) {
			return fmt.Errorf("%.60q is %v, but it is among the integers", name, value)
		}
	}
	return CheckParams(names)
}
