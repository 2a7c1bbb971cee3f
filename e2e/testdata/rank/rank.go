package main

import (
	"bufio"
	"fmt"
	"os"
	"reflect"
	"strings"

	"game/bot"
)

// extras returns a word for each field that only some libraries have.
func extras(m bot.Choice) (words string) {
	for _, name := range []string{"Keys", "Spin", "Attack", "Combo", "BackToBack"} {
		word := ""
		if field := reflect.ValueOf(m).FieldByName(name); field.IsValid() {
			word = strings.ReplaceAll(strings.Trim(fmt.Sprint(field), "[]"), " ", ",")
		}
		if word == "" {
			word = "_"
		}
		words += word + " "
	}
	return words
}

func main() {
	r := bot.RULES
	fmt.Println(r.Objective, r.Height, r.Randomizer, r.MaxPieces, r.Points[0], r.Points[1], r.Points[2], r.Points[3],
		r.Preview, r.Hold, r.TopOut, r.Moves, r.Garbage)
	in := bufio.NewReader(os.Stdin)
	for {
		var cells, piece, next, held, bag, name string
		var count int
		var weight float64
		options := bot.Options{Weights: map[string]float64{}}
		if _, err := fmt.Fscan(in, &cells, &piece, &next, &held, &bag); err != nil {
			return
		}
		fmt.Fscan(in, &options.Beam, &options.Combo, &options.BackToBack, &count)
		for ; count > 0; count-- {
			fmt.Fscan(in, &name, &weight)
			options.Weights[name] = weight
		}
		fmt.Fscan(in, &count)
		if count >= 0 {
			options.Placements = make([][4][2]int, count)
		}
		for i := 0; i < 8*count; i++ {
			fmt.Fscan(in, &options.Placements[i/8][i/2%4][i%2])
		}
		rows := make([][]bool, (len(cells)+9)/10)
		for i, c := range cells {
			rows[i/10] = append(rows[i/10], c == '#')
		}
		letters := []string{strings.Trim(next, "_"), strings.Trim(held, "_")}
		if bag != "?" {
			letters = append(letters, strings.Trim(bag, "_"))
		}
		moves, err := bot.Rank(options, rows, piece, letters...)
		if err != nil {
			fmt.Print("error: ", err)
		}
		if best, _ := bot.ChooseWith(options, rows, piece, letters...); best != nil {
			moves = append([]bot.Choice{*best}, moves...)
		}
		for _, m := range moves {
			hold := 0
			if m.Hold {
				hold = 1
			}
			fmt.Print(hold, m.R, m.X, " ")
			for _, cell := range m.Cells {
				fmt.Print(cell[0], cell[1], " ")
			}
			fmt.Print(m.Score, " ", extras(m))
		}
		fmt.Println()
	}
}
