package cli

import (
	"github.com/spf13/pflag"

	"stackwright/internal/config"
	"stackwright/weights"
)

// Beam is the --beam flag of a command that plays stored weights. It takes the place of their own beam.
type Beam struct{ given *weights.Beam }

// Add adds the flag.
func (b *Beam) Add(flags *pflag.FlagSet) {
	key := config.BeamKey(&b.given)
	key.Default = ""
	key.Help += " (default: that of the weights)"
	Bind(flags, key)
}

// Apply returns the policy with the flag's beam, if that was given. It leaves its argument as it is.
func (b *Beam) Apply(p *weights.Policy) *weights.Policy {
	changed := *p
	changed.Beam = config.Or(b.given, p.Beam)
	return &changed
}

// Flag returns the flag as the user gave it, or "".
func (b *Beam) Flag() string {
	if b.given == nil {
		return ""
	}
	return "--beam " + config.BeamKey(&b.given).Text()
}
