// Package statement is the one model of what a bank reports, whatever file or service it came from.
// Package bankfile fills it from files.
//
// [Merge] decides which lines of a file or a Farm pull are movements that we already have. Where it cannot
// tell, it holds the line for a person: a deposit that waits can be credited later, but one credited twice
// gets spent.
package statement
