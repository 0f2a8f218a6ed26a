package demo

import (
	_ "embed"
	"fmt"
	"strings"
	"text/template"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/site"
	"bursar/jobs/farmsim"
)

const (
	// PooledAccount is the bank account that holds every prisoner's money.
	PooledAccount = "9000000001"
	// FarmKeyVariable names the variable from which the demo's channel takes its key.
	FarmKeyVariable = "FARM_DEMO_KEY"

	zoneName = "Asia/Shanghai"
)

//go:embed site.yaml.tmpl
var siteTemplate string

// found makes the site file, and opens its bank accounts at the simulated bank.
func (p *Prison) found(farmURL string) error {
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		return err
	}
	p.Today = calendar.Of(p.now, zone)
	prisoners, total := p.roster()

	var file strings.Builder
	err = template.Must(template.New("site").Parse(siteTemplate)).Execute(&file, map[string]any{
		"Zone": zoneName, "FarmURL": farmURL, "FarmKeyVariable": FarmKeyVariable, "Pooled": PooledAccount,
		"OpeningDate": p.openingDay() - 1, "Total": total, "Prisoners": prisoners,
	})
	if err != nil {
		return err
	}
	if p.Site, err = site.Parse([]byte(file.String())); err != nil {
		return err
	}
	for _, bank := range p.Site.BankAccounts {
		p.Farm.Open(farmsim.Account{Number: bank.Number, Bank: bank.Bank, Device: bank.DeviceCode, Balance: bank.OpeningBalance})
	}
	return nil
}

// roster makes 60 prisoners, named as textbooks name nobody. Each starts with at least 1,000.00.
func (p *Prison) roster() (prisoners []site.Account, total money.Amount) {
	const size = 60
	var (
		surnames = []rune("张李王赵钱孙周吴郑冯")
		ordinals = []rune("三四五六七九十")
		wings    = []string{"一监区", "二监区", "三监区", "四监区"}
	)
	for i := range size {
		prisoner := site.Account{
			Number:   fmt.Sprint(3301000001 + int64(i)),
			Name:     string(surnames[i%len(surnames)]) + string(ordinals[i%len(ordinals)]),
			Wing:     wings[i*len(wings)/size],
			Personal: 800*money.Yuan + money.Amount(p.Rand.IntN(30000))*10,
			Labour:   200*money.Yuan + money.Amount(p.Rand.IntN(150))*10*money.Yuan,
		}
		prisoners, total = append(prisoners, prisoner), total+prisoner.Personal+prisoner.Labour
	}
	return prisoners, total
}
