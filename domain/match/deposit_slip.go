package match

import (
	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/ref"
)

// DepositSlip tells a prisoner of one deposit.
type DepositSlip struct {
	Wing, Number, Name string
	Transaction        ref.ID
	PaidOn, PostedOn   calendar.Day
	Payer              string
	Amount             money.Amount
}

// MaxSlips is how many slips are printed at once.
const MaxSlips = 2000
