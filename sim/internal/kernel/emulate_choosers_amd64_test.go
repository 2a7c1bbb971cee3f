//go:build !noasm

package kernel

// emulateChoosers has the machine interpret a variant's choosers.
func (m *machine) emulateChoosers(*variant) {}
