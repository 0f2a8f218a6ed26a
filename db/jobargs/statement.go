package jobargs

import (
	"github.com/riverqueue/river"

	"bursar/domain/access"
)

// StatementQueue works one file at a time, which bounds a server's memory.
const StatementQueue = "statements"

// StatementFile asks for an uploaded file to be checked or imported, as its state says.
type StatementFile struct {
	Institution access.InstitutionID `json:"institution"`
	File        int64                `json:"file"`
}

// Kind names the job.
func (StatementFile) Kind() string { return "statement_file" }

// InsertOpts gives the job one try, since a sweep finds the files that are still waiting.
func (StatementFile) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: StatementQueue, MaxAttempts: 1}
}
