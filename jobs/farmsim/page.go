package farmsim

import (
	_ "embed"
	"html/template"
	"net/http"
	"slices"

	"bursar/domain/money"
)

//go:embed page.html
var pageSource string

var page = template.Must(template.New("page").Parse(pageSource))

// choice is a way for the next transfer to fail, in both languages at once.
type choice struct {
	English, Chinese string
	Faults           []Fault
}

var choices = []choice{
	{"The answer is lost, but the bank pays", "应答丢失，但银行已付款", []Fault{DropAnswer}},
	{"It fails once before Confirm, then pays", "确认前失败一次，重试后付款", []Fault{ReviewMismatch}},
	{"It fails before Confirm three times", "确认前连续失败三次", []Fault{ReviewMismatch, ReviewMismatch, ReviewMismatch}},
	{"Farm rejects the request", "Farm 拒绝请求", []Fault{Reject}},
	{"Outcome unknown, and the bank paid", "结果不明，银行实际已付款", []Fault{UnknownPaid}},
	{"Outcome unknown, and the bank did not pay", "结果不明，银行实际未付款", []Fault{UnknownUnpaid}},
	{"Paid, but not yet in the bank's lines", "已付款，明细暂未显示", []Fault{Deferred}},
	{"The bank pays another amount", "银行付款金额不符", []Fault{OtherAmount}},
	{"The device locks until it is unlocked here", "设备锁定，须在此解锁", []Fault{DeviceLocked}},
	{"It runs until it is released here", "任务卡住，须在此放行", []Fault{Stuck}},
}

type pageData struct {
	Choices  []choice
	Script   []Fault
	Held     int
	Down     bool
	Locked   map[string]bool
	Accounts []Account
	Ledger   []Movement
}

func (f *Farm) showPage(w http.ResponseWriter, _ *http.Request) {
	ledger := f.Ledger()
	slices.SortStableFunc(ledger, func(a, b Movement) int { return a.At.Compare(b.At) })
	data := pageData{Choices: choices, Accounts: f.Accounts(), Ledger: newest(ledger, window), Locked: map[string]bool{}}
	for i := range data.Ledger {
		data.Ledger[i].At = data.Ledger[i].At.In(f.options.Zone)
	}
	f.mu.Lock()
	data.Script, data.Held, data.Down = slices.Clone(f.script), len(f.held), f.down
	for device := range f.locked {
		data.Locked[device] = true
	}
	f.mu.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if err := page.Execute(w, data); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func (f *Farm) postPage(w http.ResponseWriter, r *http.Request) {
	if err := f.act(r.PostFormValue); err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (f *Farm) act(field func(string) string) error {
	switch action := field("do"); action {
	case "script":
		for _, choice := range choices {
			if choice.English == field("choice") {
				f.Script(choice.Faults...)
			}
		}
	case "clear":
		f.ClearScript()
	case "release":
		f.Release()
	case "down", "up":
		f.SetDown(action == "down")
	case "lock", "unlock":
		f.SetLocked(field("device"), action == "lock")
	case "return":
		_, err := f.Return(field("key"), 0)
		return err
	case "book":
		amount, err := money.Parse(field("amount"))
		if err == nil {
			_, err = f.Book(Movement{Account: field("account"), Amount: amount, PartyName: field("name"), Memo: field("memo")})
		}
		return err
	}
	return nil
}
