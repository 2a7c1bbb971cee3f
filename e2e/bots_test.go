//go:build unix

package e2e

import (
	"fmt"
	"image/gif"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

const (
	buildGo  = "echo 'module bot\ngo 1.18' > go.mod && go build -o bot bot.go"
	buildCpp = "g++ -std=gnu++17 -O1 -Wall -Wextra -Werror -o botpp bot.cpp"
)

func TestTheMainJob(t *testing.T) {
	testenv.Slow(t)
	s := newShell(t)
	out := s.ok("evolve", "proved to win always")
	if strings.Contains(out, "\x1b") || strings.Count(out, "\n") > 30 {
		t.Errorf("the log is not short and plain:\n%s", out)
	}
	s.ok(lastLine(out)+" && cp results/*/bot.go . && "+buildGo, "proved")
	graded := s.ok("play grade --all -- ./bot", "Accepted")
	figure := regexp.MustCompile(`in ([\d.]+) pieces`).FindStringSubmatch(graded)[1]
	mean := testenv.Must(strconv.ParseFloat(figure, 64))(t)
	if mean > 4.55 || mean < 4.33 {
		t.Error(graded)
	}
}

// transcripts returns a bot's answers to seeded bags, whether or not it has won by then.
func transcripts(s shell, bot string, games, pieces int) string {
	var script strings.Builder
	for game := range games {
		supply := board.NewSupply(board.Bag, board.Seed(game))
		script.WriteString("printf '%s\\r\\n'")
		for range pieces {
			script.WriteString(" " + supply.Deal().String())
		}
		fmt.Fprintf(&script, " W | %s 2>/dev/null\n", bot)
	}
	s.write("games.sh", script.String()+"true\n")
	return s.ok("sh games.sh")
}

func TestBakedBotsInEveryLanguage(t *testing.T) {
	testenv.Tool(t, "g++")
	python := testenv.Tool(t, "/usr/bin/python3", "python3") + " -SE"
	s := newShell(t)
	s.write("figure.txt", "T\n#.\n##\n#.\n\nL\n#.\n#.\n##\n")
	const figure = " --orientations figure.txt"
	s.ok("for f in go cpp py; do play bake"+figure+" -o bot.$f; done && "+buildGo+" && "+buildCpp, "proved")
	// The summary's mean and count follow from every move of every game.
	summary := func(bot string) string {
		games := testenv.Size("--games 100", "--all")
		out := s.ok("play grade "+games+figure+" -- "+bot+" 2>/dev/null", "Accepted")
		text, _, _ := strings.Cut(out, "the slowest")
		return text
	}
	want := summary("play" + figure)
	moves := transcripts(s, "play"+figure, 30, 3)
	for file, bot := range map[string]string{"bot.go": "./bot", "bot.cpp": "./botpp", "bot.py": python + " bot.py"} {
		if got := summary(bot); got != want || transcripts(s, bot, 30, 3) != moves {
			t.Errorf("%s plays otherwise: %s, want %s", file, got, want)
		}
		head := s.read(file)[:200]
		if !strings.Contains(head, `"judge"`) || !strings.Contains(head, "proved to win always") {
			t.Errorf("%s starts %q", file, head)
		}
		s.fails("echo junk | "+bot, "junk")
	}
	s.fails("play grade --all -- ./bot", "Wrong Answer") // under our own orientations
}

func TestBakedGoBotHasEveryFeatureAndBuildsWithOldGo(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	old := testenv.Tool(t, "/usr/lib/go-1.19/bin/go", "/usr/lib/go-1.18/bin/go", "go1.19", "go1.18")
	s := newShell(t)
	p := testenv.Must(weights.Shipped("bcts"))(t)
	p.High = testenv.Must(weights.Shipped("dt20"))(t).Weights
	p.SwitchHeight = 6
	p.Timing = weights.Before
	for i, f := range features.All() {
		p.Weights[f.Name] += float64(i%7-3) + 0.5
		p.High[f.Name] += float64(i%5-2)/8 + 0.06
	}
	p.Formulas = features.Formulas{"streaks": "attack + 3*combo*lines + was_back_to_back - held_t + played_i*lines"}
	p.Weights["streaks"] = 9
	s.write("all.json", string(testenv.Must(p.Encode())(t)))
	s.ok("play bake --weights all.json --limit 1000 -o bot.go")
	s.ok("unset GOROOT GOFLAGS && " + strings.Replace(buildGo, "go build", old+" build", 1))
	pieces := testenv.Size(120, 400)
	want := transcripts(s, "play --weights all.json", 3, pieces)
	if len(want) < 10*pieces || transcripts(s, "./bot", 3, pieces) != want {
		t.Errorf("the baked bot plays otherwise than these %d bytes", len(want))
	}
}

func TestNamesStayText(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "g++")
	python := testenv.Tool(t, "/usr/bin/python3", "python3")
	s := newShell(t)
	p := testenv.Must(weights.Shipped("judge"))(t)
	p.Name = "=1+1 \"\"\" ' */ coding: nope\n#error <script>\r\n\x1b[2J ??/ \\"
	s.write("w.json", string(testenv.Must(p.Encode())(t)))
	out := s.ok("for f in go cpp py; do play bake --weights w.json -o bot.$f; done")
	out += s.ok(buildGo + " && " + buildCpp + " && echo W | " + python + " bot.py")
	out += s.ok("for f in go c py csv; do evolve export --weights w.json -o w.$f; done && go vet w.go")
	s.write("main.c", `#include <stdio.h>
#include "w.c"
int main(void) { fputs(NAME, stdout); return WEIGHTS.lines > 1e9; }
`)
	inC := s.ok("gcc -std=c99 -Wall -Werror main.c && ./a.out")
	inPython := s.ok(python + ` -c 'import w; print(w.NAME, end="")'`)
	if inC != p.Name || inPython != p.Name {
		t.Error("the name changed")
	}
	if strings.Contains(out, "\x1b") || strings.Contains(s.read("w.csv"), "=") {
		t.Error("the name reached a terminal or a spreadsheet as it is")
	}
	s.ok("evolve --name '<script>x' --generations 1 --population 4 --out '<script>y'" + smallTest)
	if strings.Contains(s.read("<script>y/report.html"), "<script>") {
		t.Error("the report runs a name")
	}
}

func TestValidatorThroughDpipe(t *testing.T) {
	testenv.Tool(t, "dpipe")
	s := newShell(t)
	s.ok("echo SOTJI > in && touch ans && mkdir feedback && play bake -o bot.go && " + buildGo)
	s.finish(s.start("dpipe ./bot = play validator in ans feedback/"), 42)
	s.ok("cat feedback/judgemessage.txt", "Accepted")
	s.finish(s.start("echo 0 10 | play validator in ans feedback"), 43)
	s.ok("cat feedback/judgemessage.txt", "off the side")
}

func TestValidatorAndGraderAgree(t *testing.T) {
	s := newShell(t)
	s.ok("echo SOTJI > in && mkdir feedback && mkfifo toBot")
	for bot, verdict := range map[string]string{
		"play":                         "Accepted",
		"play; echo junk":              "Wrong Answer",
		"play; sleep 1.2; echo junk":   "Time Limit",
		"sleep 1.2; play":              "Time Limit",
		"sleep 0.6; play; sleep 0.6;:": "Time Limit",
	} {
		s.write("bot.sh", bot)
		graderStatus, validatorStatus := 1, 43
		if verdict == "Accepted" {
			graderStatus, validatorStatus = 0, 42
		}
		s.finish(s.start("play grade --sequence SOTJI -- sh bot.sh"), graderStatus, verdict)
		s.finish(s.start("sh bot.sh < toBot | play validator --time-limit 1s in none feedback > toBot"), validatorStatus)
		s.ok("cat feedback/judgemessage.txt", verdict)
	}
}

func TestValidatorLeavesTimeToTheJudgeSystem(t *testing.T) {
	t.Parallel() // it mostly waits
	s := newShell(t)
	s.ok("echo SOTJI > in && mkdir feedback && mkfifo toBot")
	s.finish(s.start("(sleep 1.2; play) < toBot | play validator in none feedback > toBot"), 42)
}

func TestWrongBotsGetTheirVerdicts(t *testing.T) {
	s := newShell(t)
	for bot, wants := range map[string][]string{
		"read p; echo 0 10; read p":       {"Wrong Answer", "off the side", "+----------+"},
		"while read p; do echo 0 1; done": {"Wrong Answer", "over the top", "|#"},
		"play | tr a a":                   {"Time Limit", "flush"},
		"play; sleep 60":                  {"Time Limit", "still running"},
		"play; exit 1":                    {"Runtime Error", "exit status 1"},
		"echo oops >&2; kill -SEGV $$":    {"Runtime Error", "oops"},
		"true":                            {"Wrong Answer", "ended"},
		"yes":                             {"Wrong Answer"},
		"yes ''":                          {"Wrong Answer", "floods"},
		"yes >&2":                         {"Time Limit"},
		"exec >&-; sleep 60":              {"Time Limit"},
	} {
		s.write("bot.sh", bot)
		s.fails("play grade --time-limit 700ms -- sh bot.sh", wants...)
	}
	// The last of these moves would complete a row, but sticks out at the top.
	s.write("bot.sh", "echo 2 1 2 6 2 5 2 9 2 1 2 8 3 3 0 5 2 1 2 7 2 1 2 4 0 4 3 10 3 7 0 5 2 1 0 9 2 4 "+
		"2 1 2 7 2 8 2 3 2 1 1 6 1 7 2 2 2 8 0 1 0 4 2 3 0 9 2 5 0 1 0 5 2 7 0 3 3 9 2 4 1 1 1 7; sleep 60")
	s.fails("play grade --sequence ZSIOJTLJTSOLZIZILOTJSJSTLOIZLIZOJSTZJLIOS -- sh bot.sh",
		"Wrong Answer", "piece 41", "over the top")
	s.fails("play grade -- ./absent", "cannot start")
	s.write("bad.json", `{"holes": 1, "lines": -9}`)
	replay := lastLine(s.fails("play prove --limit 20k --weights bad.json", "loses"))
	s.fails(replay, "Runtime Error", "fits nowhere")
	s.fails("play bake --limit 20k --weights bad.json -o bad.py", "--lang go")
}

func TestGraderLeavesNoProcess(t *testing.T) {
	testenv.Tool(t, "setsid")
	s := newShell(t)
	s.write("bot.sh", "sleep 60 & echo $! >> pids\nsetsid sleep 60 & echo $! >> pids\nexec play")
	s.ok("play grade --games 3 -- sh bot.sh", "Accepted")
	for word := range strings.FieldsSeq(s.read("pids")) {
		if pid, _ := strconv.Atoi(word); syscall.Kill(pid, 0) == nil {
			t.Errorf("process %d is still there", pid)
		}
	}
}

func TestJSONOutputs(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	v := s.json("play eval --weights bcts --games 3 --max-pieces 100")
	if v["capped"] != 3.0 || v["games"] != 3.0 || v["pieces"] != 300.0 || v["kernel"] == nil || v["stderr"] == nil {
		t.Error(v)
	}
	v = s.json("play eval --weights lee --height 8 --estimate")
	if v["estimate"] != true || v["games"] != nil || v["stderr"].(float64) > 0.05*v["mean"].(float64) {
		t.Error(v)
	}
	v = s.json("play prove")
	if v["always_wins"] != true || v["worst"].(float64) > 7 || v["mean"].(float64) > 4.38 {
		t.Error(v)
	}
	const position = `echo '{"height": 6, "board": ["####..####"], "piece": "O", "other": 1}'` +
		" | play explain --weights bcts"
	v = s.json(position)
	best := v["best"].(map[string]any)
	if best["x"] != 5.0 || len(v["moves"].([]any)) != 9 ||
		len(best["features"].(map[string]any)) != len(features.All()) || fmt.Sprint(best["after"]) != "[....##....]" {
		t.Error(best)
	}
	s.ok(position, "|####OO####|", "eroded_cells")
}

func TestShowingCommands(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.ok("play compare bcts lee --height 7 --games 300", "bcts beats lee by more than noise")
	s.ok("play compare bcts bcts --height 7 --games 30", "within noise")
	s.ok("play weights", "dellacherie", "judge", "proved")
	s.ok("evolve features", "near_complete_rows", "classic")
	s.ok("play bench --time 1ms --only dt,tree", "signature go")
	s.ok("play watch --weights bcts --max-pieces 30 --gif game.gif", "30 pieces")
	if film := testenv.Must(gif.DecodeAll(strings.NewReader(s.read("game.gif"))))(t); len(film.Image) <= 30 {
		t.Errorf("%d frames", len(film.Image))
	}
}

func TestBadInput(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("zero.json", `{"holes": 0}`)
	s.write("typo.toml", "populaton = 40\n")
	s.write("mine.json", `{"holes": -1}`)
	for line, want := range map[string]string{
		"evolve --population 1":                          "4 to",
		"evolve --features holes,bumpyness":              `"bumpiness"`,
		"evolve --height 3":                              "4 to 24",
		"evolve --time 5":                                "unit",
		"evolve --workers 0":                             "--nats",
		"evolve --algo sgd":                              "ce, cmaes, ga, random or simple",
		"evolve --points 1,2,3,4":                        "--objective score",
		"evolve --config typo.toml":                      `"population"`,
		"evolve --from bcts --features classic":          "landing_height",
		"evolve --out .":                                 "not empty",
		"evolve resme x":                                 `"resume"`,
		"evolve resume absent":                           "no run",
		"STACKWRIGHT_KERNEL=mmx evolve":                  "mmx",
		"play eval --weights zero.json":                  "zero",
		"play eval --estimate --objective score":         "survival",
		"play eval --weights lee --precision 0":          "precision",
		"play grade --sequence SS -- play":               "second S",
		"play bake -o bot.java":                          "--lang",
		"play < /dev/null":                               "closed",
		"echo '{}' | play explain":                       "line 1",
		"evolve export --weights mine.json -o mine.json": "being read",
	} {
		s.fails(line, want)
	}
	if out := s.ok("ls"); out != "mine.json\ntypo.toml\nzero.json\n" {
		t.Errorf("bad input left files behind: %s", out)
	}
}
