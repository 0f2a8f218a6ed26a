package torture_test

import (
	"slices"
	"strings"
)

// sighting is how a stored line names its movement: by a file's serial, by Farm's fingerprint, or by both.
type sighting struct{ serial, fingerprint string }

type heldLine struct{ ID, Serial, Fingerprint, TwinSerial, TwinFingerprint string }

func (w *world) heldLines() []heldLine {
	return rows[heldLine](w, `
		select l.id::text, l.serial, l.fingerprint, t.serial, t.fingerprint
		from statement_lines l join statement_lines t on t.id = l.twin_id where l.status = 'held' order by l.id`)
}

// answerHeld rings the bank about each line that may be one we have, and records what the bank says.
func (c *caller) answerHeld() (some bool) {
	const ticked = 20 // at a time
	answers := map[string][]string{}
	for _, held := range c.heldLines() {
		answer := "separate"
		if c.bank.isOneMovement(sighting{held.Serial, held.Fingerprint}, sighting{held.TwinSerial, held.TwinFingerprint}) {
			answer = "same"
		}
		answers[answer] = append(answers[answer], held.ID)
	}
	for _, answer := range []string{"same", "separate"} {
		for lines := range slices.Chunk(answers[answer], ticked) {
			route := "/statements/held/decide?id=" + strings.Join(lines, "&id=")
			if _, accepted := c.submit(c.clerk, route, form{"answer": answer, "reason": "已向开户行核实"}); accepted {
				c.tally.count("answers on held lines: " + answer)
				some = true
			}
		}
	}
	return some
}
