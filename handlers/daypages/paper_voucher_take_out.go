package daypages

import (
	"context"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/handlers/page"
	"bursar/views/dayview"
	"bursar/views/ui"
)

func confirmVouchersTakenOut(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	losses, err := daydb.VoucherLosses(ctx, tx)
	if err != nil {
		return page.Form{}, err
	}
	above := ui.Say(ui.Info, "No vouchers need to be taken out.")
	if awaited, waits := losses.Awaited(); waits {
		above = ui.Notice{Tone: ui.Warn, Title: awaited.Instruction()}
	}
	var from calendar.Day
	return page.Form{
		Heading: ui.Heading{Title: takenOut.Label, Back: ui.Action{Label: "Vouchers for the general accounts", Href: dayview.VouchersPath}},
		Above:   above,
		Fields:  ui.Fields{ui.DayField("from", "First day whose vouchers are taken out", &from).Hint("If none were entered, give the day named above.")},
		Submit:  takenOut.Label,
		Run: func(string) (page.Done, error) {
			return page.Success(dayview.VouchersPath, "The vouchers of closed days can be exported again."), daydb.ConfirmVouchersTakenOut(ctx, tx, from)
		},
	}, nil
}

var takenOut = ui.Action{Label: "Confirm that old vouchers are taken out", Href: dayview.VouchersPath + "/taken-out", Needs: access.CloseDay}
