package run

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"stackwright/internal/convert"
	"stackwright/weights"
)

// This file has all that is known of older checkpoints. They are turned into the newest format as they are read.
// It works on JSON's keys and not on Go's types, so that it stays right however those change.
//
// To add a format, raise newestFormat, and add the step from the format before it to migrations.

// migrations has, for each older format, the step to the next.
var migrations = map[int]func(checkpoint object, rows []byte) (newRows []byte, err error){
	1: fromFormat1,
	2: fromFormat2,
	3: fromFormat3,
}

// migrate returns a checkpoint file in the newest format.
func migrate(file contents) (contents, error) {
	if file.format == newestFormat {
		return file, nil
	}
	var checkpoint object
	if err := json.Unmarshal(file.json, &checkpoint); err != nil {
		return contents{}, err
	}
	if checkpoint == nil {
		return contents{}, errNoObject("checkpoint")
	}
	rows := file.rows
	for format := file.format; format < newestFormat; format++ {
		var err error
		rows, err = migrations[format](checkpoint, rows)
		if err != nil {
			return contents{}, fmt.Errorf("it does not hold what format %d does: %w", format, err)
		}
	}
	line, err := json.Marshal(checkpoint)
	return contents{format: newestFormat, json: line, rows: rows}, err
}

// fromFormat1 changes nothing. Format 2 only added settings, which a reader of format 1 would have ignored.
func fromFormat1(_ object, rows []byte) ([]byte, error) { return rows, nil }

// fromFormat2 gives all trainers one form of search and of champion.
func fromFormat2(checkpoint object, rows []byte) ([]byte, error) {
	var kind string
	if err := checkpoint.get("trainer", &kind); err != nil {
		return nil, err
	}
	state, err := checkpoint.child("state")
	if err != nil {
		return nil, err
	}
	if err := addRate(checkpoint, state); err != nil {
		return nil, err
	}
	switch kind {
	case "": // the first trainer had no name
		checkpoint.set("trainer", "weights")
		err = migrateWeights(state)
	case "own":
		err = migrateOwnGame(state)
	case "critic":
		err = migrateCritic(state)
	}
	if err != nil {
		return nil, err
	}
	checkpoint.set("state", state)

	// The history's header is no longer stored. An old one may name two columns alike.
	_, rows, _ = bytes.Cut(rows, []byte("\n"))
	return rows, nil
}

// fromFormat3 keeps the history's columns as they are. All its rows are in the checkpoint, and so none is archived.
func fromFormat3(checkpoint object, rows []byte) ([]byte, error) {
	checkpoint.set("history", map[string]bool{"lacks_mean": true})

	state, err := checkpoint.child("state")
	if err != nil || state["search"] == nil { // a critic has none
		return rows, err
	}
	search, err := state.child("search")
	if err != nil {
		return nil, err
	}
	if err := addScales(search); err != nil {
		return nil, err
	}
	state.set("search", search)
	checkpoint.set("state", state)
	return rows, nil
}

// addScales gives CMA-ES a scale of 1 for each coordinate. Its covariance held those, and gives them up as it goes on.
func addScales(search object) error {
	optimizer, err := search.child("optimizer")
	if err != nil || optimizer["covariance"] == nil {
		return err
	}
	var mean []float64
	if err := optimizer.get("mean", &mean); err != nil {
		return err
	}
	optimizer.set("scales", slices.Repeat([]float64{1}, len(mean)))
	search.set("optimizer", optimizer)
	return nil
}

// addRate works out the rate of a run that did not store it. Only runs of our simulator are that old.
func addRate(checkpoint, state object) error {
	if checkpoint["rate"] != nil || checkpoint["changed"] != nil { // new limits set the elapsed time back to 0
		return nil
	}
	var elapsed time.Duration
	if err := checkpoint.get("elapsed", &elapsed); err != nil {
		return err
	}
	var pieces float64
	if err := state.get("pieces", &pieces); err != nil {
		return err
	}
	if elapsed > 0 {
		checkpoint.set("rate", pieces/elapsed.Seconds())
	}
	return nil
}

func migrateWeights(state object) error {
	champion, err := state.child("champion")
	if err != nil {
		return err
	}
	stage, err := state.child("stage")
	if err != nil {
		return err
	}
	champion.rename("policy", "holder")
	champion.rename("length", "cost")
	champion.move("credit", stage, "credit")
	champion.move("height", stage, "validated_on")
	stage.move("effort", state, "effort")
	state.set("stage", stage)
	gatherSearch(state, champion)
	return nil
}

func migrateOwnGame(state object) error {
	champion, err := state.child("champion")
	if err != nil {
		return err
	}
	champion.rename("weights", "holder")
	champion.move("credit", state, "credit")
	state.rename("sample", "fingerprint")
	gatherSearch(state, champion)
	return nil
}

// gatherSearch puts the keys of a search under one key of their own.
func gatherSearch(state, champion object) {
	state.set("champion", champion)
	search := object{}
	for _, key := range []string{"optimizer", "generation", "effort", "champion"} {
		state.move(key, search, key)
	}
	state.set("search", search)
}

func migrateCritic(state object) error {
	champion, err := state.child("champion")
	if err != nil {
		return err
	}
	champion.rename("critic", "holder")
	champion.move("pieces", state, "validated_at")
	champion.set("estimate", true) // as all of a critic's validations are
	state.set("champion", champion)
	return nil
}

// adoptFinalScore takes the score of a finished run from its weight file.
// The earliest checkpoints left it to that file alone.
func (r *Run) adoptFinalScore() {
	if r.Stopped == "" || r.Final != nil {
		return
	}
	data, _ := r.read(weights.RunFile) // without it, Restore repeats the test
	saved, err := convert.Import(data, convert.Options{})
	if err == nil && reflect.DeepEqual(saved.Weights, r.Trainer.Best().Weights) {
		r.Final = saved.Score
	}
}

// object is a JSON object whose values are left as text, so that no number loses a digit.
type object map[string]json.RawMessage

// get decodes a key's value. Without the key, it leaves the target as it is.
func (o object) get(key string, target any) error {
	if o[key] == nil {
		return nil
	}
	return json.Unmarshal(o[key], target)
}

// child returns a copy of the object under a key.
func (o object) child(key string) (object, error) {
	var child object
	if err := o.get(key, &child); err != nil {
		return nil, err
	}
	if child == nil {
		return nil, errNoObject(key)
	}
	return child, nil
}

func errNoObject(name string) error { return fmt.Errorf("it has no %s", name) }

func (o object) set(key string, value any) {
	o[key], _ = json.Marshal(value) // every value here is plain, or was read from JSON
}

// move takes a key's value, if it has one, to a key of another object.
func (o object) move(key string, to object, newKey string) {
	value, found := o[key]
	if found {
		delete(o, key)
		to[newKey] = value
	}
}

func (o object) rename(key, newKey string) { o.move(key, o, newKey) }
