package db

import (
	"strconv"
	"strings"
)

// Condition builds the WHERE clause of a list from the filters that are set, so
// that each combination is planned by itself. $1 is left for the institution.
type Condition struct {
	terms []string
	Args  []any
}

// And adds a term, in which each ? stands for the one argument.
func (c *Condition) And(term string, arg any) {
	c.terms = append(c.terms, "("+strings.ReplaceAll(term, "?", c.Arg(arg))+")")
}

// AndIf is And for a filter that may not be set.
func (c *Condition) AndIf(set bool, term string, arg any) {
	if set {
		c.And(term, arg)
	}
}

// Arg adds an argument and returns its placeholder.
func (c *Condition) Arg(arg any) string {
	c.Args = append(c.Args, arg)
	return "$" + strconv.Itoa(len(c.Args)+1)
}

func (c *Condition) String() string {
	if len(c.terms) == 0 {
		return "true"
	}
	return strings.Join(c.terms, " and ")
}

// Page returns the clause with an order and a limit.
func (c *Condition) Page(order string, limit int) string {
	return c.String() + " order by " + order + " limit " + strconv.Itoa(limit)
}
