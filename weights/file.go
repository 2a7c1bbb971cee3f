package weights

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"stackwright/internal/textfile"
)

// This file writes and reads our own weight file, which is JSON. It guesses nothing.

// RunFile is the name of the weight file in a run folder.
const RunFile = "best.json"

// policyFields is a Policy without its methods, so that encoding/json goes by its fields.
type policyFields Policy

// MarshalJSON writes the policy as a weight file, with its format number.
func (p Policy) MarshalJSON() ([]byte, error) {
	if p.HasDefaultSearch() { // which a file does not spell out
		p.Beam = 0
		p.Timing = ""
	}
	return json.Marshal(struct {
		Format int `json:"format"`
		policyFields
	}{Format: NewestFormat, policyFields: policyFields(p)})
}

// Encode checks the policy, and returns its weight file. Every weight has its full precision.
func (p *Policy) Encode() ([]byte, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	data, err := json.MarshalIndent(p, "", "  ")
	if err != nil {
		return nil, err
	}
	return append(data, '\n'), nil
}

// Decode reads a weight file, and checks its policy. It refuses a file that is cut short, or that has
// no format number, an unknown key, a repeated key, a null, or a feature under another name than its own.
func Decode(data []byte) (*Policy, error) { return decode(data, false) }

// decode is Decode, for a whole file or for the base within one.
func decode(data []byte, isBase bool) (*Policy, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	var file struct {
		Format json.Number     `json:"format"`
		Rules  json.RawMessage `json:"rules"` // hides the policy's field, since rules have defaults to fill in
		Base   json.RawMessage `json:"base"`  // does too, since a base is a whole weight file
		policyFields
	}
	errSyntax := decodeStrictly(text, &file)
	// The format comes first, as a newer one is the true cause of any key that is not known.
	if err := CheckFormat(file.Format.String()); err != nil {
		return nil, err
	}
	if errSyntax != nil {
		return nil, errSyntax
	}
	if file.Format == "" {
		return nil, errors.New("the file has no format number")
	}
	p := (*Policy)(&file.policyFields)
	if file.Rules != nil {
		p.Rules, err = DecodeRules(file.Rules)
		if err != nil {
			return nil, err
		}
	}
	if file.Base != nil {
		if isBase {
			return nil, errBaseOfParams
		}
		p.Base, err = decode(file.Base, true)
		if err != nil {
			return nil, fmt.Errorf("its base: %w", err)
		}
	}
	if err := p.Check(); err != nil {
		return nil, err
	}
	return p, nil
}

// decodeStrictly decodes a text that is one JSON value, whose every key the target must have.
func decodeStrictly(text string, target any) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(target); err != nil {
		return explainJSONError(err, text)
	}
	if strings.TrimSpace(text[decoder.InputOffset():]) != "" {
		return errors.New("there is more after the end")
	}
	tokens := json.NewDecoder(strings.NewReader(text))
	tokens.UseNumber() // or one too large for a float would read as a null
	return checkMembers(tokens)
}

// explainJSONError puts an error of encoding/json in the words of the file, and not those of Go's types.
func explainJSONError(err error, text string) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is cut short")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at := max(syntax.Offset-1, 0) // the offset counts the byte that is wrong
		line := 1 + strings.Count(text[:at], "\n")
		rest, _, _ := strings.Cut(text[at:], "\n")
		return fmt.Errorf("line %d is not JSON, at %.20q: %w", line, rest, err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		// The field is a path, which also names the Go structs that are embedded.
		key := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
		if key == "" {
			return fmt.Errorf("found a JSON %.40s: want %s", mismatch.Value, describeType(mismatch.Type))
		}
		return fmt.Errorf("%s has a JSON %.40s: want %s", key, mismatch.Value, describeType(mismatch.Type))
	}
	if key, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok { // an error with no type of its own
		return unknownKeyError{quotedKey: key}
	}
	return err
}

type unknownKeyError struct{ quotedKey string }

func (e unknownKeyError) Error() string { return fmt.Sprintf("unknown key %.60s", e.quotedKey) }

// describeType says what JSON a Go type is decoded from.
func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "text in quotes"
	case reflect.Float64:
		return "a finite number"
	case reflect.Array, reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "members in braces"
	default:
		return "a whole number"
	}
}

// checkMembers reads one value of valid JSON, and refuses what encoding/json lets pass: a null, or a repeated key.
func checkMembers(decoder *json.Decoder) error {
	token, _ := decoder.Token() // the text is valid
	if token == nil {
		return errors.New("a value is null")
	}
	if _, opens := token.(json.Delim); !opens {
		return nil
	}
	seen := map[json.Token]bool{}
	for decoder.More() {
		if token != json.Delim('{') { // an item of a list
			if err := checkMembers(decoder); err != nil {
				return err
			}
			continue
		}
		key, _ := decoder.Token()
		if seen[key] {
			return fmt.Errorf("%.40q is given twice", key)
		}
		seen[key] = true
		if err := checkMembers(decoder); err != nil {
			return fmt.Errorf("in %.40q, %w", key, err)
		}
	}
	_, err := decoder.Token() // the closing bracket
	return err
}
