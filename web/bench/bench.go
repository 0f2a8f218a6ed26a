package main

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/web/installation"
)

// bench is the server that everything is measured on.
type bench struct {
	options
	dir, url string
	admin    *pgx.Conn
	programs string // where PostgreSQL's own are
	bursar   string
	sites    []*installed
	// afterRow, if set, stops what the row in hand has started.
	afterRow func() error
}

func newBench(ctx context.Context, o options, dir, address string) (*bench, error) {
	admin, err := pgx.Connect(ctx, address)
	if err != nil {
		return nil, err
	}
	b := &bench{options: o, dir: dir, url: address, admin: admin, bursar: filepath.Join(dir, "bursar")}
	var version, fsync string
	err = admin.QueryRow(ctx, `
		select setting, current_setting('server_version'), current_setting('fsync') from pg_config where name = 'BINDIR'`,
	).Scan(&b.programs, &version, &fsync)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(os.Stdout, "PostgreSQL %s, fsync %s, %d cores, %s/%s\n", version, fsync, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	if _, err := output(exec.CommandContext(ctx, "go", "build", "-o", b.bursar, "bursar")); err != nil {
		return nil, err
	}
	_, err = output(exec.CommandContext(ctx, filepath.Join(b.programs, "pgbench"), "--initialize", "--scale=20", "--quiet", address))
	return b, err
}

func (b *bench) close() {
	for _, s := range b.sites {
		_ = s.Close()
	}
	_ = b.admin.Close(context.Background())
}

var tps = regexp.MustCompile(`tps = ([\d.]+)`)

// pgbench returns the rate of its tpcb-like transactions.
func (b *bench) pgbench(ctx context.Context) (float64, error) {
	// Neither side is to pay for writing out what the other left.
	settle := func() error {
		_, err := b.admin.Exec(ctx, `checkpoint`)
		return err
	}
	if err := settle(); err != nil {
		return 0, err
	}
	report, err := output(exec.CommandContext(ctx, filepath.Join(b.programs, "pgbench"), "--builtin=tpcb-like", "--client=16",
		"--jobs=2", "--protocol=prepared", "--time="+strconv.Itoa(int(b.duration.Seconds())), b.url))
	if err != nil {
		return 0, err
	}
	found := tps.FindStringSubmatch(report)
	if found == nil {
		return 0, fmt.Errorf("pgbench gave no rate: %s", report)
	}
	rate, err := strconv.ParseFloat(found[1], 64)
	return rate, cmp.Or(err, settle())
}

func output(command *exec.Cmd) (string, error) {
	printed, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command, err, printed)
	}
	return string(printed), nil
}

// installed is an installation in a database of its own.
type installed struct {
	*installation.Installation
	*bench
	place             installation.Place
	clerk, supervisor access.Actor
}

const firstNumber = 3301000000

func prisonerNumber(i int) string { return strconv.Itoa(firstNumber + i%accounts) }

func bankAccount(i int) string { return strconv.Itoa(9000000000 + i) }

// emptySite makes a database for one more site.
func (b *bench) emptySite(ctx context.Context) (*installed, error) {
	name := "site" + strconv.Itoa(len(b.sites))
	if _, err := b.admin.Exec(ctx, `create database `+name); err != nil {
		return nil, err
	}
	address, err := url.Parse(b.url)
	if err != nil {
		return nil, err
	}
	address.Path = "/" + name
	return &installed{bench: b, place: installation.Place{Dir: filepath.Join(b.dir, name), DatabaseURL: address.String()}}, nil
}

// start takes a site that has been set up into use.
func (s *installed) start(ctx context.Context) error {
	s.sites = append(s.sites, s)
	institutions, err := admindb.Institutions(ctx, s.DB)
	if err != nil {
		return err
	}
	s.clerk, s.supervisor = access.Staff(institutions[0].ID, "clerk", access.Clerk), access.Staff(institutions[0].ID, "supervisor", access.Supervisor)
	return s.analyse(ctx)
}

// newSite opens the accounts, spread over that many bank accounts.
func (b *bench) newSite(ctx context.Context, banks int) (*installed, error) {
	s, err := b.emptySite(ctx)
	if err != nil {
		return nil, err
	}
	var file strings.Builder
	file.WriteString("institutions: [{code: B01, name: 示例监狱}]\nsettings: {monthly_limit: \"1000000.00\"}\nbank_accounts:\n")
	for i := range banks {
		fmt.Fprintf(&file, "- {number: %q, bank: SCB, opening_date: 2020-01-31, opening_balance: \"%d\"}\n", bankAccount(i), accounts/banks*100_000)
	}
	file.WriteString("accounts:\n")
	for i := range accounts {
		fmt.Fprintf(&file, "- {number: %q, name: 示例%d, wing: %d监区, bank_account: %q, personal: \"60000\", labour: \"40000\"}\n",
			prisonerNumber(i), i, i%10+1, bankAccount(i%banks))
	}
	path := s.place.Dir + ".yaml"
	if err := os.WriteFile(path, []byte(file.String()), 0o600); err != nil {
		return nil, err
	}
	if _, err := s.timed(ctx, 0, "init", path); err != nil {
		return nil, err
	}
	if s.Installation, err = installation.Open(ctx, s.place); err != nil {
		return nil, err
	}
	return s, s.start(ctx)
}

// analyse does now what autovacuum would have done on a site that grew over time.
func (s *installed) analyse(ctx context.Context) error {
	_, err := s.DB.Pool.Exec(ctx, `vacuum analyze`)
	return err
}

func (s *installed) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, s.bursar, args...)
	command.Env = append(os.Environ(), "BURSAR_DATA="+s.place.Dir, "DATABASE_URL="+s.place.DatabaseURL)
	return command
}

// timed runs a command of the real binary, start-up and all, which does count things.
func (s *installed) timed(ctx context.Context, count int64, args ...string) (measured, error) {
	// On Linux a child's peak memory starts at its parent's, so ours is brought down first.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0o200)
	command, start := s.command(ctx, args...), time.Now()
	if _, err := output(command); err != nil {
		return measured{}, err
	}
	peak := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" {
		peak *= 1024
	}
	return measured{perSecond: float64(count) / time.Since(start).Seconds(), peakBytes: peak}, nil
}

func (s *installed) count(ctx context.Context, sql string) (int64, error) {
	return db.Read(ctx, s.DB, s.clerk, func(tx *db.Tx) (int64, error) { return db.Value[int64](ctx, tx, sql) })
}
