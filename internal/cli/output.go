package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stackwright/internal/atomicfile"
	"stackwright/internal/run"
	"stackwright/internal/run/sweep"
	"stackwright/internal/textfile"
	"stackwright/internal/words"
)

// Output is a file that the user asked for.
type Output struct {
	Path string // "" or "-" for stdout
	// Format is what will be written: a key of formatEndings.
	Format string
	// Inputs are the files that the command reads.
	Inputs []string
}

// formatEndings gives the endings that name each format. An ending that is not
// here, such as .txt, names none, and suits any.
var formatEndings = map[string]string{
	"json":      ".json",
	"csv":       ".csv",
	"toml":      ".toml",
	"html":      ".html .htm",
	"gif":       ".gif",
	"png":       ".png",
	"svg":       ".svg",
	"pdf":       ".pdf",
	"mdptetris": "",
	"text":      "",
	"js":        ".js .cjs",
	"mjs":       ".mjs .js",
	"go":        ".go",
	"python":    ".py .pyw",
	"cpp":       ".cpp .cc .cxx .hpp .h",
	"c":         ".c .h .cpp .cc .cxx .hpp",
	// No command writes these.
	"another": ".ts .java .kt .cs .rs .rb .swift .lua .php .pl .hs .jl .r .m .sh .bat .ps1 .css " +
		".yaml .yml .xml .ini .tsv .jsonl .npy .npz .pkl .mat .parquet .xls .xlsx .ods .md .tex .rtf .doc .docx " +
		".ipynb .ps .eps .jpg .jpeg .bmp .tif .tiff .webp .apng .mp4 .mov .avi .webm .zip .gz .tar .exe",
}

// IsStdout reports whether no file was named.
func (o Output) IsStdout() bool { return o.Path == "" || o.Path == "-" }

// Check refuses a file that is an input or belongs to a run or a sweep, or whose ending names another format.
func (o Output) Check() error {
	if o.IsStdout() {
		return nil
	}
	if o.isAnInput() {
		return fmt.Errorf("%s is a file being read: choose another file", words.Plain(o.Path))
	}
	if owner := ownerOf(o.Path); owner != "" {
		return fmt.Errorf("%s belongs to %s, which is never overwritten: choose another file",
			words.Plain(o.Path), owner)
	}
	return o.checkEnding()
}

func (o Output) isAnInput() bool {
	target, err := os.Stat(o.Path)
	if err != nil || !target.Mode().IsRegular() {
		return false
	}
	return slices.ContainsFunc(o.Inputs, func(input string) bool {
		source, err := os.Stat(input)
		return err == nil && os.SameFile(source, target)
	})
}

func (o Output) checkEnding() error {
	ending := strings.ToLower(filepath.Ext(o.Path))
	names := func(format string) bool { return slices.Contains(strings.Fields(formatEndings[format]), ending) }
	for format := range formatEndings {
		if names(format) && !names(o.Format) {
			return fmt.Errorf("%s would hold %s, but the ending %s names another format: choose another ending",
				words.Plain(o.Path), o.Format, ending)
		}
	}
	return nil
}

// ownerOf returns "a run" or "a sweep" if a write to path would reach a file of one, and otherwise "".
func ownerOf(path string) string {
	target, _ := atomicfile.Resolve(path) // if that fails, so will the write
	for _, path := range []string{path, target} {
		dir := filepath.Dir(path)
		name := strings.ToLower(filepath.Base(path)) // some file systems ignore case
		name = strings.TrimSuffix(name, atomicfile.TempSuffix)
		switch {
		case run.Owns(dir, name):
			return "a run"
		case sweep.Owns(dir, name):
			return "a sweep"
		}
	}
	return ""
}

// CheckUnnamed is Check for a file whose name the user did not give. It may replace only what isOurs knows.
func (o Output) CheckUnnamed(isOurs func(content []byte) bool, advice string) error {
	if err := o.Check(); err != nil {
		return err
	}
	info, err := os.Stat(o.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		if old, err := textfile.Read(o.Path); err == nil && isOurs(old) {
			return nil
		}
	}
	return fmt.Errorf("%s was not drawn by this command, so it is not overwritten: move it, or %s",
		words.Plain(o.Path), advice)
}

// IsReportOf reports whether a write would reach the report in that folder, and not a file that it links to.
func (o Output) IsReportOf(dir string) bool {
	target, err := atomicfile.Resolve(o.Path)
	if err != nil || filepath.Base(target) != run.ReportFile {
		return false
	}
	want, errWant := os.Stat(dir)
	got, errGot := os.Stat(filepath.Dir(target))
	return errWant == nil && errGot == nil && os.SameFile(want, got)
}

// CheckBeside is Check for the file of a flag that adds to what a command prints, before long work.
// Its folder must exist.
func (o Output) CheckBeside(flag string) error {
	info, err := os.Stat(o.Path)
	isFolder := err == nil && info.IsDir()
	if o.Path == "-" || isFolder {
		return fmt.Errorf("%s needs the name of a file", flag)
	}
	if _, err := os.Stat(filepath.Dir(o.Path)); err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	return o.Check()
}

// Write checks the output, and writes it.
func (o Output) Write(cmd *cobra.Command, data []byte) error {
	if o.IsStdout() {
		_, err := cmd.OutOrStdout().Write(data)
		return err
	}
	if err := o.Check(); err != nil {
		return err
	}
	return atomicfile.Write(o.Path, data)
}
