package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// ResultRelease is what the reviewer of a result file's failures approves.
type ResultRelease struct {
	File ref.ID `json:"file"`
	// Why has the bank's words for each payout.
	Why map[ref.ID]phrase.Message `json:"why"`
}

// resultReview is the second signature on giving money back. Anyone can edit a result
// file, so one person's upload is no proof.
var resultReview = reviewdb.Kind[ResultRelease]{Name: "payout_file_failures", Label: "Failures in a result file", Permission: access.Review, Draft: true, Approve: releaseResult}

func requestRelease(ctx context.Context, tx *db.Tx, applied ResultPreview, failed []payout.ResultFinding) error {
	asked := ResultRelease{File: applied.File.ID, Why: map[ref.ID]phrase.Message{}}
	facts := []phrase.Fact{phrase.Is("Bank account", applied.File.From), phrase.Is("Result file", applied.Result.Name)}
	for _, finding := range failed {
		line := finding.Line
		asked.Why[line.ID] = resultSays(applied.Result.Name, finding.Words)
		tx.Audit(About(line.ID), "payout.reported", asked.Why[line.ID])
		facts = append(facts, phrase.Is("Payout", phrase.Say("{0} to {1}, {2} ({3}): “{4}”",
			line.Amount, line.Payee.Name, line.Payee.Account, payout.Reference(line.ID), finding.Words)))
	}
	count, total := applied.Sum(payout.ResultReleases)
	id := tx.DerivedID("payout result review", applied.Result.ID.String())
	_, err := resultReview.Request(ctx, tx, id, reviewdb.Proposal{
		Subject: AboutResult(applied.Result.ID),
		Amount:  total,
		Shapers: []string{applied.Result.UploadedBy},
		Content: review.Content{
			Title:    phrase.Say("Give back {0} for {1|failed payout|failed payouts} of {2}", total, count, applied.File.Number()),
			Facts:    facts,
			Warnings: []phrase.Message{phrase.Say("Check in the bank’s own portal that each of these has failed. A result file can be edited.")},
			Link:     "/payout-files/" + applied.File.ID.String(),
		},
	}, asked)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `update payout_file_lines set review_id = $1 where payout_id = any($2)`,
		id, db.IDs(db.Map(failed, func(finding payout.ResultFinding) ref.ID { return finding.Line.ID })))
	return err
}

// releaseResult fails the payouts that were shown, but none that has been reported otherwise since.
func releaseResult(ctx context.Context, tx *db.Tx, decided review.Review, asked ResultRelease) error {
	if err := tx.CheckNewest(ctx); err != nil {
		return err
	}
	file, err := lockFile(ctx, tx, asked.File)
	if err != nil {
		return err
	}
	undisputed, err := db.Values[ref.ID](ctx, tx, `select payout_id from payout_file_lines where file_id = $1 and review_id = $2`, file.ID, decided.ID)
	if err != nil {
		return err
	}
	stands := map[ref.ID]bool{}
	for _, id := range undisputed {
		stands[id] = true
	}
	for _, line := range file.Lines {
		why, shown := asked.Why[line.ID]
		switch {
		case !shown:
		case line.State == ledger.Success:
			err = RecordContradiction(ctx, tx, &line.Payout, false, phrase.Say("The payout has succeeded since, so nothing was given back. {0}", why))
		case line.State.InTransit() && !stands[line.ID]:
			tx.Audit(AboutFile(file.ID), "payout_file.release_skipped",
				phrase.Say("Nothing was given back for {0}: a later result file puts it in doubt.", payout.Reference(line.ID)))
		case line.State.InTransit():
			err = failResultLine(ctx, tx, &line.Payout, why)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func failResultLine(ctx context.Context, tx *db.Tx, p *payout.Payout, why phrase.Message) error {
	attempt := p.Current()
	attempt.Standing = payout.Void
	if err := SaveAttempt(ctx, tx, p, attempt); err != nil {
		return err
	}
	return Fail(ctx, tx, p, why)
}
