package foreign

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// This file reads a number as programs, spreadsheets and people write it.

const (
	floatType = `(?:[fF]loat\d*|[dD]ouble|f32|f64|Number|Decimal|tensor)`
	castType  = `(?:(?:np|numpy|jnp|torch)\.)?(?:int\d*|` + floatType + `)`
	// digits have a sign, a point or a comma as the decimal mark, "_" between groups, and an exponent.
	digits     = `[-+]?(?:\d+(?:_\d+)*[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?`
	typeSuffix = `[fFdDL]|_?f32|_?f64| as f32| as f64`
)

var (
	// A literal may have a spreadsheet's text mark before it, and a type's letters after it.
	literal = regexp.MustCompile(`^'?(` + digits + `)(?:` + typeSuffix + `)?$`)
	// A cast is float(x), static_cast<float>(x) or (float) x.
	cast = regexp.MustCompile(`^(?:` + castType + `|static_cast<` + castType + `>)\( *([^(),]*?) *\)$` +
		`|^\(` + castType + `\) *(.*)$`)
	integerCast = regexp.MustCompile(`\bint\d*\b`)
	// Most languages read these as octal, and some as decimal.
	octal = regexp.MustCompile(`^[-+]?0+[1-7][0-7]+$`)
	// A number such as 1,500, whose comma may be a decimal mark or group thousands.
	maybeThousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)
	// A number anywhere in some text, but not the digits in a name.
	someNumber = regexp.MustCompile(`(^|[^\pL\d_])\d`)
	onlyDigits = regexp.MustCompile(`^\d+$`)
)

// plainText replaces the signs, spaces and quotes that word processors and spreadsheets put in.
var plainText = strings.NewReplacer(
	"\u2212", "-", "\u2013", "-", "\u2010", "-", "\u2011", "-", "\uff0d", "-",
	"\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u3000", " ", "\u200b", "", "\u200e", "", "\ufeff", "",
	"\u201c", `"`, "\u201d", `"`, "\u201e", `"`, "\u2018", "'", "\u2019", "'",
)

// parseNumber reads a literal with its sign, at most inside a cast. The number may be NaN or infinite.
func parseNumber(text string) (x float64, ok bool) {
	const longest = 400 // more than any float64 needs, even with no exponent
	if len(text) > longest {
		return 0, false
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil && !strings.ContainsAny(text, "xX") {
		return x, true // as most are, which spares a large file the rest
	}
	text = strings.TrimSpace(plainText.Replace(text))
	castToInteger := integerCast.MatchString(text)
	if m := cast.FindStringSubmatch(text); m != nil {
		text = m[1] + m[2] // one of them is empty
	}
	m := literal.FindStringSubmatch(text)
	if m == nil {
		return 0, false
	}
	plain := strings.ReplaceAll(m[1], "_", "")
	plain = strings.Replace(plain, ",", ".", 1)
	x, _ = strconv.ParseFloat(plain, 64) // one out of range is infinite
	if castToInteger && x != math.Trunc(x) {
		return 0, false // the program's weight is not the number that is written
	}
	return x, true
}

func isNumber(text string) bool {
	_, ok := parseNumber(text)
	return ok
}

// isCount reports whether a leaf is a whole number with no sign, as a count is.
func isCount(n *node) bool { return onlyDigits.MatchString(n.text) }

// checkDecimalMarks refuses numbers whose comma or point may group thousands.
func checkDecimalMarks(values []*node) error {
	var withComma, withPoint string
	commaIsDecimal := false // some number's comma can be nothing else
	for _, n := range values {
		text := strings.TrimSpace(plainText.Replace(n.text))
		switch {
		case strings.Contains(text, ","):
			withComma = text
			commaIsDecimal = commaIsDecimal || !maybeThousands.MatchString(text)
		case strings.Contains(text, "."):
			withPoint = text
		}
	}
	switch {
	case withComma != "" && withPoint != "":
		return fmt.Errorf("%q and %q are ambiguous together: use one decimal mark, and no thousands separator",
			withComma, withPoint)
	case withComma != "" && !commaIsDecimal:
		return fmt.Errorf("%q is ambiguous: write it with a decimal point, and no thousands separator", withComma)
	}
	return nil
}

// undecoded stands in a text for a byte that was not UTF-8.
const undecoded = '\ufffd'

// undecodedSign matches such a byte where a minus would stand: next to a number, or on its own before one.
// At the end of a word, and with a space after it, it is taken for an accent.
var undecodedSign = regexp.MustCompile(`\x{fffd}[.,]?\d\S*|(?:^|[^\pL\x{fffd}])\x{fffd}+[ \t]*["'(\[]*\.?\d\S*`)

// checkSigns refuses a number whose sign may not have decoded, such as the en dash of Windows-1252.
// The parsers could take that for part of a name or a title, and the number for a positive one.
func checkSigns(text string) error {
	if !strings.ContainsRune(text, undecoded) {
		return nil
	}
	text = withoutComments(text)
	span := undecodedSign.FindStringIndex(text)
	if span == nil {
		return nil
	}
	line := 1 + strings.Count(text[:span[1]], "\n")
	match := strings.ToValidUTF8(text[span[0]:span[1]], string(undecoded))
	return fmt.Errorf("line %d: the sign of %.20q cannot be read", line, match[strings.IndexRune(match, undecoded):])
}

// codeLeaf is leaf for source code and YAML, where a leading zero makes a value no plain number.
func codeLeaf(key, text string, line int) *node {
	if key != "" && octal.MatchString(text) { // one without a key may follow a decimal comma
		text += " (perhaps octal)"
	}
	return leaf(key, text, line)
}
