package pgserver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

// BinVariable names the environment variable that, when set, is the only place searched for PostgreSQL.
const BinVariable = "BURSAR_POSTGRES_BIN"

const (
	oldestVersion = 15
	anyVersion    = 0

	installAdvice = `Install it with one of
  sudo apt-get install postgresql
  sudo dnf install postgresql-server postgresql-contrib
  brew install postgresql@17
or set ` + BinVariable + ` to the directory that holds initdb, or DATABASE_URL to a server of your own`
)

var versionPattern = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// findPrograms returns the directory of the wanted major version, or of the newest for anyVersion.
func (c *cluster) findPrograms(ctx context.Context, wanted int) (string, error) {
	best, bestVersion := "", oldestVersion-1
	for _, bin := range candidates() {
		version := c.versionIn(ctx, bin)
		if wanted != anyVersion && version == wanted {
			return bin, nil
		}
		if version > bestVersion {
			best, bestVersion = bin, version
		}
	}
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case wanted != anyVersion:
		return "", fmt.Errorf("this database needs PostgreSQL %d, which was not found. "+
			"Install that version, or set %s to the directory that holds its initdb", wanted, BinVariable)
	case best == "":
		return "", fmt.Errorf("PostgreSQL %d or later was not found. %s", oldestVersion, installAdvice)
	}
	return best, nil
}

// versionIn is 0 unless bin holds a server that PostgreSQL's user can run.
func (c *cluster) versionIn(ctx context.Context, bin string) int {
	if _, err := os.Stat(filepath.Join(bin, "initdb")); err != nil {
		return 0
	}
	output, err := c.command(ctx, filepath.Join(bin, "postgres"), "--version").Output()
	match := versionPattern.FindSubmatch(output)
	if err != nil || match == nil {
		return 0
	}
	version, _ := strconv.Atoi(string(match[1]))
	return version
}

// candidates lists PATH and the places where package managers keep PostgreSQL off it.
func candidates() []string {
	if bin := os.Getenv(BinVariable); bin != "" {
		if absolute, err := filepath.Abs(bin); err == nil {
			return []string{absolute}
		}
	}
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range []string{
		"/usr/lib/postgresql/*/bin",
		"/usr/pgsql-*/bin",
		"/opt/homebrew/opt/postgresql*/bin",
		"/usr/local/opt/postgresql*/bin",
		"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
		"/Applications/Postgres.app/Contents/Versions/*/bin",
		"/opt/bursar/postgresql/bin",
	} {
		matches, _ := filepath.Glob(pattern) // the patterns are well formed
		dirs = append(dirs, matches...)
	}
	if home, err := os.UserHomeDir(); err == nil {
		dirs = append(dirs, filepath.Join(home, ".local/share/bursar/postgresql/bin"))
	}
	return dirs
}
