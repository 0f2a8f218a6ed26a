package site_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"bursar/domain/payout"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/site"
)

// example returns the manual's example, with each pair of texts replaced.
func example(tb testing.TB, edits ...string) string {
	tb.Helper()
	file, err := os.ReadFile("../../docs/site.example.yaml")
	require.NoError(tb, err)
	text := string(file)
	for i := 0; i < len(edits); i += 2 {
		require.Contains(tb, text, edits[i])
		text = strings.Replace(text, edits[i], edits[i+1], 1)
	}
	return text
}

func parse(t *testing.T, text string) *site.Site {
	t.Helper()
	parsed, err := site.Parse([]byte(text))
	require.NoError(t, err)
	return parsed
}

func TestReadsTheExample(t *testing.T) {
	parsed := parse(t, example(t, "poll_every: 15s", "poll_every: 0.25s\n    pull_every: 0s", "settings:", "settings:\n  cut_off: 17:30"))

	channel, bank, account := parsed.Channels[0], parsed.BankAccounts[0], parsed.Accounts[1]
	require.Equal(t, 250*time.Millisecond, channel.PollEvery)
	require.Zero(t, channel.PullEvery)
	require.Equal(t, 10*time.Minute, channel.Timeout)
	require.Equal(t, calendar.MustParse("2025-06-30"), bank.OpeningDate)
	require.Equal(t, []string{"3301000002", "3301000002", "李四", "二监区", "EX1"},
		[]string{account.Key, account.Number, account.Name, account.Wing, account.Institution})
	require.Equal(t, []money.Amount{100000, 30000, 20000}, []money.Amount{account.Personal, account.Labour, account.Frozen})
	require.Equal(t, "EX1", parsed.Holders[0].Institution)
	require.Equal(t, []access.Scope{"purchases", "read"}, parsed.Clients[0].May)
	require.Equal(t, 600*money.Yuan, *parsed.Settings.MonthlyLimit)
	require.Equal(t, 17*60+30, parsed.Settings.CutOffMinute)
}

func TestUnquotedNumbersKeepEveryDigit(t *testing.T) {
	parsed := parse(t, `
institutions: [{code: 01, name: true}]
bank_accounts: [{number: &pool 0062220212345678901234, opening_date: 2025-06-30, opening_balance: 90071992547.41}]
accounts: [{number: 0017, name: 张三, bank_account: *pool, personal: 90071992547.31, labour: 0.1}]`)

	require.Equal(t, "0062220212345678901234", parsed.Accounts[0].BankAccount)
	require.Equal(t, "0017", parsed.Accounts[0].Number)
	require.Equal(t, money.Amount(9007199254731), parsed.Accounts[0].Personal)
	require.Equal(t, "CNY Asia/Shanghai", parsed.Currency+" "+parsed.Zone.String())
	require.Nil(t, parsed.Settings.MonthlyLimit)
}

func TestFilesAsPeopleSaveThemReadTheSame(t *testing.T) {
	clean := example(t)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for _, saved := range []string{
		"\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"), utf16, clean + "---\n",
		example(t, "currency: CNY", "currency:\u00A0ＣＮＹ", "2025-06-30", "2025/06/30"),
	} {
		require.Equal(t, parse(t, clean), parse(t, saved))
	}

	gbk, err := simplifiedchinese.GBK.NewEncoder().String(clean)
	require.NoError(t, err)
	_, err = site.Parse([]byte(gbk))
	require.EqualError(t, err, "line 7: this is not UTF-8 text. Save the file as UTF-8.")
}

func TestRefusalsNameLineAndField(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`"800.10"`, `1.005`, "line 32: accounts.personal: 1.005 has more than two decimals"},
		{`"800.10"`, `8e2`, "line 32: accounts.personal: “8e2” is not an amount"},
		{`"800.10"`, `-1`, "line 32: accounts.personal: -1.00 may not be negative"},
		{`"800.10"`, `[1]`, "line 32: accounts.personal: expected one value"},
		{`"800.10"`, `800.11`, "line 25: bank_accounts.opening_balance: this is 2450.10, but the accounts held at 9000000001 add up to 2450.11"},
		{"labour:", "labor:", "line 33: accounts.labor: there is no such field"},
		{"labour:", "personal:", "line 33: accounts.personal: this is already given on line 32"},
		{"name: 张三", "name:", "line 29: accounts.name: this is required"},
		{"name: 张三", `name: "张\0三"`, "line 29: accounts.name: this must be one line of text"},
		{"name: 张三", "name: " + strings.Repeat("张", 201), "line 29: accounts.name: this may be at most 200"},
		{`"3301000002"`, `"3301000001"`, "line 34: accounts: 3301000001 is already listed on line 28"},
		{`"3301000002"`, `3.301E+09`, "line 34: accounts.number: “3.301E+09” must be"},
		{`bank_account: "9000000001"`, `bank_account: "9"`, "line 31: accounts.bank_account: 9 is not listed under bank_accounts"},
		{"institution: EX1", "institution: EX2", "line 19: bank_accounts.institution: EX2 is not listed"},
		{"channel: farm", "channel: barn", "line 22: bank_accounts.channel: barn is not listed"},
		{"DEVICE-1", "", "line 23: bank_accounts.device_code: this is required"},
		{"kind: pooled", "kind: dedicated", "line 21: bank_accounts.kind: a dedicated bank account holds exactly one"},
		{"kind: pooled", "kind: shared", "line 21: bank_accounts.kind: “shared” must be pooled or dedicated"},
		{"2025-06-30", "2025-06-31", "line 24: bank_accounts.opening_date: “2025-06-31” is not a date"},
		{"15s", "15", "line 14: channels.poll_every: “15” must be a time"},
		{"15s", "0s", "line 14: channels.poll_every: “0s” must be a time from 1ms"},
		{"CNY", "JPY", "line 2: currency: “JPY” must be the code of a currency with two decimals"},
		{"Asia/Shanghai", "Local", "line 3: time_zone: “Local” must be"},
		{"[read, purchases]", "[read, all]", "line 50: api_clients.may: “all” is nothing"},
		{"[read, purchases]", "read", "line 50: api_clients.may: expected a list"},
		{"public_key: ", "public_key: AAAA", "line 49: api_clients.public_key: A public key must be the 32 bytes"},
		{"\naccounts:", "\nprisoners:", "accounts: this is required.\nline 27: prisoners: there is no such field"},
		{"# A small", "```yaml\n#", "line 1: found character"},
		{"2025-06-30", "01/06/2025", "line 24: bank_accounts.opening_date: “01/06/2025” is not a date"},
		{"settings:", "---\nsettings:", "line 52: a second document"},
		{"    name: 张三", "\tname: 张三", "indent with spaces"},
	} {
		_, err := site.Parse([]byte(example(t, c.from, c.to)))
		require.ErrorContains(t, err, c.want)
	}
}

func TestAMisplacedSecretIsNotRepeated(t *testing.T) {
	_, err := site.Parse([]byte(example(t, "FARM_API_KEY", "sk-secret", "http://", "http://me:secret@")))
	require.Len(t, err, 2)
	require.NotContains(t, err.Error(), "secret")
}

func TestLimits(t *testing.T) {
	for file, want := range map[string]string{"": "empty", "# nothing\n": "empty", "a,b\n1,2\n": "expected fields"} {
		_, err := site.Parse([]byte(file))
		require.ErrorContains(t, err, want)
	}
	_, err := site.Parse(make([]byte, site.MaxFileBytes+1))
	require.ErrorContains(t, err, "32 MiB")
	_, err = site.Parse([]byte("accounts:\n" + strings.Repeat("- {}\n", 1000)))
	require.Len(t, err, 20)
}

func TestChangesIgnoreSpelling(t *testing.T) {
	loaded := parse(t, example(t)).Accounts[1].Values
	require.Empty(t, parse(t, example(t, `personal: "1000.00"`, "personal: 1,000")).Accounts[1].Changes(loaded))
	require.ErrorContains(t, parse(t, example(t, "李四", "李思")).Accounts[1].Changes(loaded),
		`line 35: accounts.name: 3301000002 was loaded with "李四", and this file says "李思"`)
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(example(f)))
	f.Add([]byte("&a {accounts: [*a], settings: *a, institutions: *a}"))
	f.Fuzz(func(t *testing.T, file []byte) {
		parsed, err := site.Parse(file)
		if err != nil {
			require.ErrorAs(t, err, new(site.Problems))
			return
		}
		var difference money.Amount
		for _, bank := range parsed.BankAccounts {
			difference += bank.OpeningBalance
		}
		for _, account := range parsed.Accounts {
			difference -= account.Personal + account.Labour + account.Frozen
		}
		require.Zero(t, difference)
	})
}

func TestReadsAFileChannelAndAnExchange(t *testing.T) {
	const file = `
institutions: [{code: T01, name: 示例监狱}]
bank_accounts: []
accounts: []
channels:
  - code: portal
    kind: file
    format: CSV
    encoding: gb18030
    paid_statuses: [已汇出]
    columns:
      - {field: to_account, heading: 账号}
      - {field: to_name, heading: 户名}
      - {field: amount, heading: 金额}
      - {field: reference, heading: 附言}
settings:
  categories: [{code: tv, name: 电视, account: services, spellings: [有线电视]}]
exchanges:
  - {member: M1, base_url: "https://exchange.example/"}
`
	parsed := parse(t, file)
	layout := parsed.Channels[0].Layout
	require.True(t, layout.GB18030)
	require.Equal(t, []string{"已汇出"}, layout.PaidStatuses)
	require.Equal(t, payout.Column{Field: payout.FieldAmount, Heading: "金额"}, layout.Columns[2])
	require.Equal(t, []string{"有线电视"}, parsed.Settings.Categories[0].Spellings)
	require.Equal(t, "T01 https://exchange.example", parsed.Exchanges[0].Institution+" "+parsed.Exchanges[0].BaseURL)

	_, err := site.Parse([]byte(file + `  - {member: M2, base_url: "https://other.example"}`))
	require.ErrorContains(t, err, "T01 already has an exchange")
	_, err = site.Parse([]byte(strings.Replace(file, "field: amount", "field: memo", 1)))
	require.ErrorContains(t, err, "channels.")
}
