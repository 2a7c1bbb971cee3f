package sim

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"stackwright/board"
	"stackwright/features"
	"stackwright/sim/internal/kernel"
	"stackwright/weights"
)

// Limits of a batch.
const (
	MaxJobs    = 1 << 22
	MaxJobSize = 1 << 32
	MaxPlayers = kernel.MaxPlayers
)

// Batch is jobs of one method under the same rules, with the players that play them. It travels as JSON.
type Batch struct {
	Method Method      `json:"method"`
	Rules  board.Rules `json:"rules"`

	// All the players share these. Formulas define those of Features that are not built in.
	Features []string          `json:"features"`
	Formulas features.Formulas `json:"formulas,omitempty"`
	Critic   *weights.Critic   `json:"critic,omitempty"`
	Beam     weights.Beam      `json:"beam,omitempty"`
	Timing   weights.Timing    `json:"measure,omitempty"`

	Players []Vectors `json:"players"`
	Tasks   []Task    `json:"tasks"`
}

// Vectors are one player's integers, as in a weights.Player: a weight for each of the batch's features.
type Vectors struct {
	Low          []int16 `json:"low"`
	High         []int16 `json:"high,omitempty"`
	SwitchHeight int     `json:"switch_height,omitempty"`
}

// Task is a job for one of a batch's players, on one seed.
type Task = taskOf[Job]

// taskOf is a task whose job is a J.
type taskOf[J Job] struct {
	Player int        `json:"player"` // an index into the batch's players
	Seed   board.Seed `json:"seed"`
	Job    J          `json:"job"`
}

// NewBatch returns a batch of those players, with no task yet.
// They must have the same beam, timing, formulas and critic.
func NewBatch(method Method, rules board.Rules, players ...*weights.Player) (*Batch, error) {
	b := &Batch{Method: method, Rules: rules}
	if len(players) == 0 {
		return b, nil
	}
	first := players[0]
	b.Formulas = first.Formulas
	b.Critic = first.Critic
	b.Beam = first.Beam
	b.Timing = first.Timing

	used, err := featuresInUse(players)
	if err != nil {
		return nil, err
	}
	b.Features = features.Names(used)
	for _, p := range players {
		if !playAlike(p, first) {
			return nil, errors.New("the players of a batch must have the same beam, measure, formulas and critic")
		}
		vectors, err := vectorsOver(used, p)
		if err != nil {
			return nil, err
		}
		b.Players = append(b.Players, vectors)
	}
	return b, nil
}

// playAlike reports whether two players can share a batch.
func playAlike(a, b *weights.Player) bool {
	return a.Beam == b.Beam && a.Timing == b.Timing && a.Critic == b.Critic && maps.Equal(a.Formulas, b.Formulas)
}

// featuresInUse returns the features that any of the players has, in the order of the table of all features.
func featuresInUse(players []*weights.Player) ([]*features.Feature, error) {
	all, err := players[0].Formulas.All()
	if err != nil {
		return nil, err
	}
	unused := func(f *features.Feature) bool {
		return !slices.ContainsFunc(players, func(p *weights.Player) bool { return slices.Contains(p.Features, f) })
	}
	return slices.DeleteFunc(all, unused), nil
}

// vectorsOver returns a player's weights in the order of a list of features, with 0 for those that it lacks.
func vectorsOver(list []*features.Feature, p *weights.Player) (Vectors, error) {
	if err := checkVectors(p); err != nil {
		return Vectors{}, err
	}
	v := Vectors{Low: make([]int16, len(list)), SwitchHeight: p.SwitchHeight}
	if len(p.High) > 0 {
		v.High = make([]int16, len(list))
	}
	for i, f := range p.Features {
		place := slices.Index(list, f)
		if place < 0 || slices.Contains(p.Features[:i], f) {
			return Vectors{}, fmt.Errorf("a player's feature %d is repeated, or is neither built in nor a formula", i)
		}
		v.Low[place] = p.Low[i]
		if v.High != nil {
			v.High[place] = p.High[i]
		}
	}
	return v, nil
}

func checkVectors(p *weights.Player) error {
	lowFits := len(p.Low) == len(p.Features)
	highFits := len(p.High) == 0 || len(p.High) == len(p.Features)
	if !lowFits || !highFits || p.SwitchHeight < 0 || p.SwitchHeight > board.MaxHeight {
		return errors.New("a policy does not fit its features")
	}
	return nil
}

// Check returns an error unless the batch is well formed.
func (b *Batch) Check() error {
	_, err := b.checkedPlayers()
	return err
}

// checkedPlayers checks the batch, and returns its players ready to play.
func (b *Batch) checkedPlayers() ([]*weights.Player, error) {
	if err := b.Rules.Check(); err != nil {
		return nil, err
	}
	shared := weights.Player{Beam: b.Beam, Timing: b.Timing, Critic: b.Critic}
	if err := cmp.Or(shared.Check(b.Rules), b.Timing.Check()); err != nil {
		return nil, err
	}
	if err := b.checkTasks(); err != nil {
		return nil, err
	}
	list, err := b.featureList()
	if err != nil {
		return nil, err
	}
	players := make([]*weights.Player, len(b.Players))
	for i, vectors := range b.Players {
		p := shared
		p.Features = list
		p.Low = vectors.Low
		p.High = vectors.High
		p.SwitchHeight = vectors.SwitchHeight
		if err := checkVectors(&p); err != nil {
			return nil, err
		}
		players[i] = &p
	}
	return players, nil
}

func (b *Batch) checkTasks() error {
	m, err := methodNamed(b.Method)
	if err != nil {
		return err
	}
	if len(b.Tasks) > MaxJobs {
		return fmt.Errorf("%d jobs are more than the limit of %d", len(b.Tasks), MaxJobs)
	}
	if len(b.Players) > MaxPlayers {
		return fmt.Errorf("%d players are more than the limit of %d", len(b.Players), MaxPlayers)
	}
	for _, task := range b.Tasks {
		if task.Player < 0 || task.Player >= len(b.Players) {
			return fmt.Errorf("a job has player %d, which is out of range", task.Player)
		}
	}
	return m.check(b)
}

// featureList returns the features that the batch names.
func (b *Batch) featureList() ([]*features.Feature, error) {
	all, err := b.Formulas.All()
	if err != nil {
		return nil, err
	}
	var list []*features.Feature
	for _, name := range b.Features {
		i := slices.IndexFunc(all, func(f *features.Feature) bool { return f.Name == name })
		if i < 0 || slices.Contains(list, all[i]) {
			return nil, fmt.Errorf("feature %.60q is unknown or repeated", name)
		}
		list = append(list, all[i])
	}
	return list, nil
}

// Part returns a batch of some of this one's tasks, with only the players that those need.
func (b *Batch) Part(tasks []Task) *Batch {
	part := *b
	part.Players = nil
	part.Tasks = nil
	places := map[int]int{} // of players in the part, by their places here
	for _, task := range tasks {
		if _, known := places[task.Player]; !known {
			places[task.Player] = len(part.Players)
			part.Players = append(part.Players, b.Players[task.Player])
		}
		task.Player = places[task.Player]
		part.Tasks = append(part.Tasks, task)
	}
	return &part
}

// Seeds returns the seed of each task.
func (b *Batch) Seeds() (seeds []board.Seed) {
	for _, task := range b.Tasks {
		seeds = append(seeds, task.Seed)
	}
	return seeds
}

// Size returns the games, steps or turns of all the jobs together.
func (b *Batch) Size() (size int64) {
	for _, task := range b.Tasks {
		size += task.Job.Size()
	}
	return size
}

// UnmarshalJSON reads a batch, whose method says what type its jobs have. The batch has yet to pass Check.
func (b *Batch) UnmarshalJSON(data []byte) error {
	type fields Batch // which lacks this method, so that it is not called again
	var message struct {
		fields
		Tasks json.RawMessage `json:"tasks"` // hides the field of that name in fields
	}
	if err := json.Unmarshal(data, &message); err != nil {
		return err
	}
	m, err := methodNamed(message.Method)
	if err != nil {
		return err
	}
	*b = Batch(message.fields)
	b.Tasks, err = m.decodeTasks(message.Tasks)
	return err
}

// ErrMisfit is the error for results that are not one for each job, of its method's type.
var ErrMisfit = errors.New("it does not fit its job")

// DecodeResults reads the JSON of the batch's results, and refuses any that its job cannot have.
// The batch must have passed Check.
func (b *Batch) DecodeResults(data []byte) ([]Result, error) {
	return methods[b.Method].decodeResults(b, data)
}

// ResultBytes returns the most that one result takes as JSON. The batch must have passed Check.
func (b *Batch) ResultBytes() int { return methods[b.Method].ResultBytes() }
