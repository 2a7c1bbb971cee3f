package convert

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stackwright/internal/suggest"
	"stackwright/internal/textfile"
	"stackwright/weights"
)

// Folder is where Find looks for weight files by name, under the working directory.
const Folder = "weights"

// Found is a policy and where it came from.
type Found struct {
	*weights.Policy
	Path  string   // of its file; "" for a shipped policy
	Notes []string // on how the file was read, to show to the user
	// Parameters is what the file holds, if Policy is those parameters applied to their base. Otherwise it is nil.
	Parameters *weights.Policy
}

// Names lists the names that Find knows: the shipped ones, and the JSON files in Folder.
func Names() []string {
	names := weights.ShippedNames()
	paths, _ := filepath.Glob(filepath.Join(Folder, "*.json")) // the pattern is well formed
	for _, path := range paths {
		names = append(names, strings.TrimSuffix(filepath.Base(path), ".json"))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Find loads a file, a run folder's best policy, a name in Folder, or a shipped name, whichever comes first.
// It reads a file as Read does. Unless parameters are asked for, it applies those that have a base, if they fit it.
func Find(spec string, o Options) (Found, error) {
	if path := findFile(spec); path != "" {
		return load(path, o)
	}
	if slices.Contains(weights.ShippedNames(), spec) {
		p, err := weights.Shipped(spec)
		return Found{Policy: p}, err
	}
	return Found{}, notFound(spec)
}

// findFile returns the path of the first file that spec can stand for, or "".
func findFile(spec string) string {
	if spec == "" {
		return ""
	}
	paths := []string{
		spec,
		filepath.Join(spec, weights.RunFile),
		filepath.Join(Folder, spec+".json"),
		filepath.Join(Folder, spec),
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() {
			return path
		}
	}
	return ""
}

func load(path string, o Options) (Found, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return Found{}, err
	}
	o.Path = path
	read, err := Read(data, o)
	if err != nil {
		return Found{}, fmt.Errorf("%s: %w", path, err)
	}
	found := Found{Policy: read.Policy, Path: path, Notes: read.Notes}
	if found.Name == "" {
		found.Name = nameFromPath(path)
	}
	wantsParameters := len(o.Params) > 0 || o.AnyParams
	if applied := found.Applied(); found.Base != nil && !wantsParameters && applied.Check() == nil {
		found.Parameters = found.Policy
		found.Policy = applied
	}
	if looksLikePenalties(found.Policy) {
		found.Notes = append(found.Notes, "no weight is negative, and the highest score plays: "+
			"if some are penalties, evolve import can change their signs, with --negate=a,b or --negate for all")
	}
	return found, nil
}

// nameFromPath returns the name for a policy that has none: that of its file, without the ending.
func nameFromPath(path string) string {
	return strings.TrimSuffix(fileName(path), filepath.Ext(fileName(path)))
}

// fileName returns the last part of a path, as text that JSON can hold.
func fileName(path string) string { return strings.ToValidUTF8(filepath.Base(path), "?") }

// looksLikePenalties reports whether a policy rewards holes, and punishes nothing.
func looksLikePenalties(p *weights.Policy) bool {
	for _, weight := range p.Weights {
		if weight < 0 {
			return false
		}
	}
	return !p.TunedInOwnGame() && p.Weights["holes"] > 0
}

// notFound returns the error that suits what spec seems to be: a folder, a path or a name.
func notFound(spec string) error {
	info, err := os.Stat(spec)
	switch {
	case err == nil && info.IsDir():
		return fmt.Errorf("the folder %s has no %s", spec, weights.RunFile)
	case strings.ContainsAny(spec, `./\`):
		return fmt.Errorf("cannot read weights: %w", err)
	}
	return fmt.Errorf("no weight file, run folder or shipped weights named %.60q: %s",
		spec, suggest.Hint(spec, Names()))
}
