package billdb_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func partOf(file string) string {
	for _, part := range []string{"stock", "gateway"} {
		if strings.HasPrefix(file, part) {
			return part
		}
	}
	return "businesses"
}

// The compiler cannot keep the parts of one package apart.
func TestTheStockAndTheGatewayUseNoOtherPart(t *testing.T) {
	names, err := filepath.Glob("*.go")
	require.NoError(t, err)
	files, declaredIn := map[string]*ast.File{}, map[string]string{}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		require.NoError(t, err)
		files[name] = file
		for declared := range file.Scope.Objects {
			declaredIn[declared] = name
		}
	}
	uses := map[string]bool{}
	for name, file := range files {
		for _, used := range file.Unresolved {
			if from, to := partOf(name), declaredIn[used.Name]; to != "" && partOf(to) != from {
				uses[from+" use "+partOf(to)] = true
				assert.Equal(t, "businesses", from, "%s uses %s of %s", name, used.Name, to)
			}
		}
	}
	assert.Equal(t, map[string]bool{"businesses use stock": true, "businesses use gateway": true}, uses)
}
