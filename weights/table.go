package weights

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
)

// This file turns tables into trees: CSV with any separator, and columns of plain text.

// row is a table's line, without the empty cells at its end.
type row struct {
	line  int
	cells []string
}

func (r row) numbers() (n int) {
	for _, cell := range r.cells {
		if isNumber(cell) {
			n++
		}
	}
	return n
}

func (r row) leaf(i int, key string) *node {
	n := &node{line: r.line, key: key}
	if i < len(r.cells) {
		n.text = r.cells[i]
	}
	return n
}

var (
	separatorHint = regexp.MustCompile(`^"?sep=(.)"?\n`)
	// A comma inside a number, at a line's end or before a space.
	decimalComma = regexp.MustCompile(`(^|[ \t])[-+]?\d+,\d+([eE][-+]?\d+)?([ \t]|$)`)
	ruleLine     = regexp.MustCompile(`^[-=|+: \t]*$`)
)

// separatorOf returns what separates the cells of most lines, or ' '.
func separatorOf(lines []string) rune {
	best, most := ' ', 0
	for _, sep := range "\t;|," {
		n := 0
		for _, line := range lines[:min(len(lines), 200)] {
			if sep == ',' && strings.Count(line, ",") == len(decimalComma.FindAllString(strings.ReplaceAll(line, " ", "  "), -1)) &&
				(len(lines) > 2 || strings.Contains(line, " ")) {
				continue
			}
			if strings.ContainsRune(line, sep) {
				n++
			}
		}
		if n > most && (most == 0 || n > 2*most) {
			best, most = sep, n
		}
	}
	return best
}

func splitRows(text string) ([]row, error) {
	lines := strings.Split(text, "\n")
	if len(lines) > maxNodes/8 {
		return nil, fmt.Errorf("the file has more than %d lines", maxNodes/8)
	}
	sep := separatorOf(lines)
	if m := separatorHint.FindStringSubmatch(text); m != nil {
		sep, lines[0] = []rune(m[1])[0], ""
	}
	var rows []row
	total := 0
	for i, line := range lines {
		if ruleLine.MatchString(line) {
			continue
		}
		width := 1 + strings.Count(line, string(sep))
		if total += width; width > maxColumns || total > 2*maxNodes {
			return nil, fmt.Errorf("line %d: the table has more than %d columns or %d cells", i+1, maxColumns, 2*maxNodes)
		}
		cells, err := splitCells(line, sep)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > 0 {
			rows = append(rows, row{i + 1, cells})
		}
	}
	return withoutEmptyColumns(rows), nil
}

func withoutEmptyColumns(rows []row) []row {
	used := map[int]bool{}
	for _, r := range rows {
		for i, cell := range r.cells {
			if cell != "" {
				used[i] = true
			}
		}
	}
	for k, r := range rows {
		rows[k].cells = r.cells[:0]
		for i, cell := range r.cells {
			if used[i] {
				rows[k].cells = append(rows[k].cells, cell)
			}
		}
	}
	return rows
}

func splitCells(line string, sep rune) (cells []string, err error) {
	switch {
	case sep == ' ':
		cells = strings.Fields(line)
		// The words before a lone number are one name.
		if n := len(cells); n > 2 && (row{cells: cells}).numbers() == 1 && isNumber(cells[n-1]) {
			cells = []string{strings.Join(cells[:n-1], " "), cells[n-1]}
		}
	case strings.Contains(line, `"`):
		r := csv.NewReader(strings.NewReader(line))
		r.Comma, r.LazyQuotes, r.TrimLeadingSpace = sep, true, sep != '\t'
		if cells, err = r.Read(); err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
	default:
		cells = strings.Split(line, string(sep))
	}
	for i, cell := range cells {
		cells[i] = unquote(strings.TrimPrefix(strings.TrimSpace(cell), "="))
	}
	return cells, nil
}

// HistoryHeader starts the first line of a run's history.csv.
const HistoryHeader = "generation,pieces,height,best_fitness"

// tableTree finds the weights in a table.
func (r *reading) tableTree(rows []row) (*node, error) {
	for i, head := range rows {
		named := 0
		for _, cell := range head.cells[:min(len(head.cells), 300)] {
			if isFeature(cell) {
				named++
			}
		}
		switch {
		case strings.HasPrefix(strings.Join(head.cells, ","), HistoryHeader):
			return nil, errors.New("this is a run's history, whose fittest row is only the luckiest: use the best.json beside it")
		case head.numbers() == 0 && (named > 1 || named == 1 && i+1 < len(rows) && isNumber(rows[i+1].cells[0])):
			return r.wideTree(head, rows[i+1:])
		case named > 0:
			return longTree(rows, i)
		case i > 200:
		default:
			continue
		}
		break
	}
	// No names. Lines of words above the numbers are a title.
	first := slices.IndexFunc(rows, func(r row) bool { return r.numbers() == len(r.cells) })
	if first < 0 {
		if first = slices.IndexFunc(rows, func(r row) bool { return r.numbers() > 0 }); first < 0 {
			return nil, errNoWeights
		}
		return longTree(rows, first)
	}
	if rows = rows[first:]; isMdptetris(rows) {
		return mdptetrisTree(rows)
	}
	list := &node{line: rows[0].line, nested: true}
	for _, row := range rows {
		if len(rows) > 1 && len(row.cells) > 1 {
			return nil, fmt.Errorf("line %d: numbers without names must be in one row or one column", row.line)
		}
		for i := range row.cells {
			list.items = append(list.items, row.leaf(i, ""))
		}
	}
	return list, nil
}

// longTree reads a table with a feature on each row. Row first is one of them.
func longTree(rows []row, first int) (*node, error) {
	name := max(0, slices.IndexFunc(rows[first].cells, isFeature))
	weight, high, width := name+1, -1, name+2
	if name > 0 && len(rows[first].cells) == name+1 {
		weight = name - 1
	}
	// Rows just above with a number there are data too, perhaps misspelt.
	for first > 0 && isNumber(rows[first-1].leaf(weight, "").text) {
		first--
	}
	if first > 0 && len(rows[first-1].cells) > max(name, weight) {
		heads := rows[first-1].cells
		if titled := slices.IndexFunc(heads, func(h string) bool { return oneOf(h, weightKeys) }); titled >= 0 && titled != name {
			weight = titled
		}
		high, width = slices.IndexFunc(heads, func(h string) bool { return oneOf(h, "highweight") }), len(heads)
	}
	root := &node{line: 1, nested: true, keyed: true}
	low, upper := *root, *root
	low.key, upper.key = "weights", "high_weights"
	for _, row := range rows[first:] {
		key := row.leaf(name, "").text
		switch {
		case len(row.cells) > width && isNumber(row.cells[width]):
			return nil, fmt.Errorf("line %d: %.40q has more than one number: if its decimal mark is a comma, quote the number or use a point", row.line, key)
		case oneOf(key, "switchheight"):
			root.items = append(root.items, row.leaf(weight, key))
		case high < 0:
			low.items = append(low.items, row.leaf(weight, key))
		default:
			if n := row.leaf(weight, key); n.text != "" {
				low.items = append(low.items, n)
			}
			if n := row.leaf(high, key); n.text != "" {
				upper.items = append(upper.items, n)
			}
		}
	}
	if root.items = append(root.items, &low); high >= 0 {
		root.items = append(root.items, &upper)
	}
	return root, nil
}

// wideTree reads a table with a feature in each column: its one row, or its fittest.
func (r *reading) wideTree(head row, rows []row) (*node, error) {
	list := &node{line: head.line, nested: true}
	for _, row := range rows {
		if row.numbers() == 0 {
			continue // a repeated header or a footnote
		}
		if len(row.cells) > len(head.cells) {
			return nil, fmt.Errorf("line %d has %d cells under %d headings: if its decimal mark is a comma, quote the numbers or use a point",
				row.line, len(row.cells), len(head.cells))
		}
		if len(list.items)*len(head.cells) > maxNodes {
			return nil, fmt.Errorf("the file has more than %d values", maxNodes)
		}
		object := &node{line: row.line, nested: true, keyed: true}
		for i, key := range head.cells {
			if key != "" {
				object.items = append(object.items, row.leaf(i, key))
			}
		}
		list.items = append(list.items, object)
	}
	if len(list.items) == 0 {
		return nil, fmt.Errorf("line %d names features, but no row of weights follows", head.line)
	}
	return r.fittest(list)
}

// fittest picks from a list of objects that each hold a set of weights.
func (r *reading) fittest(list *node) (*node, error) {
	if len(list.items) == 1 {
		return list.items[0], nil
	}
	var best *node
	top, column := math.Inf(-1), ""
	for _, object := range list.items {
		fitness, err := object.only("bestfitness maxfitness bestscore maxscore best")
		if fitness == nil && err == nil {
			fitness, err = object.only("fitness score")
		}
		if err != nil {
			return nil, err
		}
		if fitness == nil {
			return nil, fmt.Errorf("there are %d sets of weights, and line %d has no fitness to choose by: keep one", len(list.items), object.line)
		}
		value, err := parseNumber(fitness.text)
		if err != nil || math.IsNaN(value) || strings.Contains(fitness.text, ",") && grouped.MatchString(fitness.text) {
			return nil, fmt.Errorf("line %d: %s is %.40q, which is no plain number", fitness.line, fitness.key, fitness.text)
		}
		if best == nil || value > top {
			best, top, column = object, value, fitness.key
		}
	}
	r.note("took the fittest row of %d: line %d, with %s %v", len(list.items), best.line, column, top)
	return best, nil
}
