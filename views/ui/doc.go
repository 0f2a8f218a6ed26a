// Package ui has the components from which every page is made.
//
// Two descriptions do most of the work. A [Fact] is a labelled value, and serves as a table's cell, a
// tile, a line of a summary or an exported cell. A [Field] is a labelled input tied to a variable, and
// serves in forms and filters.
package ui
