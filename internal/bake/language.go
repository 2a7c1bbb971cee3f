package bake

import (
	"bytes"
	"embed"
	"fmt"
	"go/format"
	"path/filepath"
	"strings"
	"text/template"

	"stackwright/features/formula"
)

// Language is one that a bot can be baked in. Each has a folder of templates, and an entry in syntaxes
// or in scriptSyntaxes.
type Language string

// The languages.
const (
	Go         Language = "go"
	Cpp        Language = "cpp"
	Python     Language = "python"
	JavaScript Language = "js"  // for a library only
	Module     Language = "mjs" // JavaScript as an ES module, which is baked from the same templates
)

// languages gives the language for a name or a file's ending.
var languages = map[string]Language{
	"go":  Go,
	"cpp": Cpp, "c++": Cpp, "cc": Cpp, "cxx": Cpp, "hpp": Cpp, "h": Cpp,
	"python": Python, "py": Python,
	"js": JavaScript, "javascript": JavaScript, "cjs": JavaScript,
	"mjs": Module,
}

// ChooseLanguage returns the named language, or for "" the one that the file's
// ending implies, or failing that Go.
func ChooseLanguage(name, path string) (Language, error) {
	ending := strings.TrimPrefix(strings.ToLower(filepath.Ext(path)), ".")
	named := languages[strings.ToLower(name)]
	implied := languages[ending]
	switch {
	case name != "" && named == "":
		return "", fmt.Errorf("unknown language %.40q: use go, cpp, python, js or mjs", name)
	case named == JavaScript && implied == Module, named == Module && ending == "js":
		return Module, nil
	case named != "" && implied != "" && named != implied:
		return "", fmt.Errorf("--lang is %s, but the file's ending says %s", named, implied)
	case named != "":
		return named, nil
	case implied != "":
		return implied, nil
	case ending != "" && ending != "txt":
		return "", fmt.Errorf("the ending .%s is none of .go, .cpp, .py, .js and .mjs: say which language with --lang",
			ending)
	}
	return Go, nil
}

// syntaxes say how each compiled language writes the statements of a formula.
var syntaxes = map[Language]formula.Syntax{
	Cpp: {
		Number: "const int %s = %s;",
		List:   "const auto %s = %s;",
		Return: "return %s;",
		Each:   "each<%d>([&]([[maybe_unused]] int x) { return %s; })",
		Equal:  "int(%s == %s)",
		Less:   "int(%s < %s)",
		Table:  "constexpr int %s[] = {%s};",
	},
	Go: {
		Number: "%s := %s",
		List:   "%s := %s",
		Return: "return %s",
		Each:   "each(%d, func(x int) int { return %s })",
		Equal:  "one_if(%s == %s)",
		Less:   "one_if(%s < %s)",
		Table:  "var %s = []int{%s}",
	},
}

//go:embed templates
var templateFiles embed.FS

// render executes one of the language's templates, which may use the others in its folder.
func (lang Language) render(name string, data *source) ([]byte, error) {
	templates, err := template.New(name).
		Funcs(template.FuncMap{"join": join}).
		ParseFS(templateFiles, "templates/"+string(lang)+"/*.tmpl")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := templates.Execute(&out, data); err != nil {
		return nil, err
	}
	if lang == Go {
		return format.Source(out.Bytes())
	}
	return out.Bytes(), nil
}

// join writes numbers with a separator between them.
func join(separator string, numbers []int) string {
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = fmt.Sprint(number)
	}
	return strings.Join(texts, separator)
}
