// Package migrations embeds the schema: numbered SQL files, forward only. A file
// that has been released is never edited.
package migrations

import "embed"

// FS holds the SQL files.
//
//go:embed *.sql
var FS embed.FS
