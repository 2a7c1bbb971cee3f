//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

// Available lists the kinds that this CPU can run.
func Available() []Kind {
	kinds, x := []Kind{Go}, &cpu.X86
	if x.HasAVX2 {
		kinds = append(kinds, AVX2)
	}
	if x.HasAVX2 && x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512BITALG && x.HasAVX512VPOPCNTDQ {
		kinds = append(kinds, AVX512)
	}
	return kinds
}

func (k Kind) variants() (low, tall *variant) {
	switch k {
	case AVX2:
		return &avx2Low, &avx2Tall
	case AVX512:
		return &avx512Low, &avx512Tall
	default:
		return &plain, &plain
	}
}
