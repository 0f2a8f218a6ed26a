package prisonerdb

import (
	"context"
	"maps"
	"slices"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/review"
	"bursar/domain/statement"
)

// HandoverFile is a handover list as the receiving institution's clerk loads it.
type HandoverFile struct {
	Data []byte
	// Code is the check code, as the sender's paper has it.
	Code        string
	BankAccount ledger.BankAccountID
	Wing        string
	// Numbers has a line for each prisoner who gets another number here.
	Numbers string
}

// handoverReview is the second signature on a list, since it decides whose a receipt is and who collects from them.
var handoverReview = reviewdb.Kind[ref.ID]{
	Name: "handover", Label: "Arrival of a group", Permission: access.Review,
	Party: func(ctx context.Context, tx *db.Tx, id ref.ID) (string, error) {
		g, err := GetGroup(ctx, tx, id)
		return g.List.ID.String(), err
	},
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, id ref.ID) error {
		g, err := lockGroup(ctx, tx, id)
		if err != nil {
			return err
		}
		return receiveGroup(ctx, tx, g)
	},
}

// LoadHandover sends a handover list to review, if it could be taken now. A list that has been loaded
// gives that loading, and again.
func LoadHandover(ctx context.Context, tx *db.Tx, key string, file HandoverFile) (g prisoner.GroupRecord, again bool, err error) {
	g = prisoner.GroupRecord{ID: tx.CallerID(key), Incoming: true, BankAccount: file.BankAccount, Wing: file.Wing, State: prisoner.GroupInReview}
	if g.List, err = prisoner.ReadHandover(file.Data, file.Code); err != nil {
		return g, false, err
	}
	if g.Numbers, err = g.List.ParseNumbers(file.Numbers); err != nil {
		return g, false, err
	}
	earlier, err := loadings(ctx, tx, g)
	if err != nil {
		return g, false, err
	}
	if len(earlier) > 0 {
		was := earlier[0]
		g.BankAccount, g.Wing = was.BankAccount, was.Wing
		came, err := moneyCame(ctx, tx, g)
		if err != nil {
			return g, false, err
		}
		if again, err := was.Repeats(g.List, came); err != nil || again {
			return was, again, err
		}
	}
	for _, was := range earlier { // whoever is admitted keeps their number
		for _, line := range was.List.Prisoners {
			delete(g.Numbers, line.Number)
		}
		maps.Copy(g.Numbers, was.Numbers)
	}
	if err := checkAddressee(ctx, tx, g, len(earlier) == 0); err != nil {
		return g, false, err
	}
	if err := tx.Rehearse(ctx, func(tx *db.Tx) error { return receiveGroup(ctx, tx, g) }); err != nil {
		return g, false, err
	}
	if err := saveGroup(ctx, tx, g); err != nil {
		return g, false, err
	}
	proposal, err := handoverProposal(ctx, tx, g, len(earlier) > 0)
	if err != nil {
		return g, false, err
	}
	_, err = handoverReview.Request(ctx, tx, g.ID, proposal, g.ID)
	return g, false, err
}

func checkAddressee(ctx context.Context, tx *db.Tx, g prisoner.GroupRecord, first bool) error {
	if g.List.Currency != tx.Currency {
		return fault.Invalid("other_currency", "This list is in {0}, and these books are in {1}.", g.List.Currency, tx.Currency).On("file")
	}
	pools, err := Pools(ctx, tx)
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(pools, func(b ledger.BankAccount) bool { return b.Number == g.List.From.Account && b.Bank == g.List.From.Bank }):
		return fault.Invalid("own_handover", "This institution sent this list. It is for the other side to load.").On("file")
	case !slices.ContainsFunc(pools, func(b ledger.BankAccount) bool { return b.ID == g.BankAccount }):
		return db.ErrNotFound
	case !first, !slices.ContainsFunc(pools, func(b ledger.BankAccount) bool { return b.Number == g.List.ToAccount && b.ID != g.BankAccount }):
		return nil
	}
	// A prisoner's account never moves to another bank account. A payment that was made again may have gone elsewhere.
	came, err := moneyCame(ctx, tx, g)
	if err != nil || came {
		return err
	}
	return fault.Invalid("other_bank_account", "The money of this list is paid into {0}. Choose that bank account.", g.List.ToAccount).On("bank_account")
}

// moneyCame reports whether a credit of the list's total waits in suspense.
func moneyCame(ctx context.Context, tx *db.Tx, g prisoner.GroupRecord) (bool, error) {
	return db.Value[bool](ctx, tx, `select exists (select from statement_lines where bank_account_id = $1 and amount = $2 and status = $3)`,
		g.BankAccount, g.List.Total, statement.InSuspense)
}

// loadings returns the earlier loadings of the list that stand, latest first. Loadings of one list wait for each other.
func loadings(ctx context.Context, tx *db.Tx, g prisoner.GroupRecord) ([]prisoner.GroupRecord, error) {
	if _, err := tx.Exec(ctx, `select pg_advisory_xact_lock(hashtextextended('handover ' || $2::text, $1))`, tx.Institution(), g.List.ID.String()); err != nil {
		return nil, err
	}
	return groupsWhere(ctx, tx, `g.incoming and g.list_id = $2 and ($3::bigint = 0 or g.no < $3)
		and exists (select from reviews where id = g.id and state in ('pending', 'approved')) order by g.no desc`, g.List.ID, g.No)
}

func handoverProposal(ctx context.Context, tx *db.Tx, g prisoner.GroupRecord, replaces bool) (reviewdb.Proposal, error) {
	own, err := admindb.OwnInstitution(ctx, tx)
	if err != nil {
		return reviewdb.Proposal{}, err
	}
	_, code, err := g.List.File()
	if err != nil {
		return reviewdb.Proposal{}, err
	}
	content := review.Content{
		Title: phrase.Say("Admit {0|prisoner|prisoners} with {1} from {2}", g.List.Count, g.List.Total, g.List.From.Name), Link: groupPath(g.ID),
		Facts: append(groupFacts(g.List), phrase.Is("Payer’s account", g.List.From.Account), phrase.Is("Check code", code)),
	}
	for _, number := range slices.Sorted(maps.Keys(g.Numbers)) {
		content.Facts = append(content.Facts, phrase.Is("Another number here", number+" → "+g.Numbers[number]))
	}
	if charset.Fold(own.Name) != charset.Fold(g.List.To) {
		content.Warnings = append(content.Warnings, phrase.Say("The list is addressed to {0}.", g.List.To))
	}
	if replaces {
		content.Warnings = append(content.Warnings, phrase.Say("This list was loaded before. The expected receipt is replaced, and only those who are new on it are admitted."))
	}
	return reviewdb.Proposal{Subject: AboutGroup(g.ID), Amount: g.List.Total, Content: content}, nil
}
