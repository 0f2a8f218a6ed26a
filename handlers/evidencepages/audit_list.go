package evidencepages

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/ui"
)

func registerAudit(router *page.Router) { router.Get("/audit", access.ReadAudit, list) }

// topic is a family of audited actions.
type topic struct {
	name    string
	label   phrase.Text
	actions []string
}

var topics = []topic{
	{"sign-ins", "Sign-ins and sign-outs", []string{"staff.sign%"}},
	{"refusals", "Refusals", []string{"%refused"}},
	{"exports", "Exports and downloads", []string{"export.%", "backup.%", "payout_file.downloaded", "payout_file.copied"}},
	{"reviews", "Reviews", []string{"review.%"}},
	{"staff", "Staff", []string{"staff.added", "staff.disabled", "staff.role%", "staff.password%", "staff.authenticator%"}},
	{"settings", "Settings", []string{"settings.%", "channel.%", "client.%", "keys.%", "jobs.%"}},
	{"pauses", "Pauses", []string{"pause.%"}},
	{"accounts", "Accounts", []string{"account.%", "hold.%", "roster.%", "court_order.%"}},
	{"payouts", "Payouts", []string{"payout%", "payee.%"}},
	{"statements", "Statements", []string{"statement%", "suspense.%", "pull.%"}},
	{"reconciliation", "Reconciliation", []string{"reconciliation.%", "discrepancy.%", "receipt.%"}},
	{"bills", "Bills", []string{"bill%"}},
}

// records names the kinds of subject that people look up.
var records = map[string]phrase.Text{
	"account": "Account", "transaction": "Transaction", "staff": "Login", "bank_account": "Bank account",
	"review": "Reviews", "settings": "Settings", "pauses": "Pauses", "discrepancy": "Discrepancy",
	"alert": "Alert", "batch": "Batch", "bill": "Bill", "bills": "Bills", "bill_business": "Bill business", "bill_message": "Exchange messages",
	"bill_request": "Request to sign", "cash_sheet": "Cash sheet", "channel": "Channel", "day": "Accounting day", "holder": "Holder",
	"line_rules": "Booking rules", "opening": "Opening balances", "payout_file": "Payout file", "payout_result": "Result file",
	"receipt": "Expected receipt", "rule": "Checks", "statement_file": "Statement file", "statement_line": "Statement line",
	"seals": "Seals and checkpoints", "thresholds": "Thresholds", "webhook": "Webhooks",
	"client": "API client", "exchange": "Link to the bill exchange", "institution": "Institution", "moving": "Moving in",
	"new_bank_account": "Bank account", "new_institution": "Institution",
}

var table = ui.Table[row]{
	Title: "Audit trail",
	Empty: "No record matches. Try fewer filters.",
	Columns: func(r row) []ui.Fact {
		what := ui.Message("What happened", r.happened())
		if r.Broken {
			what = ui.Message("What happened", phrase.Say("{0}: {1}", phrase.Say("Changed outside Bursar"), r.happened())).Flag(true, ui.Bad)
		}
		return []ui.Fact{
			ui.Time("Time", r.At),
			ui.Who("Done by", r.Actor),
			what,
			ui.Message("Record concerned", recordName(r)).Unbroken().Link(ui.Href("/audit", "record", searchName(r))),
			ui.Code("Record code", string(r.Subject)).ExportOnly(),
			ui.Code("Action code", r.Action).ExportOnly(),
		}
	},
}

// searchName finds everything about the row's record.
func searchName(r row) string {
	return cmp.Or(r.Account, r.bankAccount, idOf(r.AuditRecord, "staff"), idOf(r.AuditRecord, "bill"), string(r.Subject))
}

func recordName(r row) phrase.Message {
	kind, id, _ := strings.Cut(string(r.Subject), ":")
	switch label, known := records[kind]; {
	case !known:
		return phrase.Say("Other record")
	case r.Account != "":
		return phrase.Say("{0}: {1}", label, r.Account)
	case r.bankAccount != "":
		return phrase.Say("{0}: {1}", label, r.bankAccount)
	case kind == "transaction":
		return phrase.Say("{0}: {1}", label, transactionOf(r.AuditRecord).Short())
	case r.business.No != 0:
		return phrase.Say("{0}: {1}", label, r.business.No)
	case kind == "day":
		return phrase.Say("{0}: {1}", label, path.Base(id))
	case id != "" && slices.Contains([]string{"staff", "discrepancy", "channel", "client", "holder", "new_bank_account", "new_institution"}, kind):
		return phrase.Say("{0}: {1}", label, id)
	default:
		return phrase.Say(label)
	}
}

func list(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	var (
		filter evidencedb.AuditFilter
		chosen string
	)
	return page.List[row]{
		Heading: ui.Heading{Title: "Audit trail", Lead: phrase.Say("Find a record by a login or by the number of an account, a bank account, a transaction or a bill, or follow a link in the list.")},
		Filters: ui.Fields{
			ui.TextField("actor", "Done by", &filter.Actor),
			ui.SelectField("action", "What happened", &chosen, ui.OptionsOf(topics, func(t topic) (string, phrase.Message) { return t.name, phrase.Say(t.label) })),
			ui.TextField("record", "Record concerned", &filter.Record),
			ui.DayField("from", "From", &filter.From),
			ui.DayField("to", "To", &filter.To),
		},
		Table: table,
		Fetch: func(after page.Cursor, limit int) ([]row, error) {
			for _, t := range topics {
				if t.name == chosen {
					filter.Actions = t.actions
				}
			}
			records, err := evidencedb.SearchAudit(ctx, tx, filter, after.Int(), limit)
			if err != nil {
				return nil, err
			}
			return describe(ctx, tx, records)
		},
		Cursor: func(record row) page.Cursor { return page.IntCursor(record.ID) },
	}.Show(ctx, tx, r)
}
