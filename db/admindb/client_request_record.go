package admindb

import (
	"crypto/sha256"
	"fmt"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// maxRecordedBytes is above a bill business of 200 lines.
const maxRecordedBytes = 16 << 10

// RecordSignedRequest puts a signed request into the audit trail, with what it made. Anyone with the
// client's public key can then show that the client asked for it, and not Bursar.
func RecordSignedRequest(tx *db.Tx, request access.SignedRequest, proof access.Proof, key string, made ref.ID) {
	body := string(request.Body)
	if len(body) > maxRecordedBytes {
		body = fmt.Sprintf("sha256:%x", sha256.Sum256(request.Body))
	}
	timestamp, signature := proof.Headers()
	tx.Audit(AboutClient(proof.Client), "api.signed", phrase.Say("{0} was made by API request {1}, with key {2}, timestamp {3}, nonce {4}, signature {5} and body {6}",
		made.Short(), request.Method+" "+request.Target, key, timestamp, proof.Nonce, signature, body))
}
