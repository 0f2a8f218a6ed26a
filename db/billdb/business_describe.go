package billdb

import (
	"context"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/review"
)

// Portions returns what the lines take, priced by the terms.
func Portions(ctx context.Context, tx *db.Tx, lines []bill.Line, terms bill.Terms) ([]bill.Portion, error) {
	pieces, err := piecesOfLines(ctx, tx, lines)
	if err != nil {
		return nil, err
	}
	days, err := Calendar(ctx, tx)
	if err != nil {
		return nil, err
	}
	portions := make([]bill.Portion, len(lines))
	for i, line := range lines {
		portions[i] = bill.Portion{Piece: pieces[i], Take: line.Amount, Quote: terms.Quote(line.Amount, pieces[i].Face.MaturesOn, days)}
	}
	for i, share := range terms.Share(db.Map(portions, func(p bill.Portion) money.Amount { return p.Interest })) {
		portions[i].Interest = share
	}
	return portions, nil
}

func (d deal) portions(ctx context.Context, tx *db.Tx) ([]bill.Portion, error) {
	lines, err := BusinessLines(ctx, tx, d.ID)
	if err != nil {
		return nil, err
	}
	return Portions(ctx, tx, lines, d.Terms)
}

// describe returns what a supervisor is shown, and so approves.
func (d deal) describe(ctx context.Context, tx *db.Tx) (review.Content, error) {
	content := review.Content{
		Title: phrase.Say("{0}, {1}", d.Title(), d.holder.Name),
		Facts: d.Facts(d.holder),
		Link:  "/bill-businesses/" + d.ID.String(),
	}
	if d.IsAnswer() {
		content.Facts = append(content.Facts, d.request.Facts()...)
		if d.Signs && d.Kind.Flow().Paid {
			content.Warnings = append(content.Warnings, d.request.Payment(d.PaidHow))
			content.Warnings = append(content.Warnings, d.Kind.Early(d.request.Face, Today(tx))...)
		}
		repeats, err := d.signedBefore(ctx, tx)
		if err != nil {
			return review.Content{}, err
		}
		content.Warnings = append(content.Warnings, repeats...)
		return content, nil
	}
	portions, err := d.portions(ctx, tx)
	if err != nil {
		return review.Content{}, err
	}
	for _, portion := range portions {
		content.Facts = append(content.Facts, phrase.Is("Bill locked", portion.Summary()))
	}
	content.Facts = append(content.Facts, d.Terms.Price(portions)...)
	content.Warnings = d.Kind.Warnings(portions, Today(tx))
	return content, nil
}

// signedBefore warns of a signature that may answer one request a second time. A bill can
// also come back, and only the portal can tell the two apart.
func (d deal) signedBefore(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	r := d.request
	if !d.Signs || !r.Origin.IsZero() {
		return nil, nil
	}
	earlier, err := requestsWhere(ctx, tx, `state = 'signed' and id <> $2 and holder_id = $3 and kind = $4
		and face->>'number' = $5 and range_start <= $7 and range_end >= $6 order by id desc limit 1`,
		r.ID, r.Holder, r.Kind, r.Face.Number, r.Range.Start, r.Range.End)
	if err != nil {
		return nil, err
	}
	return db.Map(earlier, func(e bill.Request) phrase.Message {
		return phrase.Say("We have already signed request {0}, from {1}, for this range. Check at the portal that this is another.", e.Ref, e.From.Name)
	}), nil
}
