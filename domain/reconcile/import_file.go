package reconcile

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/format/bankfile"
	"bursar/domain/format/charset"
	"bursar/domain/format/table"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
	"bursar/domain/statement"
)

// FileState is how far an uploaded file has got.
type FileState string

// The states. Only an imported file has changed the books.
const (
	FileChecking  FileState = "checking"
	FilePreviewed FileState = "previewed"
	FileImporting FileState = "importing"
	FileImported  FileState = "imported"
	FileRefused   FileState = "refused"
)

var stateLabels = map[FileState]phrase.Text{
	FileChecking: "Being checked", FilePreviewed: "Not imported yet", FileImporting: "Being imported", FileImported: "Imported", FileRefused: "File refused",
}

// Label names the state for people.
func (s FileState) Label() phrase.Text { return stateLabels[s] }

// Busy reports whether a job is at work on the file.
func (s FileState) Busy() bool { return s == FileChecking || s == FileImporting }

// ImportStep is the part of the work that a busy file is in.
type ImportStep int

// The steps, in order.
const (
	StepReading ImportStep = iota
	StepComparing
	StepPosting
	ImportSteps
)

// Label names the step for people.
func (s ImportStep) Label() phrase.Text {
	return map[ImportStep]phrase.Text{StepReading: "Reading the file", StepComparing: "Comparing its lines with those we have", StepPosting: "Matching and posting"}[s]
}

// File is a bank's file as it was given to us.
type File struct {
	ID          int64
	BankAccount ledger.BankAccountID
	BankNumber  string
	Name        string
	Size        int
	SHA256      string
	State       FileState
	Step        ImportStep
	Options     bankfile.Options
	// Report is what importing did or, before that, would do.
	Report      ImportReport
	RefusalCode string
	Refusal     phrase.Message
	UploadedBy  string
	UploadedAt  time.Time
	ImportedBy  string
	ImportedAt  *time.Time
}

// ImportReport is the outcome of an import. Held lines are among the new ones.
type ImportReport struct {
	Lines int `json:"lines"`
	New   int `json:"new"`
	Known int `json:"known"`

	Format string `json:"format"`
	// Encodings are those in which its text was read, and Members counts the files of a ZIP.
	Encodings []charset.Encoding `json:"encodings,omitempty"`
	Members   int                `json:"members,omitempty"`

	From    calendar.Day  `json:"from"`
	To      calendar.Day  `json:"to"`
	Opening *money.Amount `json:"opening"`
	In      money.Amount  `json:"in"`
	Out     money.Amount  `json:"out"`
	Closing *money.Amount `json:"closing"`

	// Tallies sum up the new lines, and Sample shows some, problems first.
	Tallies  []StatusTally    `json:"tallies"`
	Sample   []LineOutcome    `json:"sample,omitempty"`
	Gaps     []statement.Gap  `json:"gaps,omitempty"`
	Warnings []phrase.Message `json:"warnings,omitempty"`
	// Conflicts say where the file contradicts what the bank has said before.
	Conflicts []phrase.Message `json:"conflicts,omitempty"`
	// Unsigned means that only a person can say that the lines are money in.
	Unsigned bool `json:"unsigned,omitempty"`
}

// SampleSize is the most lines that a report shows.
const SampleSize = 100

// StatusTally counts the lines that ended in one status.
type StatusTally struct {
	Status statement.Status `json:"status"`
	Lines  int              `json:"lines"`
	Amount money.Amount     `json:"amount"`
}

// LineOutcome is a line with whose money it became.
type LineOutcome struct {
	statement.Stored
	BankNumber string
	// Number and Holder are the prisoner's, where the line concerns exactly one.
	Number, Holder string
	// Reason is why it went to suspense.
	Reason phrase.Message
}

// Again returns the report of importing the same file once more.
func (r ImportReport) Again() ImportReport {
	r.New, r.Known, r.Tallies, r.Sample, r.Gaps, r.Conflicts = 0, r.Lines, nil, nil, nil, nil
	return r
}

// NoteConflicts adds the first of an import's conflicts. Each also has a discrepancy.
func (r *ImportReport) NoteConflicts(found []discrepancy.Finding) {
	for _, finding := range found[:min(len(found), maxWarnings-len(r.Conflicts))] {
		r.Conflicts = append(r.Conflicts, finding.Summary)
	}
}

func (r *ImportReport) warn(message phrase.Message) {
	repeated := slices.ContainsFunc(r.Warnings, func(m phrase.Message) bool { return m.String() == message.String() })
	if len(r.Warnings) < maxWarnings && !repeated {
		r.Warnings = append(r.Warnings, message)
	}
}

// OverlayOptions returns the options, with what they leave open taken from the fallback.
func OverlayOptions(options, fallback bankfile.Options) bankfile.Options {
	options.Mapping, options.Encoding = cmp.Or(options.Mapping, fallback.Mapping), cmp.Or(options.Encoding, fallback.Encoding)
	options.DateOrder, options.DecimalMark = cmp.Or(options.DateOrder, fallback.DateOrder), cmp.Or(options.DecimalMark, fallback.DecimalMark)
	return options
}

// Reading names the options with which the file is read, so that a confirmation
// can be tied to the preview that was seen.
func (f File) Reading() string {
	encoded, _ := json.Marshal(f.Options) //nolint:errchkjson // only strings
	return ref.ID(seal.Content(encoded).Hash()).Short()
}

// HasQuestion reports whether the file was refused for something that a person can
// answer: its columns, its date order or its decimal mark.
func (f File) HasQuestion() bool {
	return slices.Contains([]string{bankfile.CodeUnknownColumns, table.CodeAmbiguousDate, table.CodeAmbiguousAmount}, f.RefusalCode)
}
