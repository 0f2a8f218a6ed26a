// Package settings has the rules that differ from one institution to the next, with the grades and
// spending categories that they name.
//
// A [Rule] is a site's own check, which runs before a business and can refuse it. Checks are written in
// expr, cut down so that none can loop: a check takes time in step with its length.
package settings
