package daypages

import (
	"context"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/domain/day"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/dayview"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

func closeDays(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	due, err := daydb.Due(ctx, tx)
	if err != nil {
		return page.Form{}, err
	}
	if due.Count() == 0 {
		return page.Form{}, fault.Conflict("nothing_to_close", "Every day that has ended is closed.")
	}
	through, note := due.Furthest(), ""
	outlook, err := daydb.Survey(ctx, tx, through)
	if err != nil {
		return page.Form{}, err
	}
	return page.Form{
		Heading: ui.Heading{
			Title: "Close days", Back: backToDays,
			Lead: phrase.Say("Sending reconciles the bank accounts again. The days close when a supervisor approves, and then never change."),
		},
		Above: dayview.Checklist(outlook.Checklist, outlook.Days, outlook.Carried),
		Fields: ui.Fields{
			ui.DayField("through", "Close up to and including", &through).Hint("Days close in order, from {0}.", due.First),
			ui.TextArea("note", "Note for the sheet", &note).MaxLength(day.MaxNoteLength).Optional(),
		},
		Submit: "Send for review",
		Run: func(key string) (page.Done, error) {
			asked, err := daydb.RequestClose(ctx, tx, key, through, note)
			if err != nil {
				return page.Done{}, err
			}
			return page.Success(reviewview.Path(asked), "The close awaits a second signature."), nil
		},
	}, nil
}
