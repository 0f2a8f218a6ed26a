package evidencepages

import (
	"context"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/ui"
)

const clockPath = "/clock"

func clockBanner(_ context.Context, tx *db.Tx) ([]ui.Notice, error) {
	if tx.LeaptFrom.IsZero() {
		return nil, nil
	}
	return []ui.Notice{{
		Tone: ui.Bad, Title: phrase.Say("The date has leapt from {0} to {1}", calendar.Of(tx.LeaptFrom, tx.Zone), calendar.Of(tx.Now, tx.Zone)),
		Detail: phrase.Say("Nothing is posted, sent or lapsed until the server’s clock is corrected, or a supervisor or an administrator confirms the date."),
		Link:   ui.Action{Label: "Confirm the date", Href: clockPath, Needs: access.OperateChannels},
	}}, nil
}

// confirmDate has the date typed, since a button would be pressed unread.
func confirmDate(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	var today calendar.Day
	return page.Form{
		Heading: ui.Heading{Title: "Confirm the date", Lead: phrase.Say("Holds that have run out by this date lapse, and its accounting day opens.")},
		Fields:  ui.Fields{ui.DayField("today", "Today’s date", &today).Hint("Take it from a calendar or a telephone, not from the server.")},
		Submit:  "Confirm the date",
		Run: func(string) (page.Done, error) {
			return page.Success("/", "The date is confirmed."), admindb.ConfirmDate(ctx, tx, today)
		},
	}, nil
}
