package tbp

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"stackwright/internal/versus"
)

type infoJSON struct {
	header
	Name     string   `json:"name"`
	Version  string   `json:"version"`
	Author   string   `json:"author"`
	Features []string `json:"features"`
}

type suggestionJSON struct {
	header
	Moves    []moveJSON   `json:"moves"`
	MoveInfo moveInfoJSON `json:"move_info"`
}

type moveInfoJSON struct {
	Nodes          int64 `json:"nodes"`
	NodesPerSecond int64 `json:"nps"`
	Depth          int   `json:"depth"`
}

var errNoGame = errors.New("no game is going on: send start first")

// server is the bot's end of a conversation.
type server struct {
	bot      *versus.Bot
	out      *json.Encoder
	position *versus.Position // nil between games
}

// Serve has the bot answer a frontend until that quits, or its input ends. The bot works only when it is asked for
// a suggestion. Input that breaks the protocol ends it with an error.
func Serve(in io.Reader, out io.Writer, bot *versus.Bot, version string) error {
	s := server{bot: bot, out: json.NewEncoder(out)}
	err := s.out.Encode(infoJSON{
		header: header{infoKind}, Name: "Stackwright", Version: version, Author: "The Stackwright authors",
		Features: []string{"randomizer", "move_info"},
	})
	if err != nil {
		return err
	}
	messages := newReader(in)
	for line := 1; ; line++ {
		m, err := messages.next()
		if errors.Is(err, io.EOF) || m.kind == quitKind {
			return nil
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
		if err := s.handle(m); err != nil {
			return fmt.Errorf("line %d: %s: %w", line, m.kind, err)
		}
	}
}

func (s *server) handle(m message) (err error) {
	switch m.kind {
	case rulesKind: // which name only a randomizer, and the bot plays under any
		return s.out.Encode(header{readyKind})
	case startKind:
		s.position, err = decodeStart(m.object)
		return err
	case stopKind:
		s.position = nil
		return nil
	case suggestKind:
		return s.suggest()
	case playKind:
		return s.play(m)
	case newPieceKind:
		return s.addPiece(m)
	default: // the protocol has a bot ignore what it does not know
		return nil
	}
}

func (s *server) suggest() error {
	if s.position == nil {
		return errNoGame
	}
	began := time.Now()
	suggestion := s.bot.Suggest(s.position)
	seconds := max(time.Since(began), time.Microsecond).Seconds() // a coarse clock may not have moved

	moves := make([]moveJSON, len(suggestion.Moves))
	for i, m := range suggestion.Moves {
		moves[i] = moveOf(m).encode()
	}
	speed := int64(float64(suggestion.Boards) / seconds)
	info := moveInfoJSON{Nodes: suggestion.Boards, NodesPerSecond: speed, Depth: suggestion.Depth}
	return s.out.Encode(suggestionJSON{header: header{suggestionKind}, Moves: moves, MoveInfo: info})
}

// play takes the frontend's word for a move and its spin, since its game may have other kicks and other spins.
func (s *server) play(m message) error {
	if s.position == nil {
		return errNoGame
	}
	var fields object
	if err := m.required("move", &fields); err != nil {
		return err
	}
	played, err := decodeMove(fields)
	if err != nil {
		return err
	}
	if err := s.position.Check(played.placed()); err != nil {
		return err
	}
	s.position.Play(played.placed())
	return nil
}

func (s *server) addPiece(m message) error {
	var letter string
	if err := m.required("piece", &letter); err != nil {
		return err
	}
	piece, err := parsePiece(letter)
	if err == nil && s.position != nil { // a frontend may deal on after a stop
		s.position.Add(piece)
	}
	return err
}
