package web

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"bursar/web/server"

	"bursar/domain/site"
	"bursar/jobs/farmsim"
)

type simulateFarmCommand struct {
	Listen      string        `default:"127.0.0.1:8091" help:"The loopback address to serve on."`
	Site        string        `placeholder:"SITE.yaml" help:"Open this site file's bank accounts. Without it, any device may pay from any account."`
	Delay       time.Duration `default:"200ms" help:"How long a task takes."`
	Faults      int           `placeholder:"PERCENT" help:"The share of transfers that get a random fault."`
	Seed        uint64        `default:"1" help:"The seed of those faults."`
	Details     bool          `help:"Give each pulled line its memo and the other party's name, which Farm does not promise."`
	CallbackURL string        `placeholder:"URL" help:"The tenant's default callback. With it, a changed balance is announced and pulled unasked."`
}

func (simulateFarmCommand) Help() string {
	return `Takes the key in FARM_API_KEY, or any key if that is unset. Its front page books deposits and makes the
next transfer fail. It keeps nothing once it stops.`
}

func (c simulateFarmCommand) Run(ctx context.Context, a *app) error {
	if !server.IsLoopback(c.Listen) {
		return badInput("the simulator's controls have no login, so it serves only on loopback; write --listen like 127.0.0.1:8091")
	}
	if c.Faults < 0 || c.Faults > 100 || c.Delay < 0 {
		return badInput("--faults must be from 0 to 100, and --delay may not be negative")
	}
	plan := &site.Site{}
	if c.Site != "" {
		data, err := readFile(c.Site, site.MaxFileBytes)
		if err != nil {
			return err
		}
		if plan, err = site.Parse(data); err != nil {
			return badInput("%s: %w", c.Site, err)
		}
	}
	farm := farmsim.New(farmsim.Options{
		APIKey: a.Getenv("FARM_API_KEY"), Currency: plan.Currency, Zone: plan.Zone, Delay: c.Delay, Unlisted: c.Site == "",
		FaultPercent: c.Faults, Seed: c.Seed, Details: c.Details, CallbackURL: c.CallbackURL, AutoPull: c.CallbackURL != "",
	})
	defer farm.Close()
	for _, bank := range plan.BankAccounts {
		farm.Open(farmsim.Account{Number: bank.Number, Bank: bank.Bank, Device: bank.DeviceCode, Balance: bank.OpeningBalance})
	}
	return a.serveSimulator(ctx, "Farm", c.Listen, farm)
}

// serveSimulator says where the simulator is, and serves it until ctx ends.
func (a *app) serveSimulator(ctx context.Context, name, listen string, handler http.Handler) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	url := "http://" + listener.Addr().String()
	if err := a.report(map[string]string{"url": url}, fmt.Sprintf("The %s simulator is at %s", name, url)); err != nil {
		return err
	}
	return server.HTTP(ctx, a.log, listener, handler)
}
