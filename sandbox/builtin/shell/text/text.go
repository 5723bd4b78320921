// Package text holds the shell's text and archive utilities, which follow GNU's in the C.UTF-8 locale.
package text

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"

	"tabwright/sandbox/builtin/shell/proc"
	"tabwright/sandbox/builtin/shell/text/archive"
	"tabwright/sandbox/builtin/shell/text/awk"
	"tabwright/sandbox/builtin/shell/text/diff"
	"tabwright/sandbox/builtin/shell/text/grep"
	"tabwright/sandbox/builtin/shell/text/sed"
)

// Commands returns the utilities by name.
func Commands() proc.Commands {
	all := proc.Commands{
		"awk":       awk.Main,
		"base64":    base64Main,
		"cmp":       diff.Cmp,
		"column":    column,
		"comm":      comm,
		"cut":       cut,
		"diff":      diff.Main,
		"egrep":     with(grep.Main, "-E"),
		"expr":      expr,
		"fgrep":     with(grep.Main, "-F"),
		"fold":      fold,
		"grep":      grep.Main,
		"gunzip":    with(archive.Gzip, "-d"),
		"gzip":      archive.Gzip,
		"head":      head,
		"join":      join,
		"md5sum":    checksum(md5.New),
		"nl":        nl,
		"od":        od,
		"paste":     paste,
		"patch":     diff.Patch,
		"rev":       rev,
		"sed":       sed.Main,
		"sha1sum":   checksum(sha1.New),
		"sha256sum": checksum(sha256.New),
		"sha512sum": checksum(sha512.New),
		"sort":      sortMain,
		"split":     split,
		"tac":       tac,
		"tail":      tail,
		"tar":       archive.Tar,
		"tr":        tr,
		"uniq":      uniq,
		"wc":        wc,
		"xxd":       xxd,
		"zcat":      with(archive.Gzip, "-dc"),
	}
	addBulky(all)
	return all
}

// with makes a command that always has an option.
func with(command proc.Command, option string) proc.Command {
	return func(p *proc.Proc) int {
		p.Args = append([]string{option}, p.Args...)
		return command(p)
	}
}
