package foreign

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// This file turns a table into a tree: CSV with any separator, Markdown, or columns of plain text.

type row struct {
	line  int
	cells []string
}

// cell returns the cell in a column, which is empty past the row's end.
func (r row) cell(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r row) find(matches func(cell string) bool) int { return slices.IndexFunc(r.cells, matches) }
func (r row) hasNumber() bool                         { return r.find(isNumber) >= 0 }
func isWords(cell string) bool                        { return cell != "" && !isNumber(cell) }

var (
	// decimalComma is a number with a comma inside it, and a space or the line's end on each side.
	decimalComma = regexp.MustCompile(`(^|[ \t])[-+]?\d+,\d+([eE][-+]?\d+)?([ \t]|$)`)
	// historyHeader starts a run's history.csv. A user's own game counts games where ours counts pieces.
	historyHeader = regexp.MustCompile(`^generation,(pieces|games),height,best_fitness`)

	errHistory = errors.New("this is a run's history, whose fittest row is only the luckiest: " +
		"use the best.json beside it")
)

func (r *reader) parseTable(text string) (*node, error) {
	if mdptetrisStart.MatchString(prefix(text, maxItems)) {
		r.namesAreOurs = true
		return parseMdptetris(text)
	}
	separator := separatorOf(text)
	rows, err := splitRows(text, separator)
	if err != nil {
		return nil, err
	}
	root := group("")
	leaveOut := func(title row) { root.add(group("", leaf("title", strings.Join(title.cells, " "), title.line))) }
	rows = slices.DeleteFunc(rows, func(line row) bool {
		isProse := len(line.cells) == 1 && separator != ' ' && isWords(line.cells[0]) && !r.known(line.cells[0])
		if isProse {
			leaveOut(line)
		}
		return isProse
	})
	first, names := r.firstData(rows)
	if first < 0 || first == len(rows) {
		return root, nil
	}
	var headings row
	if first > 0 && len(rows[first-1].cells) > max(names, 1) && (names >= 0 || !rows[first-1].hasNumber()) {
		headings = rows[first-1]
	}
	if historyHeader.MatchString(strings.Join(headings.cells, ",")) {
		return nil, errHistory
	}
	for _, title := range rows[:first] {
		if title.line != headings.line {
			leaveOut(title)
		}
	}
	rows = rows[first:]
	isOneColumn := !slices.ContainsFunc(rows, func(line row) bool { return len(line.cells) > 1 })
	if names >= 0 || isOneColumn || headings.find(r.known) < 0 && headings.find(isWeightsHeading) >= 0 {
		return root, addColumns(root, headings, rows, names)
	}
	// Headings that say nothing we know leave the numbers without names.
	if headings.find(r.known) < 0 && headings.find(isOtherKey) < 0 && len(r.options.Params) == 0 {
		headings = row{}
	}
	return root, addRows(root, headings, rows, separator)
}

func isWeightsHeading(cell string) bool { return weightsKey.MatchString(squash(cell)) }

// firstData returns the first row of numbers below any titles and headings, and its column of names. Either may be -1.
func (r *reader) firstData(rows []row) (first, names int) {
	const mostTitles = 50
	top := rows[:min(len(rows), mostTitles)]
	first = slices.IndexFunc(top, func(line row) bool { return line.find(r.known) >= 0 })
	if first >= 0 {
		names = rows[first].find(r.known)
		isOverNumber := first+1 < len(rows) && isNumber(rows[first+1].cell(names))
		if !rows[first].hasNumber() && (isOverNumber || count(rows[first].cells, r.known) > 1) {
			return first + 1, -1
		}
		// Rows just above with a number in the same place are data too, perhaps misspelt.
		numbers := rows[first].find(isNumber)
		for numbers >= 0 && first > 0 && isNumber(rows[first-1].cell(numbers)) {
			first--
		}
		return first, names
	}
	if first = slices.IndexFunc(top, func(line row) bool { return line.find(isWords) < 0 }); first >= 0 {
		return first, -1
	}
	first = slices.IndexFunc(top, row.hasNumber)
	if first < 0 || first > 0 && count(rows[first-1].cells, isOtherKey) > 1 { // a log, with dates or states
		return first, -1
	}
	return first, rows[first].find(isWords)
}

// addRows adds a set for each row.
func addRows(root *node, headings row, rows []row, separator rune) error {
	for _, r := range filter(rows, row.hasNumber) { // the others are repeated headings, or footnotes
		const mismatch = "line %d has %d cells under %d headings: %s"
		if headings.cells != nil && len(r.cells) > len(headings.cells) {
			return fmt.Errorf(mismatch, r.line, len(r.cells), len(headings.cells), decimalCommaAdvice)
		}
		if len(r.cells) < len(headings.cells) && separator == ' ' {
			return fmt.Errorf(mismatch, r.line, len(r.cells), len(headings.cells), "put no space in a heading")
		}
		set := group("")
		for column := range max(len(r.cells), len(headings.cells)) {
			key := headings.cell(column)
			if key == "" && r.cell(column) == "" {
				continue
			}
			if key == "" && headings.cells != nil {
				key = "index"
			}
			set.add(leaf(key, r.cell(column), r.line))
		}
		root.add(set)
	}
	return nil
}

const decimalCommaAdvice = "if its decimal mark is a comma, quote the number or use a point"

// addColumns adds a set for each column of numbers. Each number has the name on its row, unless names is -1.
func addColumns(root *node, headings row, rows []row, names int) error {
	// In our own export of two vectors, an empty cell is a feature that the one vector lacks.
	twoVectors := headings.find(func(cell string) bool { return highKey.MatchString(squash(cell)) }) >= 0
	width := slices.Max(mapped(rows, func(r row) int { return len(r.cells) }))
	for column := range width {
		set := group(cmp.Or(headings.cell(column), fmt.Sprint("column ", column+1)))
		if headings.cell(column) == "" && column < names && names < width-1 {
			set.key = "index" // as the weights come after the names
		}
		for _, r := range rows {
			item := leaf("", r.cell(column), r.line)
			if names >= 0 {
				item.key = r.cell(names)
			}
			followsNumber := column > 0 && isNumber(r.cell(column-1))
			if names >= 0 && column >= len(headings.cells) && item.isNumber() && followsNumber {
				return fmt.Errorf("line %d: %.40q has more than one number: %s", r.line, item.key, decimalCommaAdvice)
			}
			if item.text != "" || !twoVectors {
				set.add(item)
			}
		}
		if column != names {
			root.add(set)
		}
	}
	return nil
}

// separatorOf returns what separates the cells of most lines, or ' '.
func separatorOf(text string) rune {
	lines := strings.Split(prefix(text, sampleSize), "\n")
	best, most := ' ', 0
	// Each of these is likelier to stand inside a cell than the one before, so it must be twice as common to win.
	for _, separator := range "\t;|," {
		n := count(lines, func(line string) bool {
			if len(lines) > 2 || strings.Contains(line, " ") { // but a file of just "1,5" is two weights
				// Spaces are doubled, since two numbers' matches cannot share the one between them.
				line = decimalComma.ReplaceAllString(strings.ReplaceAll(line, " ", "  "), "${1}0$3")
			}
			return strings.ContainsRune(strings.TrimSpace(line), separator)
		})
		if n > 2*most {
			best = separator
			most = n
		}
	}
	return best
}

// splitRows returns the rows that hold anything.
func splitRows(text string, separator rune) (rows []row, err error) {
	if separator == ' ' {
		text = strings.ReplaceAll(text, "\t", " ")
	}
	in := csv.NewReader(strings.NewReader(text))
	in.Comma = separator
	in.LazyQuotes = true
	in.FieldsPerRecord = -1
	// Trimming makes a run of spaces one separator. It would do so to tabs too, and lose their empty cells.
	in.TrimLeadingSpace = separator != '\t'
	const cellsInRow = 8 // a row costs about as much as so many cells
	width := 0           // of the widest row, to which the others are filled up
	for (width+cellsInRow)*len(rows) <= maxValues {
		record, err := in.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		} else if len(record) > maxItems {
			return nil, fmt.Errorf("the table has more than %d columns", maxItems)
		}
		width = max(width, len(record))
		// A spreadsheet may put "=" before a cell, and empty cells after the last.
		cells := mapped(record, func(cell string) string { return unquote(strings.TrimPrefix(cell, "=")) })
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if end := slices.IndexFunc(cells, isNumber); separator == ' ' && end > 0 { // the words before it are one name
			cells = append([]string{strings.Join(cells[:end], " ")}, cells[end:]...)
		}
		if isBlankOrBorder := strings.Trim(strings.Join(cells, ""), "-=+: ") == ""; !isBlankOrBorder {
			line, _ := in.FieldPos(0)
			rows = append(rows, row{line: line, cells: cells})
		}
	}
	return nil, errTooMany
}
