package foreign

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
)

// numPyStart is that of an .npy file whose header has a sane length, and whose items are plain numbers.
var numPyStart = regexp.MustCompile(`(?s)^.NUMPY(\x01\x00..?|\x02\x00..?\x00\x00)\{'descr': '[<>|](f[48]|[iu][1248])'`)

var errNumPy = errors.New("the .npy file is damaged, " +
	"or is no array of float32, float64 or integers in one or two dimensions")

// IsNumPy reports whether a file is one of NumPy's .npy files.
func IsNumPy(data []byte) bool { return bytes.HasPrefix(data, npy.Magic[:]) }

// NumPyText returns the array of an .npy file as a table, with a row on each line.
func NumPyText(data []byte) (text string, err error) {
	defer func() {
		if recover() != nil { // as the library does for some damaged files
			err = errNumPy
		}
	}()
	var array npy.Array
	if !numPyStart.Match(data) || npy.Read(bytes.NewReader(data), &array) != nil {
		return "", errNumPy
	}
	// Printing gives the numbers of any type, each with the digits that its type holds.
	numbers := strings.Fields(strings.Trim(fmt.Sprint(array.Data()), "[]"))
	shape := array.Shape()
	columns := shape[len(shape)-1]
	rows := len(numbers) / columns
	if len(shape) > 2 || rows*columns != len(numbers) || rows != append([]int{1}, shape...)[len(shape)-1] {
		return "", errNumPy
	}
	var table strings.Builder
	for row := range rows {
		for column := range columns {
			at := row*columns + column
			if array.Fortran() { // which stores a column at a time
				at = column*rows + row
			}
			table.WriteString(numbers[at] + " ")
		}
		table.WriteString("\n")
	}
	return table.String(), nil
}
