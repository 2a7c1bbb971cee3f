package main

// writeChoosers writes the routines that choose among the moves that the sieve has rated.
func (b *builder) writeChoosers() {}

// declareChoosers writes their fields of the kernel's description of the variant.
func (v *variant) declareChoosers(line func(format string, args ...any)) {}
