module stackwright/sim/internal/kernel/gen

go 1.26.0

require (
	github.com/mmcloughlin/avo v0.6.0
	stackwright v0.0.0
)

replace stackwright => ../../../..

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/dustin/go-humanize v1.1.0 // indirect
	golang.org/x/mod v0.43.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
)
