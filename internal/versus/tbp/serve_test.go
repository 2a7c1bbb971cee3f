package tbp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/testenv"
	"stackwright/internal/versus"
	"stackwright/weights"
)

func newBot(t testing.TB) *versus.Bot {
	player := testenv.Must(testenv.Must(weights.Shipped("dt20"))(t).Player())(t)
	return testenv.Must(versus.NewBot(player, 2))(t)
}

// start returns a start message with those keys, and a board whose lowest rows are drawn, top row first.
func start(keys string, rows ...string) string {
	var cells [board.TallHeight][board.Width]any
	for i, row := range rows {
		for x, c := range row {
			if c != '.' {
				cells[len(rows)-1-i][x] = string(c)
			}
		}
	}
	text, _ := json.Marshal(cells)
	return fmt.Sprintf(`{"type":"start",%s,"board":%s}`+"\n", keys, text)
}

func play(piece, orientation string, x, y int, spin string) string {
	const format = `{"type":"play","move":{"location":{"type":%q,"orientation":%q,"x":%d,"y":%d},"spin":%q}}` + "\n"
	return fmt.Sprintf(format, piece, orientation, x, y, spin)
}

const suggest = `{"type":"suggest"}` + "\n"

// converse returns the bot's answers to some input, after its info.
func converse(t *testing.T, input string) (answers []suggestionJSON) {
	t.Helper()
	var out bytes.Buffer
	if err := Serve(strings.NewReader(input), &out, newBot(t), "1"); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(out.String()) {
		var answer suggestionJSON
		if err := json.Unmarshal([]byte(line), &answer); err != nil {
			t.Fatal(err)
		}
		answers = append(answers, answer)
	}
	if answers[0].Type != infoKind {
		t.Fatalf("the first message is %q", answers[0].Type)
	}
	return answers[1:]
}

// positionAfter returns the bot's position after some input.
func positionAfter(t *testing.T, input string) versus.Position {
	t.Helper()
	var s server
	for line := range strings.Lines(input) {
		if err := s.handle(testenv.Must(parseMessage([]byte(line)))(t)); err != nil {
			t.Fatal(err)
		}
	}
	return *s.position
}

func TestAConversation(t *testing.T) {
	answers := converse(t, "\ufeff"+`{"type":"rules","randomizer":"new","board":5}`+"\r\n\n"+
		`{"type":"chat","move":[1],"piece":{}}`+"\n"+
		start(`"queue":["T"],"Queue":7,"randomizer":{"type":"new","bag_state":1}`,
			"xx........", "L...GGGGGG", "LL.GGGGGGG")+suggest+
		`{"type":"stop"}`+"\n"+`{"type":"new_piece","piece":"I"}`+"\n"+
		start(`"hold":null,"queue":[]`)+suggest+`{"type":"new_piece","piece":"O"}`+"\n"+suggest+
		`{"type":"quit"}`+"\nnothing is read after quit")
	if len(answers) != 4 || answers[0].Type != readyKind {
		t.Fatalf("%+v", answers)
	}
	spin := moveJSON{Location: locationJSON{Type: "T", Orientation: "south", X: 2, Y: 1}, Spin: "full"}
	if got := answers[1]; got.Moves[0] != spin || got.MoveInfo.Nodes == 0 || got.MoveInfo.Depth != 1 {
		t.Errorf("for a T slot: %+v", got)
	}
	if got := answers[2].Moves; got == nil || len(got) > 0 {
		t.Errorf("for an empty queue: %+v", got)
	}
	if got := answers[3].Moves; len(got) != 9 {
		t.Errorf("for an O: %+v", got)
	}
}

func TestAPlayLeadsToThePositionThatAStartWouldGive(t *testing.T) {
	tower := strings.Fields(strings.Repeat("G......... ", 30))
	for name, c := range map[string]struct{ played, want string }{
		"an empty hold takes the piece, and the next is played": {
			start(`"queue":["T","O","S"],"combo":3`) + play("O", "south", 1, 1, "none"),
			start(`"hold":"T","queue":["S"]`, "OO........", "OO........"),
		},
		"the same piece twice is no hold": {
			start(`"queue":["I","I"]`) + play("I", "west", 0, 1, "none"),
			start(`"queue":["I"]`, "I", "I", "I", "I"),
		},
		"a swap, and a spin that only the frontend's game has": {
			start(`"hold":"S","queue":["T"],"combo":1`, "..GGGGGGGG") + play("S", "south", 1, 1, "mini"),
			start(`"hold":"T","queue":[],"combo":2,"back_to_back":true`, ".SS"),
		},
		"far above the visible rows": {
			start(`"queue":["I"]`, tower...) + play("I", "east", 0, 32, "none"),
			start(`"queue":[]`, append(tower, "G", "G", "G", "G")...),
		},
		"an empty bag is a full one": {
			start(`"queue":["T"],"randomizer":{"type":"seven_bag","bag_state":["I","J","L","O","S","T","Z"]}`),
			start(`"queue":["T"],"randomizer":{"type":"general_bag","current_bag":{},` +
				`"filled_bag":{"I":1,"J":1,"L":1,"O":1,"S":1,"T":1,"Z":1}}`),
		},
		"new pieces empty the bag": {
			start(`"queue":[],"randomizer":{"type":"seven_bag","bag_state":["Z"]}`) +
				`{"type":"new_piece","piece":"Z"}` + "\n" + `{"type":"new_piece","piece":"I"}`,
			start(`"queue":["Z","I"],"randomizer":{"type":"general_bag",` +
				`"current_bag":{"I":0,"J":1,"L":1,"O":1,"S":1,"T":1,"Z":1},` +
				`"filled_bag":{"I":1,"J":1,"L":1,"O":1,"S":1,"T":1,"Z":1}}`),
		},
	} {
		got, want := positionAfter(t, c.played), positionAfter(t, c.want)
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s:\n%+v, want\n%+v", name, got, want)
		}
	}
}

func TestAStartSaysTheWholePosition(t *testing.T) {
	want := versus.Position{
		Board: board.Tall{0: 1 << 39, 9: 5}, Queue: []board.Piece{board.Z, board.I}, Held: board.I, Holding: true,
		Streak: board.Streak{Combo: 4, BackToBack: true}, HasBag: true, Dealt: 1<<board.Z | 1<<board.I,
	}
	line := testenv.Must(json.Marshal(encodeStart(&want)))(t)
	if got := positionAfter(t, string(line)); !reflect.DeepEqual(got, want) {
		t.Errorf("%+v, want %+v", got, want)
	}
}

// junk has input that must end the bot, and a part of the cause.
var junk = map[string]string{
	"hello":                                `line 1: "hello" is not a JSON object`,
	"\n[1]":                                `line 2: "[1]" is not a JSON object`,
	`{"type":"suggest"` + "\n}":            "line 1: ",
	"null":                                 `"type" is missing`,
	`{"type":3}`:                           `"type" has the wrong kind of value`,
	suggest:                                "send start first",
	play("T", "north", 4, 0, "none"):       "send start first",
	`{"type":"new_piece","piece":"TT"}`:    `"TT" is no piece`,
	`{"type":"start","queue":[]}`:          `"board" is missing`,
	start(`"queue":["T",null]`):            `queue: "" is no piece`,
	start(`"queue":"T"`):                   `"queue" has the wrong kind of value`,
	start(`"queue":[],"hold":"G"`):         `hold: "G" is no piece`,
	start(`"queue":[],"combo":-1`):         "combo must be 0 to",
	start(`"queue":[]`, "GGGGGGGGGG", "G"): "y = 1 is full",

	`{"type":"start","queue":[],"board":[[null]]}`:                              "must have 40 rows, not 1",
	strings.Replace(start(`"queue":[]`), "null,", "", 1):                        "must have 10 cells, not 9",
	strings.Replace(start(`"queue":[]`), "null", "1", 1):                        `"board" has the wrong kind of value`,
	start(`"queue":[],"randomizer":{"type":"seven_bag","bag_state":["?"]}`):     `randomizer: "?" is no piece`,
	start(`"queue":["T"]`) + `{"type":"play","move":{}}`:                        `"location" is missing`,
	start(`"queue":["T"]`) + play("T", "up", 4, 0, "none"):                      `unknown orientation "up"`,
	start(`"queue":["T"]`) + play("T", "north", 4, 0, "big"):                    `unknown spin "big"`,
	start(`"queue":["T"]`) + play("T", "north", 0, 0, "none"):                   "outside the board",
	start(`"queue":["T"]`) + play("T", "north", 4, 39, "none"):                  "outside the board",
	start(`"queue":["T"]`) + play("T", "south", 4, -1<<63, "none"):              "outside the board",
	start(`"queue":["T"]`, "G") + play("T", "north", 1, 0, "none"):              "on a filled cell",
	start(`"queue":["T","I"],"hold":"O"`) + play("I", "north", 4, 0, "none"):    "line 2: play: I is neither",
	start(`"queue":["T"]`) + `{"type":"stop"}` + "\n" + suggest:                 "line 3: suggest: no game",
	start(`"queue":[],"hold":"O"`) + play("O", "north", 4, 0, "none") + suggest: "O is neither",
}

func TestJunkEndsTheBotWithTheCause(t *testing.T) {
	bot := newBot(t)
	check := func(input, want string) {
		err := Serve(strings.NewReader(input), io.Discard, bot, "1")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.100q: %v, want %s", input, err, want)
		}
	}
	for input, want := range junk {
		check(input, want)
	}
	check(strings.Repeat(" ", 2*longestLine), "limit of 1 MB")
}

// FuzzMessages feeds both ends of the protocol. The bot may refuse its input, but whatever it says must be readable.
func FuzzMessages(f *testing.F) {
	for input := range junk {
		f.Add(input)
	}
	f.Add(start(`"queue":["T","I"],"combo":2147483647`, "GGGGGG") + play("I", "south", 8, 0, "full") + suggest)
	f.Add(`{"type":"suggestion","moves":[{"location":{"type":"O","orientation":"west","x":1,"y":0},"spin":"none"}]}`)
	bot := newBot(f)
	f.Fuzz(func(t *testing.T, input string) {
		if m, err := parseMessage([]byte(input)); err == nil {
			moves, _ := decodeSuggestion(m.object)
			for _, m := range moves {
				if again := moveOf(m.placed()).placed(); again != m.placed() {
					t.Errorf("%v became %v", m.placed(), again)
				}
			}
		}
		var out bytes.Buffer
		_ = Serve(strings.NewReader(input), &out, bot, "1")
		for line := range bytes.Lines(out.Bytes()) {
			m, err := parseMessage(line)
			if err == nil && m.kind == suggestionKind {
				_, err = decodeSuggestion(m.object)
			}
			if err != nil {
				t.Errorf("the bot said %s: %v", line, err)
			}
		}
	})
}
