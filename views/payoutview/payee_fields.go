package payoutview

import (
	"bursar/domain/payout"
	"bursar/views/ui"
)

// PayeeFields are the inputs for a payee, named as payout.ParsePayee refuses them.
func PayeeFields(payee *payout.Payee) ui.Fields {
	return ui.Fields{
		ui.TextField("to_name", "Payee’s name", &payee.Name),
		ui.CodeField("to_bank", "Payee’s bank", &payee.Bank).Hint("The bank’s code, such as KTB."),
		ui.TextField("to_account", "Payee’s account", &payee.Account),
	}
}
