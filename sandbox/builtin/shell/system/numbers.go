package system

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"tabwright/sandbox/builtin/shell/cfmt"
	"tabwright/sandbox/builtin/shell/proc"
)

func yes(p *proc.Proc) int {
	line := "y\n"
	if len(p.Args) > 0 {
		line = strings.Join(p.Args, " ") + "\n"
	}
	for lines := strings.Repeat(line, 4096/len(line)+1); ; {
		p.Print(lines)
	}
}

func isDashes(arg string) bool { return arg == "--" }

func seq(p *proc.Proc) int {
	const spec = "+s|separator= w|equal-width f|format="
	// A negative number looks like an option, unless "--" comes before it.
	i := slices.IndexFunc(p.Args, func(arg string) bool {
		_, err := strconv.ParseFloat(arg, 64)
		return err == nil && arg[0] == '-'
	})
	if before, err := proc.ParseFlags(spec, p.Args[:max(i, 0)]); i >= 0 && err == nil && len(before.Args) == 0 {
		p.Args = slices.Concat(slices.DeleteFunc(slices.Clone(p.Args[:i]), isDashes), []string{"--"}, p.Args[i:])
	}
	f := p.Flags(spec)
	f.Need(1, 3)
	texts := [][]string{{"1", "1"}, {f.Args[0], "1"}, f.Args[:len(f.Args)-1]}[len(f.Args)-1]
	var numbers [3]float64
	decimals := 0
	for i, text := range slices.Concat(texts, f.Args[len(f.Args)-1:]) {
		var err error
		if numbers[i], err = strconv.ParseFloat(text, 64); err != nil {
			p.Fatal("invalid floating point argument: '%s'", text)
		}
		if _, fraction, _ := strings.Cut(text, "."); i < 2 {
			decimals = max(decimals, len(fraction))
		}
	}
	first, step, last := numbers[0], numbers[1], numbers[2]
	if step == 0 {
		p.Fatal("invalid Zero increment value: '%s'", texts[1])
	}
	format := func(n float64) string { return strconv.FormatFloat(n, 'f', decimals, 64) }
	padding := cfmt.Spec{Flags: "0", Precision: decimals}
	padding.Width = max(len(format(first)), len(format(last)), len(f.Args[0]), len(f.Args[len(f.Args)-1]))
	separator, padded, formatted := f.Value("s", "\n"), f.Has("w"), f.Has("f")
	steps := math.Floor((last-first)/step + 1e-9)
	for i := 0.0; i <= steps; i++ {
		text := format(first + i*step)
		if padded {
			text = padding.Float('f', first+i*step)
		} else if formatted {
			var err error
			text, err = cfmt.Printf(f.Value("f", ""), []string{text}, p.Zone)
			p.Must(err, "-f")
		}
		if i == steps {
			separator = "\n"
		}
		p.Print(text, separator)
	}
	return 0
}
