package bake

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"stackwright/features"
	"stackwright/features/formula"
)

// program is the body of one Python or JavaScript function, which computes several features from their terms.
type program struct {
	Boards  []string // those whose columns it reads, from variables such as filled_0 that the template declares
	Tables  []string // declarations of the constants that it needs
	Body    []string
	Results []string // the variable that holds each feature
}

// calls reports whether the program calls a helper.
func (p program) calls(helper string) bool {
	return slices.ContainsFunc(p.Body, func(line string) bool { return strings.Contains(line, helper+"(") })
}

// scriptSyntax is how a language writes a program, as formats for package fmt.
type scriptSyntax struct {
	comment     string
	declare     string            // a variable, from its name and its value
	table       string            // a constant list, from its name and its elements
	comparisons map[string]string // give 0 or 1, from two operands
	indent      string
}

var scriptSyntaxes = map[Language]scriptSyntax{
	Python: {
		comment:     "# %s",
		declare:     "%s = %s",
		table:       "%s: list[int] = [%s]",
		comparisons: map[string]string{"==": "(%s == %s)", "<": "(%s < %s)"}, // True is 1 already
		indent:      "    ",
	},
	JavaScript: {
		comment:     "// %s",
		declare:     "const %s = %s;",
		table:       "const %s = [%s];",
		comparisons: map[string]string{"==": "Number(%s === %s)", "<": "Number(%s < %s)"},
		indent:      "  ",
	},
}

// Lengths that keep the lines readable.
const (
	longestOperand = 70 // a longer one gets a variable
	longestLine    = 90 // a longer sum has a line for each of its parts
)

// programWriter writes terms as expressions. Most are written where they are used, and the rest get a variable.
type programWriter struct {
	scriptSyntax
	program
	uses      map[*term]int
	variables map[*term]string
	taken     map[string]bool // the names of the variables
}

// programOf writes the features out, each under its definition.
func programOf(syntax scriptSyntax, list []*features.Feature) program {
	ts := &terms{known: map[string]*term{}, ofNode: map[element]*term{}}
	w := &programWriter{
		scriptSyntax: syntax,
		uses:         map[*term]int{},
		variables:    map[*term]string{},
		taken:        map[string]bool{},
	}
	results := make([]*term, len(list))
	for i, f := range list {
		results[i] = ts.result(f.Formula())
		w.countUses(results[i])
	}
	for _, op := range slices.Sorted(maps.Keys(columnInputs)) {
		if uses(op, list...) {
			w.declareColumns(columnInputs[op])
		}
	}

	for i, f := range list {
		w.Body = append(w.Body, "")
		for _, comment := range commentsOf(f) {
			w.Body = append(w.Body, fmt.Sprintf(w.comment, comment))
		}
		w.Results = append(w.Results, w.result(f, results[i]))
	}
	for i, table := range ts.tables {
		entries := make([]string, len(*table))
		for j, entry := range *table {
			entries[j] = strconv.Itoa(int(entry))
		}
		w.Tables = append(w.Tables, fmt.Sprintf(w.table, tableName(i), strings.Join(entries, ", ")))
	}
	return w.program
}

// declareColumns has the template declare a variable for each column of a board.
func (w *programWriter) declareColumns(board string) {
	w.Boards = append(w.Boards, board)
	for x := range formula.Columns {
		w.taken[columnName(board, x)] = true
	}
}

// countUses counts a use of a term, and at the first those of its args.
func (w *programWriter) countUses(t *term) {
	w.uses[t]++
	if w.uses[t] == 1 {
		for _, arg := range t.args {
			w.countUses(arg)
		}
	}
}

// result returns a variable that holds a feature. It has the feature's name, unless an earlier feature needed it.
func (w *programWriter) result(f *features.Feature, t *term) string {
	if name := w.variables[t]; name != "" {
		w.Body = append(w.Body, fmt.Sprintf(w.comment, "That is "+name+", from above."))
		return name
	}
	t.name = strings.ToLower(f.Name) + "_"
	return w.variable(t, w.expression(t))
}

// operand writes a term so that it can stand beside any operator.
func (w *programWriter) operand(t *term) string {
	text := w.argument(t)
	if t.kind == operation && w.variables[t] == "" {
		return "(" + text + ")"
	}
	return text
}

// argument writes a term so that it can stand between commas.
func (w *programWriter) argument(t *term) string {
	if name := w.variables[t]; name != "" {
		return name
	}
	text := w.expression(t)
	if len(t.args) > 0 && (w.uses[t] > 1 || len(text) > longestOperand) {
		return w.variable(t, text)
	}
	return text
}

// expression writes what computes a term. That first declares the variables that it needs.
func (w *programWriter) expression(t *term) string {
	switch t.kind {
	case operation:
		return w.operation(t)
	case comparison:
		return fmt.Sprintf(w.comparisons[t.text], w.operand(t.args[0]), w.operand(t.args[1]))
	case call:
		return w.call(t)
	case index:
		return w.operand(t.args[0]) + "[" + w.argument(t.args[1]) + "]"
	default:
		return t.text
	}
}

func (w *programWriter) operation(t *term) string {
	operands := make([]string, len(t.args))
	for i, arg := range t.args {
		operands[i] = w.operand(arg)
	}
	line := strings.Join(operands, " "+t.text+" ")
	if len(line) <= longestLine {
		return line
	}
	newLine := "\n" + w.indent
	return "(" + newLine + strings.Join(operands, newLine+t.text+" ") + "\n)"
}

func (w *programWriter) call(t *term) string {
	arguments := make([]string, len(t.args))
	for i, arg := range t.args {
		arguments[i] = w.argument(arg)
	}
	line := t.text + "(" + strings.Join(arguments, ", ") + ")"
	if len(line) <= longestLine {
		return line
	}
	newLine := "\n" + w.indent
	return t.text + "(" + newLine + strings.Join(arguments, ","+newLine) + ",\n)"
}

// variable declares a variable that holds a term, and returns its name.
func (w *programWriter) variable(t *term, expression string) string {
	name := t.name
	if name == "" || w.taken[name] {
		name = fmt.Sprint("t", len(w.variables)+1)
	}
	w.variables[t] = name
	w.taken[name] = true
	w.Body = append(w.Body, strings.Split(fmt.Sprintf(w.declare, name, expression), "\n")...)
	return name
}
