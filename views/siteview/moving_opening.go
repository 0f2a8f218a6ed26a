package siteview

import (
	"bursar/domain/format/export"
	"bursar/domain/site"
	"bursar/views/ui"
)

// OpeningTemplate is an empty list of balances, with headings that its reader knows.
func OpeningTemplate(title string, chinese bool) export.Sheet {
	if chinese {
		return export.Sheet{Name: title, Header: []string{"罪犯编号", "姓名", "监区", "个人款", "劳动报酬", "冻结金额"}}
	}
	return export.Sheet{Name: title, Header: []string{"Prisoner number", "Name", "Wing", "Personal", "Labour", "Frozen"}}
}

// OpeningRows lists a file of opening balances.
var OpeningRows = ui.Table[site.BalanceRow]{
	Title: "Opening balances",
	Empty: "No row has a problem.",
	Columns: func(r site.BalanceRow) []ui.Fact {
		return []ui.Fact{
			ui.Message("Row", r.Place), ui.Code("Prisoner number", r.Number), ui.Text("Name", r.Name), ui.Text("Wing", r.Wing),
			ui.Money("Personal", r.Personal), ui.Money("Labour", r.Labour), ui.Money("Frozen", r.Frozen), ui.Money("Book balance", r.Book),
			ui.Message("Problem", r.Problem).Flag(r.Bad(), ui.Bad),
		}
	},
}

// OpeningControls sets what a file adds up to beside what was stated.
func OpeningControls(o site.Opening) []ui.Fact {
	sum := o.Sum().Book
	return []ui.Fact{
		ui.Count("Rows in the file", len(o.Rows)).Flag(len(o.Rows) != o.Count, ui.Bad), ui.Count("Control count", o.Count),
		ui.Money("Prisoners’ money", sum).Flag(sum != o.Total, ui.Bad), ui.Money("Control total", o.Total),
		ui.Money("In house accounts", o.House()), ui.Money("Balance at the bank", o.Balance).Flag(sum+o.House() != o.Balance, ui.Bad),
	}
}
