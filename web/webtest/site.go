// Package webtest runs the whole of Bursar for a test: its commands, its server and jobs, the Farm simulator, and
// clients that use its pages as staff do. Everything it starts ends with the test.
package webtest

import (
	"cmp"
	_ "embed"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/dbtest"
	"bursar/domain/access"
	"bursar/domain/site"
	"bursar/jobs/farmsim"
	"bursar/web/installation"
)

// SiteFile is the site that New loads. Append sections to it, or edit it, for NewFrom.
//
//go:embed testdata/site.yaml
var SiteFile string

// What SiteFile holds. It has no settings, so every payout is reviewed.
const (
	BankAccount = "9000000001" // pooled, at Farm; opens with 10,000.00 on 2020-01-31
	Zhang       = "3301000001" // 张三: 600.00 personal, 400.00 labour
	Li          = "3301000002" // 李四: 1,200.00 personal, 500.00 labour, 300.00 frozen
	Wang        = "3301000003" // 王五: 7,000.00 personal
)

// Password is that of every login that the harness makes.
const Password = "a sample passphrase 42"

// Patience is how long the harness waits for anything, so it runs out only when a test fails. While writing a test,
// shorten it with BURSAR_TEST_PATIENCE=10s.
var Patience = func() time.Duration {
	chosen, _ := time.ParseDuration(os.Getenv("BURSAR_TEST_PATIENCE"))
	return cmp.Or(chosen, 90*time.Second)
}()

const (
	pollEvery = 25 * time.Millisecond
	farmKey   = "test-farm-key"
)

// Site is one installation.
type Site struct {
	// Env is the environment of its commands.
	Env map[string]string
	// DB is its database, for arranging and checking by use case or SQL.
	DB   *db.DB
	Farm *farmsim.Farm
	// URL is the address of the server that was started last.
	URL string

	t      testing.TB
	logins *sync.Map
}

// Start returns SiteFile's site, being served.
func Start(t testing.TB) *Site {
	t.Helper()
	s := New(t)
	s.Serve()
	return s
}

// New returns SiteFile's site, loaded but not served.
func New(t testing.TB) *Site {
	t.Helper()
	return NewFrom(t, SiteFile)
}

// NewFrom loads a site file, in which FARM_URL stands for the simulator. The simulated bank opens each bank
// account that has a device with the same balance.
func NewFrom(t testing.TB, siteFile string) *Site {
	t.Helper()
	s := Blank(t)
	s.Env["DATABASE_URL"] = dbtest.URL(t)
	s.Farm = farmsim.New(farmsim.Options{APIKey: farmKey})
	farm := httptest.NewServer(s.Farm)
	t.Cleanup(func() {
		s.Farm.Close()
		farm.Close()
	})

	siteFile = strings.ReplaceAll(siteFile, "FARM_URL", farm.URL)
	parsed, err := site.Parse([]byte(siteFile))
	require.NoError(t, err)
	for _, bank := range parsed.BankAccounts {
		if bank.DeviceCode != "" {
			s.Farm.Open(farmsim.Account{Number: bank.Number, Bank: bank.Bank, Device: bank.DeviceCode, Balance: bank.OpeningBalance})
		}
	}
	s.MustRun("init", s.File("site.yaml", siteFile))
	s.Connect()
	return s
}

// Blank returns a machine on which no command has run: no data directory, and no DATABASE_URL.
func Blank(t testing.TB) *Site {
	t.Helper()
	return &Site{t: t, logins: new(sync.Map), Env: map[string]string{
		"BURSAR_DATA":   filepath.Join(t.TempDir(), "data"),
		"BURSAR_LISTEN": "127.0.0.1:0",
		"FARM_API_KEY":  farmKey,
	}}
}

// Connect sets DB, for a Blank site that has since been set up.
func (s *Site) Connect() {
	s.t.Helper()
	opened, err := installation.Open(s.t.Context(), installation.Place{Dir: s.Env["BURSAR_DATA"], DatabaseURL: s.Env["DATABASE_URL"]})
	require.NoError(s.t, err)
	s.t.Cleanup(func() { require.NoError(s.t, opened.Close()) })
	s.DB = opened.DB
}

// File writes a file for a command or an upload, and returns its path.
func (s *Site) File(name, content string) string {
	s.t.Helper()
	path := filepath.Join(s.t.TempDir(), name)
	require.NoError(s.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (s *Site) institution() admindb.Institution {
	s.t.Helper()
	institutions, err := admindb.Institutions(s.t.Context(), s.DB)
	require.NoError(s.t, err)
	return institutions[0]
}

// Login returns the login that is named after a role, in the first institution, and makes it if need be.
func (s *Site) Login(role access.Role) string {
	s.t.Helper()
	if _, made := s.logins.LoadOrStore(role, true); !made {
		s.AddUser(string(role), role, wingsOf(role)...)
	}
	return string(role)
}

// wingsOf gives the wing officer the wing of 张三 and 李四.
func wingsOf(role access.Role) []string {
	if role != access.WingOfficer {
		return nil
	}
	return []string{"一监区"}
}

// AddUser makes another login in the first institution, with Password.
func (s *Site) AddUser(login string, role access.Role, wings ...string) {
	s.t.Helper()
	args := []string{"user", "add", login, "--role", string(role), "--institution", s.institution().Code}
	for _, wing := range wings {
		args = append(args, "--new-wing", wing)
	}
	result := s.RunWithInput(Password+"\n", args...)
	require.Zero(s.t, result.Status, result.Err)
}

// Write runs a use case as the member of staff who is named after the role.
func (s *Site) Write(role access.Role, work func(*db.Tx) error) {
	s.t.Helper()
	member := access.Member{Institution: s.institution().ID, Login: string(role), Role: role, Wings: wingsOf(role)}
	require.NoError(s.t, s.DB.Write(s.t.Context(), member.Actor(), work))
}

// Value returns the one value of a query.
func Value[T any](s *Site, sql string, args ...any) (value T) {
	s.t.Helper()
	require.NoError(s.t, s.DB.Pool.QueryRow(s.t.Context(), sql, args...).Scan(&value), sql)
	return value
}

// Await waits until the condition holds. Unlike require.Eventually, it runs it on the test's own goroutine.
func (s *Site) Await(what string, condition func() bool) {
	s.t.Helper()
	if !eventually(condition) {
		s.t.Fatalf("waited %s for %s", Patience, what)
	}
}

func eventually(condition func() bool) bool {
	for deadline := time.Now().Add(Patience); !condition(); time.Sleep(pollEvery) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// Shared returns the path of a sample file in the folder "shared" beside the repository. Without that file the
// test is skipped.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(root(t), "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs the made-up sample file %s, which is kept outside the repository: %v", name, err)
	}
	return path
}

func root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	require.NoError(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("no go.mod above the test")
	return ""
}
