// Command coverage prints the statement coverage of top folders from a profile of go test, and fails if one is too low.
//
//	coverage -min 85 PROFILE FOLDER...
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path"
	"strconv"
	"strings"
)

func main() {
	least := flag.Int("min", 0, "the percentage that each folder must reach")
	flag.Parse()
	if flag.NArg() < 2 {
		fmt.Fprintln(os.Stderr, "usage: coverage [-min PERCENT] PROFILE FOLDER...")
		os.Exit(2)
	}
	profile, err := os.Open(flag.Arg(0))
	if err == nil {
		err = report(os.Stdout, profile, flag.Args()[1:], *least)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

type block struct {
	statements int
	ran        bool
}

// read returns the blocks by their place. With -coverpkg, a profile has each block once for every package tested.
func read(profile io.Reader) (map[string]block, error) {
	blocks, lines := map[string]block{}, bufio.NewScanner(profile)
	for lines.Scan() {
		place, rest, _ := strings.Cut(lines.Text(), " ")
		if place == "mode:" {
			continue
		}
		size, runs, ok := strings.Cut(rest, " ")
		statements, err := strconv.Atoi(size)
		if !ok || err != nil {
			return nil, fmt.Errorf("not a line of a coverage profile: %q", lines.Text())
		}
		blocks[place] = block{statements, blocks[place].ran || runs != "0"}
	}
	return blocks, lines.Err()
}

// forTests reports whether a package is there only for tests to use. Such a package is not counted.
func forTests(name string) bool {
	return strings.HasSuffix(name, "test") || path.Base(name) == "conformance"
}

func report(out io.Writer, profile io.Reader, folders []string, least int) error {
	blocks, err := read(profile)
	if err != nil {
		return err
	}
	var failures []error
	for _, folder := range folders {
		ran, all := 0, 0
		for place, b := range blocks {
			if strings.HasPrefix(place, "tabwright/"+folder+"/") && !forTests(path.Dir(place)) {
				if all += b.statements; b.ran {
					ran += b.statements
				}
			}
		}
		if all == 0 {
			failures = append(failures, fmt.Errorf("the profile has no statement of %s", folder))
			continue
		}
		// Rounded down, so that a figure which fails never reads as the minimum.
		fmt.Fprintf(out, "%-10s %5.1f%% of %d statements\n", folder, float64(1000*ran/all)/10, all)
		if 100*ran < least*all {
			failures = append(failures, fmt.Errorf("the coverage of %s is below %d%%", folder, least))
		}
	}
	return errors.Join(failures...)
}
