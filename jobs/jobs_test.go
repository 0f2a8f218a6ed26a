package jobs

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/domain/monitor"
	"bursar/domain/seal"
)

// A job with no worker would be enqueued without complaint, and never done.
func TestEveryKindOfJobHasAWorker(t *testing.T) {
	site := Site{DB: &db.DB{Keys: seal.Generate()}, Log: slog.New(slog.DiscardHandler), DataDir: t.TempDir(), Getenv: os.Getenv}
	require.ElementsMatch(t, declaredJobs(t), site.workers().types)
}

// declaredJobs finds the types in db and jobs that have river.JobArgs's one method.
func declaredJobs(t *testing.T) (jobs []string) {
	t.Helper()
	root := os.DirFS("..")
	visit := func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("..", name), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, declaration := range file.Decls {
			method, ok := declaration.(*ast.FuncDecl)
			if ok && method.Recv != nil && method.Name.Name == "Kind" && types.ExprString(method.Type) == "func() string" {
				jobs = append(jobs, file.Name.Name+"."+types.ExprString(method.Recv.List[0].Type))
			}
		}
		return nil
	}
	require.NoError(t, fs.WalkDir(root, "db", visit))
	require.NoError(t, fs.WalkDir(root, "jobs", visit))
	return jobs
}

func TestEveryScheduleHasItsWork(t *testing.T) {
	require.ElementsMatch(t, monitor.Schedules, slices.Collect(maps.Keys(Site{}.schedules())))
}

func TestOneFailingEndpointDoesNotPutOffEveryWebhook(t *testing.T) {
	nextTry := func(job river.JobArgs) time.Time {
		return doubling{}.NextRetry(&rivertype.JobRow{Kind: job.Kind(), Errors: make([]rivertype.AttemptError, 20)})
	}
	soon := time.Now().Add(db.LongestRetry / 2)
	require.True(t, nextTry(jobargs.DeliverWebhooks{}).Before(soon))
	require.True(t, nextTry(jobargs.WorkBatch{}).After(soon))
}
