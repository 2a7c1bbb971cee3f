// Package cluster spreads a run's games over machines, through a NATS server.
//
// A coordinator cuts each batch into job messages on its JetStream work queue,
// which delivers each to one worker and redelivers it if that worker falls
// silent. Results and the workers' status go over plain NATS: a lost result only
// means that its job is sent again. Since a job's result depends on the job
// alone, none of this can change a run.
package cluster

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"time"
)

// version is that of the messages, with the tasks and results in them. Any change to their JSON must raise it.
const version = 10

// Subjects. A job's is jobsPrefix + identity + "." + run; the others end in the run.
const (
	jobsPrefix    = "stackwright.jobs."
	resultsPrefix = "stackwright.results."
	chunksPrefix  = "stackwright.chunks." // parts of large results
	receiptPrefix = "stackwright.receipts."
	runPrefix     = "stackwright.run." // asks a coordinator which batch it is on
	statusSubject = "stackwright.workers"
	rollCall      = "stackwright.rollcall" // asks every worker for its status now
)

// Limits that a message is checked against before it is used.
const (
	maxMessageBytes = 1 << 19
	maxMessageJobs  = 256
	maxNameBytes    = 200 // of a worker's name
)

// usualMessageBytes is what a message of several jobs, or of their results, is cut to.
// A slow link carries it in a beat.
const usualMessageBytes = 2 * chunkBytes

// envelopeBytes is the most that a message takes beside its jobs or results.
const envelopeBytes = 450

// beat is how often workers report, and mark their jobs as in progress.
const beat = 500 * time.Millisecond

// identity is what must be the same on every machine.
type identity struct {
	Version   int    `json:"version"`
	Signature string `json:"signature"`
}

// token is the identity as a part of a subject.
func (id identity) token() string { return fmt.Sprintf("v%d-%s", id.Version, id.Signature) }

// mismatch returns why a machine with the other identity cannot help, or "".
func (id identity) mismatch(other identity) string {
	const advice = "install the same release everywhere"
	switch {
	case other.Signature != id.Signature:
		return fmt.Sprintf("its bench signature is %.20q, not %q, so it would play other moves: %s",
			other.Signature, id.Signature, advice)
	case other.Version != id.Version:
		return fmt.Sprintf("its message version is %d, not %d: %s", other.Version, id.Version, advice)
	}
	return ""
}

// ticket names a part of a batch.
type ticket struct {
	Run   string `json:"run"`   // new each time a coordinator starts
	Batch int64  `json:"batch"` // counts up
	Part  int    `json:"part"`
}

// jobMessage asks a worker to play a part of a batch.
type jobMessage struct {
	identity
	ticket
	Kind string          `json:"kind"` // of game, which says what the Task is
	Task json.RawMessage `json:"task"`
}

// check returns an error unless the job is for a worker with that identity and that kind of game.
func (job *jobMessage) check(id identity, kind gameKind) error {
	if why := id.mismatch(job.identity); why != "" {
		return errors.New(why)
	}
	if !runName.MatchString(job.Run) {
		return fmt.Errorf("its run is named %.20q", job.Run)
	}
	if job.Kind != kind.name {
		return errors.New("it is of another kind of game")
	}
	return nil
}

// outcome is what came of a task: a list with a result for each of its games, unless there is a Failure.
type outcome struct {
	Results json.RawMessage `json:"results,omitempty"`
	Failure string          `json:"failure,omitempty"`
}

// resultMessage is a worker's answer to a jobMessage.
type resultMessage struct {
	identity
	ticket
	Worker string `json:"worker"`
	outcome
}

// statusMessage is a worker's heartbeat. Each coordinator answers with a verdict.
type statusMessage struct {
	identity
	Worker  string `json:"worker"`
	Kind    string `json:"kind"` // of game; it plays no other
	Threads int    `json:"threads"`
	Played  int64  `json:"played"` // since it started, in the kind's unit
	// OnlyRun is set by a coordinator's own threads, which serve no other run.
	OnlyRun string `json:"only_run,omitempty"`
}

// verdictMessage tells a worker whether a run wants it.
type verdictMessage struct {
	Run      string `json:"run,omitempty"`      // that wants the worker
	Unwanted string `json:"unwanted,omitempty"` // a run that does not
	Refusal  string `json:"refusal,omitempty"`
	Final    bool   `json:"final,omitempty"` // the worker should stop, even if another run would have it
}

// runName matches the names that are safe as a part of a subject.
var runName = regexp.MustCompile(`^[A-Za-z0-9]{1,64}$`)

func decode(data []byte, message any) error {
	if len(data) > maxMessageBytes {
		return fmt.Errorf("it has %d bytes, over the limit of %d", len(data), maxMessageBytes)
	}
	if err := json.Unmarshal(data, message); err != nil {
		return fmt.Errorf("it is malformed: %.100q", err.Error())
	}
	return nil
}

// encode marshals a message or a part of one, which cannot fail.
func encode(message any) []byte {
	data, _ := json.Marshal(message)
	return data
}
