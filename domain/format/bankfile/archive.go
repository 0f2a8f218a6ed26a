package bankfile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// MaxMembers is the most statement files in a ZIP: a year of daily ones. Unpacked,
// they may together be as large as one file, and have as many lines.
const MaxMembers = 400

// maxEntries also counts folders and what a desktop adds.
const maxEntries = 10 * MaxMembers

var (
	zipMagic          = []byte("PK\x03\x04")
	entryMagic        = []byte("PK\x01\x02")
	errTooManyMembers = fault.TooLarge("too_many_members", "The ZIP has more than {0} files. Pack a shorter period.", MaxMembers)
)

// member is a file in a ZIP.
type member struct {
	*zip.File
	name string
}

// openArchive returns the files of a ZIP. It returns nil for anything else, such as a workbook, which is a ZIP too.
func openArchive(data []byte) (members []member, err error) {
	if len(data) > MaxBytes || !bytes.HasPrefix(data, zipMagic) {
		return nil, nil
	}
	// Opening keeps every entry in memory. The slack is for those of workbooks that are stored unpacked.
	if bytes.Count(data, entryMagic) > 10*maxEntries {
		return nil, errTooManyMembers
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errDamagedArchive
	}
	for _, file := range archive.File {
		name := file.Name
		if slices.Contains([]string{"[content_types].xml", "xl/workbook.xml", "mimetype"}, strings.ToLower(name)) {
			return nil, nil
		}
		if !utf8.ValidString(name) { // as Windows writes it in China
			name, _ = simplifiedchinese.GB18030.NewDecoder().String(name) // it replaces what it cannot read
		}
		if name = charset.Clean(strings.ReplaceAll(name, `\`, "/")); !isClutter(name) {
			members = append(members, member{file, name})
		}
	}
	if len(members) == 0 {
		return nil, fault.Invalid("empty_file", "The ZIP has no files in it.")
	}
	if len(members) > MaxMembers || len(archive.File) > maxEntries {
		return nil, errTooManyMembers
	}
	return members, nil
}

var errDamagedArchive = fault.Invalid("damaged_file", "The file is damaged or cut short. Download it again.")

// isClutter reports whether an entry is a folder, or what macOS, Windows or Excel leaves in one.
func isClutter(name string) bool {
	base := strings.ToLower(path.Base(name))
	return strings.HasSuffix(name, "/") || strings.Contains("/"+name, "/__MACOSX/") || strings.HasPrefix(base, "._") || strings.HasPrefix(base, "~$") ||
		strings.HasPrefix(base, ".~lock.") || slices.Contains([]string{".ds_store", "thumbs.db", "desktop.ini"}, base)
}

// UnpackedSize is the size of a file or, up to just past MaxBytes, of what a ZIP holds.
func UnpackedSize(data []byte) int {
	members, _ := openArchive(data) // reading it gives the refusal
	return max(len(data), sizeOf(members))
}

func sizeOf(members []member) (size int) {
	for _, m := range members {
		size = min(size+int(min(m.UncompressedSize64, MaxBytes+1)), MaxBytes+1) //nolint:gosec // bounded just here
	}
	return size
}

func readArchive(members []member, options Options) (File, error) {
	if sizeOf(members) > MaxBytes {
		return File{}, errArchiveTooLarge
	}
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.name, b.name) })
	whole := File{Format: "ZIP"}
	statements, lines, text := 0, 0, 0
	for _, m := range members {
		file, err := m.read(options)
		if err != nil {
			return File{}, InMember(m.name, err)
		}
		for _, s := range file.Statements {
			statements, lines, text = statements+1, lines+len(s.Lines), text+textBytes(s.Lines)
		}
		if err := statement.CheckCounts(statements, lines); err != nil {
			return File{}, err
		}
		if text > MaxBytes { // workbooks are packed once more
			return File{}, errArchiveTooLarge
		}
		file.Name = m.name
		whole.Members = append(whole.Members, file)
	}
	slices.SortStableFunc(whole.Members, func(a, b File) int { return a.span().compare(b.span()) })
	warnSharedDays(whole.Members)
	return whole, nil
}

var errArchiveTooLarge = fault.TooLarge("file_too_large", "Unpacked, the ZIP is larger than {0} MB. Pack a shorter period.", MaxBytes>>20)

func textBytes(lines []statement.Line) (size int) {
	for at := range lines {
		line := &lines[at]
		size += len(line.Serial) + len(line.Name) + len(line.Account) + len(line.SubAccount) + len(line.Memo) + len(line.Reference)
	}
	return size
}

func (m member) read(options Options) (File, error) {
	const encrypted = 1
	if m.Flags&encrypted != 0 {
		return File{}, fault.Invalid("encrypted_file", "The ZIP is protected by a password. Unpack it, and pack the files again without one.")
	}
	content, err := m.Open()
	if err != nil {
		return File{}, fault.Invalid("unknown_format", "The file is packed in a way that Bursar does not read. Unpack it, and pack it again as an ordinary ZIP.")
	}
	defer content.Close()
	data, err := io.ReadAll(content) // which fails past the stated size
	if err != nil {
		return File{}, errDamagedArchive
	}
	if inner, err := openArchive(data); inner != nil {
		return File{}, fault.Invalid("nested_archive", "This is a ZIP inside a ZIP. Pack the statements into one.")
	} else if err != nil {
		return File{}, err
	}
	return readOne(data, options)
}

// InMember puts the name of a ZIP's member, if there is one, before a refusal.
func InMember(name string, err error) error {
	if name == "" {
		return err
	}
	if unknown, ok := errors.AsType[*UnknownColumnsError](err); ok {
		return &UnknownColumnsError{Candidates: unknown.Candidates, refusal: unknown.refusal.At(phrase.Literal(name))}
	}
	return fault.At(phrase.Literal(name), err)
}

// span is when a file's lines start and end.
type span struct {
	first, last calendar.Day
	startsAt    time.Duration
}

func (f File) span() (whole span) {
	for _, s := range f.Statements {
		day := cmp.Or(s.From, s.To, s.ClosedOn)
		own := span{first: day, last: day}
		if count := len(s.Lines); count > 0 {
			own = span{s.Lines[0].BookedOn, s.Lines[count-1].BookedOn, s.Lines[0].Time.SinceMidnight}
		}
		if whole.first == 0 || own.first != 0 && own.first < whole.first {
			whole.first, whole.startsAt = own.first, own.startsAt
		}
		whole.last = max(whole.last, own.last)
	}
	return whole
}

func (s span) compare(other span) int {
	return cmp.Or(cmp.Compare(s.first, other.first), cmp.Compare(s.startsAt, other.startsAt), cmp.Compare(s.last, other.last))
}

// warnSharedDays keeps a reader from adding up members that overlap.
func warnSharedDays(members []File) {
	latest := map[string]File{} // by account
	for _, file := range members {
		s, own := &file.Statements[0], file.span()
		earlier := latest[s.Account]
		if own.first != 0 && own.first <= earlier.span().last {
			s.Warn("It shares days with {0}. An import counts a line that both have once.", earlier.Name)
		}
		if own.last >= earlier.span().last {
			latest[s.Account] = file
		}
	}
}
