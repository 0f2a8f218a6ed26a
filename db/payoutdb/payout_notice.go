package payoutdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// tellMaker keeps why a payout failed, for Notices.
func tellMaker(ctx context.Context, tx *db.Tx, id ref.ID, why phrase.Message) error {
	_, err := tx.Exec(ctx, `update payouts set failed_at = $2, failure = $3 where id = $1`, id, tx.Now, why)
	return err
}

// callOff is Fail for a person's cancellation or rejection, which needs no notice.
func callOff(ctx context.Context, tx *db.Tx, p *payout.Payout, why phrase.Message) error {
	if err := Fail(ctx, tx, p, why); err != nil {
		return err
	}
	return dismiss(ctx, tx, p.ID)
}

func dismiss(ctx context.Context, tx *db.Tx, id ref.ID) error {
	_, err := tx.Exec(ctx, `update payouts set notice_dismissed = true where id = $1`, id)
	return err
}

// Notices returns the payouts that lately failed or came back, newest first: the actor's own, and those
// that no member of staff made. One that proved to be paid after all is not among them.
func Notices(ctx context.Context, tx *db.Tx) ([]payout.Notice, error) {
	return db.All[payout.Notice](ctx, tx, `
		select id, t.amount, p.to_name, unpaid.at, unpaid.reason from (select distinct on (id) * from (
			select id, failed_at as at, failure as reason from payouts where institution_id = $1 and failed_at > $2
			union all
			select coalesce(original_id, (select id from payouts where return_id = r.id)), created_at, $4::jsonb from transactions r
			where institution_id = $1 and kind = 'return' and created_at > $2
		) news order by id, at desc) unpaid join payouts p using (id) join transactions t using (id)
		where not p.notice_dismissed and `+surelyUnpaid+` and (t.maker = $3 or t.maker not like 'staff:%') order by unpaid.at desc, t.no desc`,
		tx.Institution(), tx.Now.Add(-payout.NoticeFor), tx.Actor.Ref, phrase.Say("The bank sent it back."))
}

// DismissNotice takes one of the actor's Notices away, for everyone who has it. Any other payout is left as it is.
func DismissNotice(ctx context.Context, tx *db.Tx, id ref.ID) error {
	if _, err := Lock(ctx, tx, id); err != nil {
		return err
	}
	notices, err := Notices(ctx, tx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(notices, func(notice payout.Notice) bool { return notice.Payout == id }) {
		return nil
	}
	tx.Audit(About(id), "payout.notice_dismissed", phrase.Say("Saw that it did not reach its payee."))
	return dismiss(ctx, tx, id)
}
