package formula

import "cmp"

// Fixed has the elements of the steps that are the same for every move. A number is repeated for every column.
type Fixed map[*Node]*[Columns]int32

// FindFixed computes the fixed steps that some results need, on a board of that height.
func FindFixed(height int, results []*Node) Fixed {
	fixed := Fixed{}
	in := Inputs{Height: height}
	for _, n := range Steps(results...) {
		value := new(elements)
		switch {
		case n.Op == Constant || n.Op == BoardHeight || n.Op == ColumnIndex:
			for x := range n.N {
				value[x] = in.read(n, x)
			}
		case fixed[n.A] != nil && (n.B == nil || fixed[n.B] != nil):
			n.combine(value, fixed[n.A], cmp.Or(fixed[n.B], fixed[n.A]))
		default:
			continue
		}
		n.repeatSole(value)
		fixed[n] = value
	}
	return fixed
}
