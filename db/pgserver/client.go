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

	"bursar/domain/fault"
)

// Client prepares one of PostgreSQL's own programs, such as pg_dump, to work on
// the database at address, private or not. It picks the oldest copy that is no
// older than the server, and keeps the password off the command line.
func Client(ctx context.Context, program, address string, args ...string) (*exec.Cmd, error) {
	command, _, _, err := client(ctx, program, address, args)
	return command, err
}

// Dump is Client for a pg_dump whose output the server can load again. A newer one writes for its own version.
func Dump(ctx context.Context, address string, args ...string) (*exec.Cmd, error) {
	command, version, server, err := client(ctx, "pg_dump", address, args)
	if err == nil && version != server {
		return nil, fault.Invalid("newer_pg_dump",
			"The server is PostgreSQL {0}, and could not be relied on to load what pg_dump {1} writes. Install pg_dump {0}, or set {2} to its directory.",
			server, version, BinVariable)
	}
	return command, err
}

func client(ctx context.Context, program, address string, args []string) (_ *exec.Cmd, version, server int, _ error) {
	config, err := pgconn.ParseConfig(address)
	if err != nil {
		return nil, 0, 0, errors.New("the database URL cannot be read")
	}
	if server, err = serverVersion(ctx, config.Copy()); err != nil {
		return nil, 0, 0, err
	}
	var best string
	for _, bin := range candidates() {
		printed, _ := exec.CommandContext(ctx, filepath.Join(bin, program), "--version").Output()
		if match := versionPattern.FindSubmatch(printed); match != nil {
			if found, _ := strconv.Atoi(string(match[1])); found >= server && (best == "" || found < version) {
				best, version = filepath.Join(bin, program), found
			}
		}
	}
	if best == "" {
		return nil, 0, 0, fmt.Errorf("%s of PostgreSQL %d was not found. Install it, or set %s to its directory", program, server, BinVariable)
	}
	command := exec.CommandContext(ctx, best, append([]string{"--no-password", "--dbname=" + forLibpq(address)}, args...)...)
	command.Env = append(os.Environ(), "PGPASSWORD="+config.Password)
	return command, version, server, nil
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
