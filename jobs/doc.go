// Package jobs is the work that Bursar does in the background, and the only code that calls out.
//
// A job is a prompt to look at our own tables: it starts at once, and may run twice or be lost with a
// killed server. A sweep looks at those tables every so often, and makes up for what was lost.
package jobs
