package weights

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"unicode/utf8"
)

// MaxParams is the most parameters that a user's own game can have.
const MaxParams = 500

// A parameter begins as a name does, so that no spreadsheet takes it for a formula.
var paramName = regexp.MustCompile(`^[\pL_][\pL\pM\pN_.-]*$`)

// CheckParams returns an error unless the names can be those of the parameters of a user's own game.
func CheckParams(names []string) error {
	if len(names) == 0 || len(names) > MaxParams {
		return fmt.Errorf("your own game needs the names of 1 to %d parameters, as in --params a,b,c", MaxParams)
	}
	for i, name := range names {
		if !paramName.MatchString(name) || utf8.RuneCountInString(name) > 60 {
			return fmt.Errorf("a parameter cannot be named %.70q: begin with a letter, and use up to 60 letters, digits, and the marks _ . -", name)
		}
		if slices.Contains(names[:i], name) {
			return fmt.Errorf("the parameter %s is listed twice", name)
		}
	}
	return nil
}

// checkOwnGame is Check for the parameters of a user's own game.
func (p *Policy) checkOwnGame() error {
	if p.High != nil || p.SwitchHeight != 0 || p.searchesOtherwise() || len(p.Formulas) > 0 || p.Critic != nil {
		return errors.New("the parameters of your own game are one set of weights, with no beam, measure, formulas or critic")
	}
	for _, name := range p.Weights.names() {
		if w := p.Weights[name]; math.IsNaN(w) || math.IsInf(w, 0) {
			return fmt.Errorf("%.60q is %v: it must be a finite number", name, w)
		}
	}
	return CheckParams(p.Weights.names())
}

var (
	bareKey     = regexp.MustCompile(`^[\w-]+$`)
	cIdentifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	cKeyword    = regexp.MustCompile(`^(auto|bool|break|case|char|class|const|continue|default|delete|do|double|else|enum|extern|float|for|goto|if|inline|int|` +
		`long|new|register|restrict|return|short|signed|sizeof|static|struct|switch|template|this|typedef|union|unsigned|void|volatile|while)$`)
)

// notInC returns the first name of v that C cannot have as a member, or "".
func (v Vector) notInC() string {
	for _, name := range v.names() {
		if !cIdentifier.MatchString(name) || cKeyword.MatchString(name) {
			return name
		}
	}
	return ""
}
