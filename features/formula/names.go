package formula

import "strings"

// NameOf returns what the formulas call a node, as a plain word in lower case, or "" if they have no such word for it.
// Different nodes may have the same name.
func (f *Formula) NameOf(n *Node) string {
	for s := f.scope; s != nil; s = s.outer {
		for _, name := range []string{s.fields[n], s.names[n]} {
			word := strings.ToLower(strings.Trim(name, "_"))
			if validName.MatchString(word) {
				return word
			}
		}
	}
	return ""
}
