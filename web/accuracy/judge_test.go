package accuracy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bursar/domain/statement"
)

// outcome is what became of a line.
type outcome int

const (
	waiting outcome = iota
	right
	wrong
	traceless // wrong, but nothing on the line or in the books pointed elsewhere
	tooEarly  // wrong, but what pointed elsewhere came after the line was booked
)

// verdict is the judgement of one line.
type verdict struct {
	*Line
	outcome    outcome
	rightFirst bool
	// did says what Bursar did with it.
	did string
}

type judge struct {
	story   Story
	payouts map[string]*Payout
	states  map[string]string
	// spoilt has the keys of the prisoners and payouts that a wrong booking touched.
	spoilt map[string]bool
}

// judge returns a verdict on each line, and whatever else is wrong with payouts and balances.
func (p *prison) judge(story Story) (verdicts []verdict, faults []string) {
	j := judge{story: story, payouts: map[string]*Payout{}, states: p.payoutStates(), spoilt: map[string]bool{}}
	for _, one := range story.Payouts {
		j.payouts[one.ID.String()] = one
	}
	rows, booked := p.rows(story), map[*Line]bool{}
	for _, line := range story.Lines {
		v := j.line(line, rows[line])
		verdicts = append(verdicts, v)
		booked[line] = slices.ContainsFunc(rows[line], func(r row) bool { return !r.waits() })
		if v.outcome >= wrong {
			j.spoil(line, rows[line])
		}
	}
	for _, step := range story.Steps {
		if r, ok := step.Event.(*Receipt); ok && r.For != nil && j.spoilt[r.ID.String()] {
			j.spoilt[r.For.Number] = true
		}
	}
	faults = j.payoutFaults(booked)
	owed := j.owed(booked)
	for _, account := range p.prisoners() {
		if has := Fen(account.Book); has != owed[account.Number] && !j.spoilt[account.Number] {
			faults = append(faults, fmt.Sprintf("prisoner %s has %s and should have %s", account.Number, has, owed[account.Number]))
		}
	}
	return verdicts, faults
}

func (j judge) line(line *Line, rows []row) verdict {
	counted := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.Status == statement.Held })
	switch {
	case len(rows) == 0:
		return verdict{Line: line, outcome: wrong, did: "lost"}
	case len(counted) > 1:
		return verdict{Line: line, outcome: wrong, did: "stored twice"}
	case len(counted) == 1 && !counted[0].waits() && !tookRightly(line, counted[0].took):
		r := counted[0]
		return verdict{Line: line, outcome: j.blame(line, r.keys()), did: fmt.Sprintf("booked as %s %s", r.Status, j.describe(r.keys()...))}
	case len(counted) < len(rows):
		return verdict{Line: line, outcome: waiting, did: "held as a possible duplicate"}
	case rows[0].waits():
		r := rows[0]
		return verdict{Line: line, outcome: waiting, rightFirst: isTruth(line, r.first), did: fmt.Sprintf("%s, first %s", r.Status, j.describe(r.first))}
	}
	return verdict{Line: line, outcome: right, did: "booked as " + string(rows[0].Status)}
}

// key names what a line is, as Bursar names its candidates.
func key(line *Line) string {
	switch {
	case line.For != nil:
		return "prisoner:" + line.For.Number
	case line.Payout != nil && line.Amount < 0:
		return "payout:" + line.Payout.ID.String()
	case line.Payout != nil:
		return "return:" + line.Payout.ID.String()
	case line.File != nil:
		return "file:" + line.File.Number
	case line.Receipt != nil:
		return "receipt:" + line.Receipt.ID.String()
	case line.Sheet != nil:
		return "cash:" + line.Sheet.ID
	case line.Charge:
		return "house:fees"
	}
	return "nothing of ours"
}

func isTruth(line *Line, candidate string) bool {
	return candidate == key(line) || line.Charge && strings.HasPrefix(candidate, "rule:")
}

func tookRightly(line *Line, took map[string]Fen) bool {
	if line.File == nil {
		return maps.Equal(took, map[string]Fen{key(line): line.Amount})
	}
	paid := map[string]Fen{}
	for _, p := range line.File.Payouts {
		if p.Debit == line {
			paid["payout:"+p.ID.String()] = -p.Amount
		}
	}
	return maps.Equal(took, paid)
}

// blame says whether Bursar could have known better than to book a line as it did.
func (j judge) blame(line *Line, keys []string) outcome {
	if len(keys) > 1 && line.Amount < 0 && line.PulledBlank() && line.Payout == nil && line.File == nil {
		return tooEarly // all that it showed at first was a file's total
	}
	if len(keys) != 1 {
		return wrong
	}
	kind, id, _ := strings.Cut(keys[0], ":")
	// These ties go by the amount, and change no balance and no state.
	harmless := kind == "cash" || kind == "payout" && j.payouts[id].SaidPaid || kind == "return" && j.payouts[id].SaidFailed
	sameKind := strings.HasPrefix(key(line), kind)
	switch {
	case line.Traceless != nil && id == line.Traceless.Number, harmless && sameKind && line.Anonymous():
		return traceless
	case line.TooEarly != nil && id == line.TooEarly.Number, harmless && line.PulledBlank():
		return tooEarly
	}
	return wrong
}

// spoil notes whom a wrong booking touched, so that it is counted once.
func (j judge) spoil(line *Line, rows []row) {
	keys := []string{key(line)}
	for _, r := range rows {
		keys = append(keys, r.keys()...)
	}
	if line.File != nil {
		for _, p := range line.File.Payouts {
			keys = append(keys, "payout:"+p.ID.String())
		}
	}
	for _, key := range keys {
		_, id, _ := strings.Cut(key, ":")
		j.spoilt[id] = true
		if p := j.payouts[id]; p != nil {
			j.spoilt[p.From.Number] = true
		}
	}
}

func (j judge) givenBack(p *Payout) bool {
	state := j.states[p.ID.String()]
	return state == "failed" || state == "reversed"
}

// payoutFaults returns the payouts whose state is untrue, or lags behind a line that is booked.
func (j judge) payoutFaults(booked map[*Line]bool) (faults []string) {
	for _, p := range j.story.Payouts {
		state, fault := j.states[p.ID.String()], ""
		switch {
		case j.spoilt[p.ID.String()]:
		case p.Debit == nil && (state == "success" || state == "reversed"):
			fault = "the bank never paid it"
		case j.givenBack(p) && p.Return == nil && !p.SaidFailed:
			fault = "its money never came back"
		case !j.givenBack(p) && booked[p.Return]:
			fault = "its return is booked"
		case booked[p.Debit] && p.Return == nil && state != "success":
			fault = "its debit is booked"
		}
		if fault != "" {
			faults = append(faults, fmt.Sprintf("%s is %s, but %s", j.describe("payout:"+p.ID.String()), state, fault))
		}
	}
	return faults
}

// owed returns what each prisoner should have, given which lines are booked.
func (j judge) owed(booked map[*Line]bool) map[string]Fen {
	owed := map[string]Fen{}
	for _, p := range j.story.Prisoners {
		owed[p.Number] = OpeningBalance
	}
	for _, p := range j.story.Payouts {
		if !j.givenBack(p) {
			owed[p.From.Number] -= p.Amount
		}
	}
	for _, line := range j.story.Lines {
		switch {
		case line.Sheet != nil:
			for _, cash := range line.Sheet.Cash {
				owed[cash.For.Number] += cash.Amount
			}
		case booked[line] && line.For != nil:
			owed[line.For.Number] += line.Amount
		case booked[line] && line.Receipt != nil && line.Receipt.For != nil:
			owed[line.Receipt.For.Number] += line.Amount
		}
	}
	return owed
}

// describe adds to the key of a payout what the bank did with it.
func (j judge) describe(keys ...string) string {
	var words []string
	for _, key := range keys[:min(len(keys), 3)] {
		kind, id, _ := strings.Cut(key, ":")
		if p := j.payouts[id]; p != nil {
			key = fmt.Sprintf("%s:%s(%s to %s%s%s%s)", kind, id[:8], p.Amount, p.Payee.Name,
				orNothing(p.SaidPaid, ", said paid"), orNothing(p.SaidFailed, ", said failed"), orNothing(p.Debit == nil, ", never debited"))
		}
		words = append(words, key)
	}
	return "[" + strings.Join(words, " ") + "]"
}
