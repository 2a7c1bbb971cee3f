package run

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stackwright/ga"
	"stackwright/internal/config"
	"stackwright/internal/testenv"
	"stackwright/internal/train"
	"stackwright/internal/train/own"
	"stackwright/internal/train/trainers"
)

// A wide run has so many parameters that its rows are archived every wideStretch generations or sooner.
const wideParams, wideStretch = 200, 50

func createWide(t *testing.T) *Run {
	params := []string{"mean_fitness"}
	for i := range wideParams - 1 {
		params = append(params, fmt.Sprint("p", i))
	}
	search := config.Search{Params: params, Population: 4, Algorithm: new(ga.Algorithm("ce"))}
	c := config.Config{HasProgram: true, Search: search}
	trainer := testenv.Must(trainers.Start(c, trainers.Env{Note: t.Logf, ReadRun: ReadConfig}))(t)
	r := testenv.Must(Create(filepath.Join(t.TempDir(), "run"), trainer, Limits{}))(t)
	t.Cleanup(r.Close)
	return r
}

// addRows adds those of some generations, whose figures come from a base.
func addRows(t *testing.T, r *Run, first, last int, base float64) {
	for generation := first; generation <= last; generation++ {
		record := train.Record{
			Generation: generation,
			Figures:    map[train.Column]float64{train.MeanFitness: base + float64(generation)},
			Weights:    slices.Repeat([]float64{-0.1234}, wideParams),
		}
		if err := r.addRecord(record); err != nil {
			t.Fatal(err)
		}
	}
}

func mustSave(t *testing.T, r *Run) {
	if err := r.save(); err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, r *Run, name string) []byte {
	return testenv.Must(os.ReadFile(r.Path(name)))(t)
}

func reopen(t *testing.T, r *Run) *Run {
	dir := r.Dir()
	r.Close()
	r = testenv.Must(Open(dir))(t)
	t.Cleanup(r.Close)
	return r
}

// checkRows checks that history.csv and the records both have so many rows of the base 0.
func checkRows(t *testing.T, r *Run, generations int) {
	t.Helper()
	table := testenv.Must(csv.NewReader(bytes.NewReader(readFile(t, r, historyFile))).ReadAll())(t)
	last := len(table[0]) - 1
	if table[0][last] != "mean_fitness" || table[0][len(firstColumns)] != "mean_fitness_weight" {
		t.Errorf("the header is %v", table[0])
	}
	var want, inFile, inRecords []string
	for generation := 1; generation <= generations; generation++ {
		want = append(want, fmt.Sprint(generation, " ", generation))
	}
	for _, row := range table[1:] {
		inFile = append(inFile, row[0]+" "+row[last])
	}
	err := r.EachRecord(func(record train.Record) {
		inRecords = append(inRecords, fmt.Sprint(record.Generation, " ", record.Figures[train.MeanFitness]))
	})
	if err != nil || !slices.Equal(inFile, want) || !slices.Equal(inRecords, want) {
		t.Errorf("the file has %v, and the records %v: %v", inFile, inRecords, err)
	}
}

func TestASaveDoesNotGrowWithTheHistory(t *testing.T) {
	r := createWide(t)
	empty := len(readFile(t, r, checkpointFile))
	addRows(t, r, 1, 10*wideStretch, 0)
	mustSave(t, r)
	before := testenv.Must(os.Stat(r.Path(historyFile)))(t)
	addRows(t, r, 10*wideStretch+1, 20*wideStretch, 0)
	mustSave(t, r)

	checkRows(t, r, 20*wideStretch)
	if grown := len(readFile(t, r, checkpointFile)) - empty; grown > mostRecent+100 {
		t.Errorf("the checkpoint grew by %d bytes", grown)
	}
	if !os.SameFile(before, testenv.Must(os.Stat(r.Path(historyFile)))(t)) {
		t.Error("history.csv was written anew")
	}
}

func TestRowsThatAKillLeftAreWrittenOver(t *testing.T) {
	r := createWide(t)
	addRows(t, r, 1, 2*wideStretch, 0)
	mustSave(t, r)
	addRows(t, r, 2*wideStretch+1, 6*wideStretch, 0.5)
	if err := r.saveCopies(); err != nil {
		t.Fatal(err)
	}
	r = reopen(t, r)
	addRows(t, r, 2*wideStretch+1, 4*wideStretch, 0)
	mustSave(t, r)
	checkRows(t, reopen(t, r), 4*wideStretch)
}

func TestALongHistoryOutlivesDamageToEitherFile(t *testing.T) {
	spoil := func(path string) error {
		data, _ := os.ReadFile(path)
		return os.WriteFile(path, bytes.Replace(data, []byte("0.1234"), []byte("0.4321"), 1), 0o644)
	}
	cut := func(path string) error { return os.Truncate(path, 5000) }
	for _, name := range []string{historyFile, archiveFile} {
		for i, damage := range []func(string) error{spoil, cut, os.Remove} {
			for _, running := range []bool{false, true} {
				if running && name == archiveFile && i == 0 { // that is found when the run is next opened
					continue
				}
				r := createWide(t)
				addRows(t, r, 1, 2*wideStretch, 0)
				mustSave(t, r)
				if err := damage(r.Path(name)); err != nil {
					t.Fatal(err)
				}
				if !running {
					r = reopen(t, r)
				}
				addRows(t, r, 2*wideStretch+1, 4*wideStretch, 0)
				mustSave(t, r)
				checkRows(t, reopen(t, r), 4*wideStretch)
			}
		}
	}
}

func TestARunWithoutItsOlderRowsIsRefused(t *testing.T) {
	r := createWide(t)
	addRows(t, r, 1, 2*wideStretch, 0)
	mustSave(t, r)
	mustSave(t, r)
	for _, name := range []string{historyFile, archiveFile} {
		if err := r.folder.Remove(name); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := Read(r.Dir()); err == nil || !strings.Contains(err.Error(), archiveFile) {
		t.Error(err)
	}
}

func TestSettingBackUndoesArchivedRows(t *testing.T) {
	r := createWide(t)
	addRows(t, r, 1, 2*wideStretch, 0)
	if err := testenv.Must(r.readLedger())(t).Trust("faulty"); err != nil {
		t.Fatal(err)
	}
	addRows(t, r, 2*wideStretch+1, 5*wideStretch, 0.5)
	mustSave(t, r)
	var bookmark Bookmark
	var read []int
	visit := func(record train.Record) { read = append(read, record.Generation) }
	errFirst := r.EachNewRecord(&bookmark, visit)

	if err := r.setBack(r.Generation()); err != nil {
		t.Fatal(err)
	}
	checkRows(t, r, 2*wideStretch)
	errAgain := r.EachNewRecord(&bookmark, visit)
	addRows(t, r, 2*wideStretch+1, 6*wideStretch, 0)
	errNew := r.EachNewRecord(&bookmark, visit)
	if errFirst != nil || errAgain != nil || errNew != nil || len(read) != (5+6)*wideStretch {
		t.Errorf("%d records were read: %v, %v, %v", len(read), errFirst, errAgain, errNew)
	}
	mustSave(t, r)
	checkRows(t, reopen(t, r), 6*wideStretch)
}

func TestOnlyALongHistoryThatWasCutShortIsRestored(t *testing.T) {
	r := createWide(t)
	addRows(t, r, 1, 2*wideStretch, 0)
	mustSave(t, r)
	whole := readFile(t, r, historyFile)
	cut := whole[:len(whole)/2]
	for _, c := range []struct {
		found    []byte
		restored bool
	}{
		{whole, false},
		{nil, true},
		{cut, true},
		{slices.Concat(cut, make([]byte, len(whole))), true},
		{slices.Concat(cut, []byte("mine")), false},
		{slices.Concat(whole, []byte("mine")), false},
	} {
		if err := os.WriteFile(r.Path(historyFile), c.found, 0o644); err != nil {
			t.Fatal(err)
		}
		want := c.found
		if c.restored {
			want = whole
		}
		restored := testenv.Must(r.restoreHistory())(t)
		if restored != c.restored || !bytes.Equal(readFile(t, r, historyFile), want) {
			t.Errorf("a file of %d bytes: restored is %v", len(c.found), restored)
		}
	}
}

func TestARunOfFormat3KeepsItsColumnsAndArchivesItsRows(t *testing.T) {
	r := createWide(t)
	row := strings.Repeat("1,", len(firstColumns)+wideParams-1) + "1\n"
	rows := strings.Repeat(row, 2*mostRecent/len(row))
	old := testenv.Must(decodeContents(readFile(t, r, checkpointFile)))(t)
	old = contents{format: 3, json: bytes.TrimSpace(old.json), rows: []byte(rows)}
	if err := r.folder.Write(checkpointFile, old.encode()); err != nil {
		t.Fatal(err)
	}

	r = reopen(t, r)
	games := &own.Local{Workers: 1, Score: func(_ context.Context, _ []string, trial train.Trial) (float64, error) {
		return trial.Weights[0], nil
	}}
	r.Limits = Limits{Generations: 2}
	testenv.Must(r.Tune(t.Context(), train.Machines{Own: games, Played: games.Played}))(t)

	text := readFile(t, r, historyFile)
	table := testenv.Must(csv.NewReader(bytes.NewReader(text)).ReadAll())(t) // which wants rows of one length
	if !bytes.Contains(text, []byte(rows)) || len(table) != 1+len(rows)/len(row)+2 || reopen(t, r).Rows.Archived == 0 {
		t.Errorf("%d rows", len(table))
	}
}

func TestTheRowsOfAMinimizedGameHaveItsOwnScores(t *testing.T) {
	h := history{Minimized: true}
	record := train.Record{Figures: map[train.Column]float64{}}
	record.SetCandidates([]float64{-1, -2, math.NaN(), -3, -10}, 5)
	row := h.formatRow(record)
	if row != "0,0,0,1,3,2,1,,,0,5,4\n" {
		t.Error(row)
	}
	if back := h.parseRow(strings.TrimSpace(row)); fmt.Sprint(back) != fmt.Sprint(record) {
		t.Error(back)
	}
}
