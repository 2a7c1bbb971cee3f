//go:build !amd64 || noasm

package kernel

// Available lists the kinds that this CPU can run.
func Available() []Kind { return []Kind{Go} }

func (Kind) variants() (low, tall *variant) { return &plain, &plain }
