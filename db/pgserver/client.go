package pgserver

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// Client prepares one of PostgreSQL's own programs, such as pg_dump, to work on
// the database at address, private or not. It picks the oldest copy that is no
// older than the server, and keeps the password off the command line.
func Client(ctx context.Context, program, address string, args ...string) (*exec.Cmd, error) {
	config, err := pgconn.ParseConfig(address)
	if err != nil {
		return nil, errors.New("the database URL cannot be read")
	}
	wanted, err := serverVersion(ctx, config.Copy())
	if err != nil {
		return nil, err
	}
	best, bestVersion := "", 0
	for _, bin := range candidates() {
		printed, _ := exec.CommandContext(ctx, filepath.Join(bin, program), "--version").Output()
		if match := versionPattern.FindSubmatch(printed); match != nil {
			if version, _ := strconv.Atoi(string(match[1])); version >= wanted && (best == "" || version < bestVersion) {
				best, bestVersion = filepath.Join(bin, program), version
			}
		}
	}
	if best == "" {
		return nil, fmt.Errorf("%s of PostgreSQL %d or later was not found. Install it, or set %s to its directory", program, wanted, BinVariable)
	}
	command := exec.CommandContext(ctx, best, append([]string{"--no-password", "--dbname=" + forLibpq(address)}, args...)...)
	command.Env = append(os.Environ(), "PGPASSWORD="+config.Password)
	return command, nil
}

func serverVersion(ctx context.Context, config *pgconn.Config) (int, error) {
	config.RuntimeParams = nil // the pool's settings are not the server's
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return 0, err
	}
	defer conn.Close(ctx)
	var major int
	_, err = fmt.Sscanf(conn.ParameterStatus("server_version"), "%d", &major)
	return major, err
}

var ownKeywords = regexp.MustCompile(`\b(password|pool_\w+)\s*=\s*('(\\.|[^'])*'|\S*)`)

// forLibpq drops the password, and the settings that only our pool knows.
func forLibpq(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(parsed.Scheme, "postgres") {
		return ownKeywords.ReplaceAllString(address, "")
	}
	if parsed.User != nil {
		parsed.User = url.User(parsed.User.Username())
	}
	query := parsed.Query()
	maps.DeleteFunc(query, func(name string, _ []string) bool { return name == "password" || strings.HasPrefix(name, "pool_") })
	parsed.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	return parsed.String()
}
