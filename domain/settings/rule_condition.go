package settings

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"bursar/domain/fault"
	"bursar/domain/money"
)

// RuleCase is what a condition can see. Money is in fen, and the account is as it
// stood before. Its names are a released interface.
type RuleCase struct {
	Business string `expr:"business"`
	Amount   int    `expr:"amount"`
	Party    string `expr:"party"`
	Memo     string `expr:"memo"`
	Category string `expr:"category"`
	Actor    string `expr:"actor"`

	Account   string `expr:"account"`
	Name      string `expr:"name"`
	Wing      string `expr:"wing"`
	Prisoner  bool   `expr:"prisoner"`
	Available int    `expr:"available"`
	Frozen    int    `expr:"frozen"`
	Owed      int    `expr:"owed"`
	Spent     int    `expr:"spent"`

	Date    string `expr:"date"`
	Weekday int    `expr:"weekday"` // 1 is Monday
	Hour    int    `expr:"hour"`
	Yuan    int    `expr:"yuan"`
}

// NewRuleCase starts a case. The instant must be in the installation's zone.
func NewRuleCase(business Business, amount money.Amount, actor string, at time.Time) RuleCase {
	return RuleCase{
		Business: string(business), Amount: int(amount), Actor: actor,
		Date: at.Format(time.DateOnly), Weekday: (int(at.Weekday())+6)%7 + 1, Hour: at.Hour(), Yuan: int(money.Yuan),
	}
}

const (
	maxNodes    = 200
	maxCompiled = 1000
)

var functions = []string{"len", "lower", "upper", "trim", "abs", "min", "max"}

// programs saves compiling a condition for each case.
var programs = struct {
	sync.Mutex
	byCondition map[string]*vm.Program
}{byCondition: map[string]*vm.Program{}}

func compiled(condition string) (*vm.Program, error) {
	programs.Lock()
	defer programs.Unlock()
	if program, ok := programs.byCondition[condition]; ok {
		return program, nil
	}
	program, err := compile(condition)
	if err != nil {
		return nil, err
	}
	if len(programs.byCondition) >= maxCompiled {
		clear(programs.byCondition)
	}
	programs.byCondition[condition] = program
	return program, nil
}

func compile(condition string) (*vm.Program, error) {
	tree, err := parser.Parse(condition)
	if err != nil {
		return nil, unreadable(err)
	}
	var guard guard
	ast.Walk(&tree.Node, &guard)
	if guard.refusal != nil {
		return nil, guard.refusal
	}
	program, err := expr.Compile(condition, expr.Env(RuleCase{}), expr.AsBool(), expr.MaxNodes(maxNodes))
	return program, unreadable(err)
}

func unreadable(err error) error {
	if place, ok := errors.AsType[*file.Error](err); ok {
		return fault.Invalid("invalid_rule", "The condition cannot be read at character {0}: {1}", place.From+1, place.Message)
	}
	if err != nil {
		return fault.Invalid("invalid_rule", "The condition cannot be used: {0}", err)
	}
	return nil
}

// guard lets through only what runs in bounded time and keeps to whole numbers.
type guard struct{ refusal error }

func (g *guard) Visit(node *ast.Node) {
	fraction := fault.Invalid("invalid_rule", "A condition works in whole fen, with no decimals or division. Write 500.00 as 500 * yuan.")
	switch node := (*node).(type) {
	case *ast.IdentifierNode, *ast.IntegerNode, *ast.BoolNode, *ast.StringNode, *ast.UnaryNode, *ast.ConditionalNode, *ast.ArrayNode:
		return
	case *ast.FloatNode:
		g.refusal = fraction
		return
	case *ast.BinaryNode:
		if slices.Contains([]string{"/", "**", "^"}, node.Operator) {
			g.refusal = fraction
		}
		if node.Operator != ".." {
			return
		}
	case *ast.BuiltinNode:
		if slices.Contains(functions, node.Name) {
			return
		}
	}
	g.refusal = fault.Invalid("invalid_rule", "“{0}” is not allowed. A condition has no loops, ranges or variables, so that it cannot run long.", *node)
}

func evaluate(condition string, c RuleCase) (bool, error) {
	program, err := compiled(condition)
	if err != nil {
		return false, err
	}
	answer, err := expr.Run(program, c)
	if place, ok := errors.AsType[*file.Error](err); ok {
		return false, errors.New(place.Message)
	}
	return answer == true, err
}
