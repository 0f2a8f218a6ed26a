package match

import (
	"encoding/json"
	"slices"

	"bursar/domain/phrase"
)

// Weight is what a clue can do to a decision.
type Weight int

// The weights.
const (
	// Against says that the line is something else.
	Against Weight = iota
	// Holds stands in the way of booking, and does not say that the line is something else.
	Holds
	// Suggests only ranks.
	Suggests
	// Ties is enough where booking changes no balance and no state.
	Ties
	// Identifies is enough.
	Identifies
)

// The sources of clues.
const (
	fromBank  phrase.Text = "The bank’s own field"
	fromFarm  phrase.Text = "Farm’s word"
	fromPayer phrase.Text = "Text that a payer typed"
	fromBooks phrase.Text = "Our records"
	fromStaff phrase.Text = "Staff"
)

// Name names a clue. Names are stored with booked lines, so they never change.
type Name string

// The clues for a candidate.
const (
	OurReference    Name = "reference"
	FarmFingerprint Name = "fingerprint"
	PayeeAccount    Name = "payee_account"
	FileTotal       Name = "file_total"
	MarkedReturn    Name = "marked_return"
	ExpectedPayer   Name = "expected_payer"
	CashTotal       Name = "cash_total"
	WholeNumber     Name = "number"
	SubAccount      Name = "sub_account"
	RegisteredPayer Name = "registered_payer"
	OwnAccount      Name = "own_account"
	ReviewedRule    Name = "rule"
	BankPaid        Name = "bank_paid"
	SameAmount      Name = "amount"
	SameDay         Name = "same_day"
	PartyName       Name = "party_name"
	ReturnWords     Name = "return_words"
	CashWords       Name = "cash_words"
	BankWords       Name = "bank_words"
	PrisonerName    Name = "name"
	NearName        Name = "near_name"
	NearNumber      Name = "near_number"
	PartOfNumber    Name = "part_of_number"
	PrisonerWing    Name = "wing"
	PaidBefore      Name = "paid_before"
	NamePaidBefore  Name = "name_paid_before"
	LabourRule      Name = "labour_rule"
	Decided         Name = "decided"
)

// The clues against a candidate, and those that hold it back.
const (
	OtherAmount      Name = "other_amount"
	OtherParty       Name = "other_party"
	OtherPayout      Name = "other_payout"
	OtherLine        Name = "other_line"
	OtherNumber      Name = "other_number"
	OtherName        Name = "other_name"
	OtherWing        Name = "other_wing"
	OtherPayer       Name = "other_payer"
	OtherRecord      Name = "other_record"
	NamesPrisoner    Name = "names_prisoner"
	SentLater        Name = "sent_later"
	InFile           Name = "in_file"
	OnlyAmount       Name = "only_amount"
	OnlyPulled       Name = "only_pulled"
	NotSent          Name = "not_sent"
	TooLate          Name = "too_late"
	LooksLikeFee     Name = "looks_like_fee"
	BankUndoes       Name = "bank_undoes"
	PayerWords       Name = "payer_words"
	DebitedAlready   Name = "debited_already"
	GivenBack        Name = "given_back"
	ReturnedAlready  Name = "returned_already"
	FailureReported  Name = "failure_reported"
	DebitUnseen      Name = "debit_unseen"
	EqualDebit       Name = "equal_debit"
	RestOfReturn     Name = "rest_of_return"
	RefundUnseen     Name = "refund_unseen"
	TextUnseen       Name = "text_unseen"
	MayBeOurs        Name = "may_be_ours"
	CreditedAlready  Name = "credited_already"
	ReceiptsLost     Name = "receipts_lost"
	Contested        Name = "contested"
	Undone           Name = "undone"
	NotThePayer      Name = "not_the_payer"
	CannotBeCredited Name = "cannot_be_credited"
)

type meaning struct {
	weight Weight
	// points rank candidates, and decide nothing.
	points int
	source phrase.Text
	text   phrase.Text
}

var meanings = map[Name]meaning{
	OurReference:    {Identifies, 150, fromBooks, "The line carries the reference {0}."},
	FarmFingerprint: {Identifies, 150, fromFarm, "Farm verified that this very line is the payout."},
	PayeeAccount:    {Identifies, 100, fromBank, "The other party’s account is {0}, as on the record."},
	FileTotal:       {Identifies, 100, fromBank, "The amount is the total of the exported file."},
	MarkedReturn:    {Identifies, 100, fromBank, "The bank calls the line a return or a reversal."},
	ExpectedPayer:   {Identifies, 100, fromBank, "It comes from the expected payer, {0}."},
	CashTotal:       {Identifies, 100, fromBank, "The amount is the total of this cash, which had not reached the bank."},
	WholeNumber:     {Identifies, 100, fromPayer, "The line carries this prisoner’s whole number."},
	SubAccount:      {Identifies, 150, fromBank, "It was paid to this prisoner’s sub-account."},
	RegisteredPayer: {Identifies, 90, fromBank, "It comes from the account of the registered payer {0}."},
	OwnAccount:      {Identifies, 60, fromBank, "The bank account is this prisoner’s own."},
	ReviewedRule:    {Identifies, 100, fromBooks, "It fits the reviewed rule for “{0}”."},
	BankPaid:        {Ties, 10, fromFarm, "The bank had already said that it paid this."},
	SameAmount:      {Suggests, 30, fromBank, "The amount is the same."},
	SameDay:         {Suggests, 15, fromBooks, "The payout was sent on the line’s day."},
	PartyName:       {Suggests, 50, fromBank, "The other party is {0}, as on the record."},
	ReturnWords:     {Suggests, 30, fromPayer, "The memo speaks of a return, in words that may be the payer’s."},
	CashWords:       {Suggests, 40, fromBank, "The memo speaks of cash."},
	BankWords:       {Suggests, 70, fromBank, "It shows no other party, and the memo speaks of a fee or interest."},
	PrisonerName:    {Suggests, 70, fromPayer, "The memo has the name {0}."},
	NearName:        {Suggests, 15, fromPayer, "The memo has the name {0}, but for one character."},
	NearNumber:      {Suggests, 35, fromPayer, "{0} in the memo is one typing error from this number."},
	PartOfNumber:    {Suggests, 40, fromPayer, "{0} in the memo has part of this number, or has it among other digits."},
	PrisonerWing:    {Suggests, 25, fromPayer, "The memo has this prisoner’s wing, {0}."},
	PaidBefore:      {Suggests, 65, fromBooks, "This payer’s account has paid in for this prisoner before."},
	NamePaidBefore:  {Suggests, 20, fromBooks, "A payer called {0} is known for this prisoner."},
	LabourRule:      {Suggests, 0, fromBooks, "It goes to labour, by the reviewed rule for “{0}”."},
	Decided:         {Suggests, 0, fromStaff, "Staff decided it: {0}"},

	OtherAmount:     {Against, -40, fromBooks, "The record is for {0}."},
	OtherParty:      {Against, -90, fromBank, "The line shows another party than the record does."},
	OtherPayout:     {Against, -120, fromBank, "The line names payout {0}."},
	OtherLine:       {Against, -120, fromFarm, "Farm verified another line as this payout."},
	OtherNumber:     {Against, -20, fromPayer, "The line carries the number or sub-account of {0}."},
	OtherName:       {Against, -70, fromPayer, "The memo has the name of another prisoner, {0}."},
	OtherWing:       {Against, -20, fromPayer, "The memo has another wing, {0}."},
	OtherPayer:      {Against, -30, fromBooks, "This payer is known for {0}, and not for this prisoner."},
	OtherRecord:     {Against, -70, fromBooks, "The line may be something else: {0}."},
	NamesPrisoner:   {Against, -40, fromPayer, "The line names a prisoner, {0}, as a deposit does."},
	SentLater:       {Against, -110, fromBooks, "The record is later than the line."},
	InFile:          {Against, -20, fromBooks, "The payout left in batch {0}, which the bank may take as one sum."},
	NotSent:         {Against, -60, fromBooks, "Bursar has not sent this payout."},
	TooLate:         {Against, -30, fromBooks, "The line is days later than the payout."},
	LooksLikeFee:    {Against, -50, fromBank, "The line looks like a fee or interest."},
	BankUndoes:      {Against, -70, fromBank, "The bank calls the line a return or a reversal."},
	PayerWords:      {Against, -60, fromPayer, "Only the payer’s own text has the rule’s words."},
	DebitedAlready:  {Against, -45, fromBooks, "The statement has shown this payout already, on {0}."},
	GivenBack:       {Against, -15, fromBooks, "This payout has failed, and its money was given back."},
	ReturnedAlready: {Against, -45, fromBooks, "This payout has been given back already."},

	FailureReported:  {Holds, 0, fromBank, "A result file reports that this payout failed."},
	DebitUnseen:      {Holds, -5, fromBooks, "The statement shows no debit for this payout before the line."},
	EqualDebit:       {Holds, 0, fromBooks, "An equal debit to this payee, of {0}, belongs to no payout. It may be that one which came back. If it still waits, book it first."},
	RestOfReturn:     {Holds, 0, fromBooks, "An earlier return of this payout lacked {0}. If this is the rest, book it to the account that bore that."},
	RefundUnseen:     {Holds, 0, fromBooks, "The bank has not returned the {0} that it took for failed payouts."},
	OnlyAmount:       {Holds, 0, fromBank, "Only the amount says which payout it is."},
	OnlyPulled:       {Holds, 0, fromFarm, "Farm shows only the amount. The bank’s file will tell more."},
	TextUnseen:       {Holds, 0, fromFarm, "Farm shows no memo, and it may be the return of payout {0}. The bank’s file will tell."},
	MayBeOurs:        {Holds, -15, fromBooks, "It may be one of our own records: {0}."},
	CreditedAlready:  {Holds, 0, fromBooks, "Taking a credit back needs two people."},
	ReceiptsLost:     {Holds, 0, fromBooks, "It may be cash whose receipts were lost. It waits until they are accounted for under Recovery."},
	Contested:        {Holds, 0, fromBooks, "Another line or record fits just as well."},
	Undone:           {Holds, 0, fromStaff, "An earlier booking of this line was undone, so staff decide on it."},
	NotThePayer:      {Holds, 0, fromBooks, "Payout {0} was not this prisoner’s."},
	CannotBeCredited: {Holds, 0, fromBooks, "{0}"},
}

// Clue is one reason to think that a line is, or is not, a candidate.
type Clue struct {
	Name   Name           `json:"clue"`
	Detail phrase.Message `json:"detail,omitzero"`
}

// Weight is what the clue can do to a decision.
func (c Clue) Weight() Weight { return meanings[c.Name].weight }

// For reports whether the clue speaks for its candidate.
func (c Clue) For() bool { return c.Weight() >= Suggests }

// Source says where it comes from.
func (c Clue) Source() phrase.Text { return meanings[c.Name].source }

// Say puts it in a clerk's words.
func (c Clue) Say() phrase.Message { return phrase.Say(meanings[c.Name].text, c.Detail) }

// Clues are all that is known for and against one candidate.
type Clues []Clue

// Has reports whether any of the named clues is among them.
func (cs Clues) Has(names ...Name) bool {
	return slices.ContainsFunc(cs, func(c Clue) bool { return slices.Contains(names, c.Name) })
}

func (cs Clues) first(weight Weight) (Clue, bool) {
	for _, c := range cs {
		if c.Weight() == weight {
			return c, true
		}
	}
	return Clue{}, false
}

func (cs Clues) weigh(weight Weight) bool {
	_, found := cs.first(weight)
	return found
}

// Obstacles returns the clues that are not for the candidate.
func (cs Clues) Obstacles() Clues { return slices.DeleteFunc(slices.Clone(cs), Clue.For) }

func (cs Clues) points() (sum int) {
	for _, c := range cs {
		sum += meanings[c.Name].points
	}
	return sum
}

// Why returns the clues as a line stores them.
func (cs Clues) Why() string {
	encoded, _ := json.Marshal(cs) //nolint:errchkjson // only strings
	return string(encoded)
}

// ParseWhy reads what Why wrote. A line that was booked before clues were kept has none.
func ParseWhy(why string) (clues Clues) {
	_ = json.Unmarshal([]byte(why), &clues)
	return clues
}
