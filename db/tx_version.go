package db

import (
	"encoding/binary"
	"strconv"
	"strings"

	"bursar/domain/phrase"
	"bursar/domain/seal"
)

// Versions is what the audit trail says of the versions of one row, oldest first. A seal
// cannot tell a row from its own past, but the trail can, and checkpoints guard the trail.
type Versions = []string

const versionPrefix = "version:"

// SelectVersions is the SQL for the Versions of the subject that an expression gives. Read them in
// the same statement as the row, and not in the one that waits for its lock, which would see them stale.
func SelectVersions(subject string) string {
	return `array(select message from audit_records where subject = '` + versionPrefix + `' || ` + subject + ` order by audit_records.id)`
}

// NoteVersion records the content as the row's latest. The row must be locked, and stored read since.
func (tx *Tx) NoteVersion(subject Subject, stored Versions, content seal.Content) {
	no := len(stored) + len(tx.unwrittenVersions(subject)) + 1
	tx.Audit(versionPrefix+subject, "version.noted",
		phrase.Say("Version {0} of this record has the fingerprint {1}.", no, fingerprint(tx.Keys, subject, no, content)))
}

// IsLatest is the function IsLatest for a row that this transaction may have changed.
func (tx *Tx) IsLatest(subject Subject, stored Versions, content seal.Content) bool {
	return IsLatest(tx.Keys, subject, append(stored[:len(stored):len(stored)], tx.unwrittenVersions(subject)...), content)
}

// IsLatest reports whether the content is the last of the versions. A row that has none is from before they were noted.
func IsLatest(keys *seal.Keyring, subject Subject, versions Versions, content seal.Content) bool {
	no := len(versions)
	return no == 0 || keys.IsBlind() || strings.Contains(versions[no-1], fingerprint(keys, subject, no, content))
}

func (tx *Tx) unwrittenVersions(subject Subject) (versions Versions) {
	for _, record := range *tx.audited {
		if record.Subject == versionPrefix+subject {
			versions = append(versions, record.Message)
		}
	}
	return versions
}

// fingerprint covers the version's number, so an old audit record is no use when it is added again.
func fingerprint(keys *seal.Keyring, subject Subject, no int, content seal.Content) string {
	id := keys.ID("version", string(subject), strconv.Itoa(no), string(content))
	return strconv.FormatUint(binary.BigEndian.Uint64(id[:]), 10)
}
