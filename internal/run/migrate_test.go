package run

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"stackwright/internal/testenv"
)

// countValues counts each value in decoded JSON, wherever it lies. It leaves out
// those that may be omitted, such as 0, the format of a policy, and a measure of noise that no search uses.
func countValues(counts map[any]int, value any) {
	switch value := value.(type) {
	case map[string]any:
		delete(value, "format")
		delete(value, "reliability")
		for _, child := range value {
			countValues(counts, child)
		}
	case []any:
		for _, child := range value {
			countValues(counts, child)
		}
	default:
		if value != nil && value != false && value != json.Number("0") {
			counts[value]++
		}
	}
}

func valuesIn(t *testing.T, checkpoint []byte) map[any]int {
	decoder := json.NewDecoder(bytes.NewReader(testenv.Must(decodeContents(checkpoint))(t).json))
	decoder.UseNumber()
	var decoded any
	if err := decoder.Decode(&decoded); err != nil {
		t.Fatal(err)
	}
	counts := map[any]int{}
	countValues(counts, decoded)
	return counts
}

// A key that a migration forgot would be dropped in silence, and its value with it.
func TestAMigrationLosesNoValue(t *testing.T) {
	testdata := filepath.Join(testenv.Root(), "e2e", "testdata")
	runs := testenv.Must(filepath.Glob(filepath.Join(testdata, "*", "checkpoint*")))(t)
	sweeps := testenv.Must(filepath.Glob(filepath.Join(testdata, "*", "*", "checkpoint*")))(t)
	if len(runs) == 0 || len(sweeps) == 0 {
		t.Fatal("no stored checkpoints")
	}
	for _, path := range slices.Concat(runs, sweeps) {
		old := testenv.Must(os.ReadFile(path))(t)
		c := testenv.Must(decodeCheckpoint(old))(t)
		newest := testenv.Must(c.encode())(t)
		kept := valuesIn(t, newest)
		for value, count := range valuesIn(t, old) {
			if kept[value] < count {
				t.Errorf("%s lost the value %v", path, value)
			}
		}
		if c.Elapsed > 0 && c.Trainer.Progress().Work > 0 && c.Rate == 0 {
			t.Errorf("%s has no rate", path)
		}

		again := testenv.Must(decodeCheckpoint(newest))(t)
		if !bytes.Equal(testenv.Must(again.encode())(t), newest) {
			t.Errorf("%s changes when it is read again", path)
		}
	}
}

func TestAnOldCheckpointOfAnotherShapeIsRefused(t *testing.T) {
	for _, text := range []string{
		`null`,
		`[]`,
		`{}`,
		`{"state": {}}`,
		`{"state": {"champion": {}, "stage": null}}`,
		`{"state": {"pieces": "many"}}`,
		`{"trainer": 1, "state": {}}`,
		`{"trainer": "own", "state": {"champion": 1}}`,
		`{"trainer": "critic", "state": {"champion": {}}}`,
		`{"trainer": "other", "state": {}}`,
	} {
		if _, err := decodeCheckpoint(contents{format: 2, json: []byte(text)}.encode()); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}
