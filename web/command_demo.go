package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"bursar/web/server"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/site"
	"bursar/jobs/exchangesim"
	"bursar/jobs/farmsim"
	"bursar/web/demo"
	"bursar/web/installation"
)

// demoBankDelay is long enough to watch a payout on its way.
const demoBankDelay = time.Second

type demoCommand struct{}

func (demoCommand) Help() string {
	return `Fills a made-up prison, starts the simulators, and serves it on loopback until it is interrupted. Each run
starts afresh, in BURSAR_DATA or else ./demo-data. It refuses a real site's directory and ignores DATABASE_URL.`
}

func (demoCommand) Run(ctx context.Context, a *app) (err error) {
	farmKey := rand.Text()
	a.override(map[string]string{
		"BURSAR_DATA": cmp.Or(a.Getenv("BURSAR_DATA"), "demo-data"), "DATABASE_URL": "", demo.FarmKeyVariable: farmKey,
	})
	c, err := a.config()
	if err != nil {
		return err
	}
	if !server.IsLoopback(c.Listen) {
		return errDemoBeyondLoopback
	}
	listener, err := server.Bind(ctx, "BURSAR_LISTEN", c.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	if err := installation.ClearForDemo(ctx, a.place()); errors.Is(err, installation.ErrRealSite) {
		return badInput("%w. Unset BURSAR_DATA, or point it at a new directory", err)
	} else if err != nil {
		return err
	}

	farm := farmsim.New(farmsim.Options{APIKey: farmKey, Delay: demoBankDelay})
	defer farm.Close()
	farmURL, stopFarm, err := a.serveAside(ctx, farm)
	if err != nil {
		return err
	}
	defer stopFarm()
	exchange := exchangesim.New(exchangesim.Options{})
	exchangeURL, stopExchange, err := a.serveAside(ctx, exchange.Handler())
	if err != nil {
		return err
	}
	defer stopExchange()

	receiverURL, stopReceiver, err := a.serveAside(ctx, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }))
	if err != nil {
		return err
	}
	defer stopReceiver()
	a.override(map[string]string{site.WebhookAllowVariable: receiverURL, site.LinkAllowVariable: farmURL + "," + exchangeURL})
	if c, err = a.config(); err != nil {
		return err
	}

	a.working("Filling the sample prison in %s", a.place().Dir)
	prison, err := demo.New(time.Now(), farm, farmURL)
	if err != nil {
		return err
	}
	prison.Exchange, prison.ExchangeURL, prison.ReceiverURL, prison.DataDir = exchange, exchangeURL, receiverURL, a.place().Dir
	opened, err := installation.SetUp(ctx, a.place(), prison.Opened(), func(tx *db.Tx) error { return prison.Load(ctx, tx) })
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	if err := prison.Play(ctx, opened.DB); err != nil {
		return err
	}
	tour, err := prison.Tour(ctx, opened.DB)
	if err != nil {
		return err
	}
	c.MorePages = tour.Register
	statementFile := filepath.Join(a.place().Dir, "statement-to-import.csv")
	if err := prison.SaveStatement(statementFile); err != nil {
		return err
	}
	if err := writeClientKey(a.place().DemoClientKeyFile(), demo.TillKey); err != nil {
		return err
	}
	a.checkpoint(ctx, opened.DB)
	return c.Serve(ctx, opened, listener, func(url string) error { return reportDemo(a, url, statementFile, farmURL) })
}

var errDemoBeyondLoopback = badInput("the demo's passwords are public, so it serves only on loopback; set BURSAR_LISTEN like 127.0.0.1:8080")

// serveAside serves a simulator on a free loopback port. It outlasts ctx, so that running jobs can finish.
func (a *app) serveAside(ctx context.Context, handler http.Handler) (url string, stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := server.HTTP(ctx, a.log, listener, handler); err != nil {
			a.log.Error("a simulator stopped", "error", err)
		}
	})
	return "http://" + listener.Addr().String(), func() { cancel(); serving.Wait() }, nil
}

func reportDemo(a *app, url, statementFile, farmURL string) error {
	type login struct {
		Login    string      `json:"login"`
		Password string      `json:"password"`
		Role     access.Role `json:"role"`
	}
	report := struct {
		URL       string  `json:"url"`
		FarmURL   string  `json:"farm_url"`
		Statement string  `json:"statement"`
		Logins    []login `json:"logins"`
	}{URL: url, FarmURL: farmURL, Statement: statementFile}

	var text strings.Builder
	fmt.Fprintf(&text, "\nThe sample prison is at %s\n\n  %-12s %s\n", url, "Login", "Password")
	for _, role := range access.Roles {
		report.Logins = append(report.Logins, login{Login: string(role), Password: demo.Password, Role: role})
		fmt.Fprintf(&text, "  %-12s %s\n", role, demo.Password)
	}
	text.WriteString("\nSign in as clerk, and take the tour from the home page.\n")
	fmt.Fprintf(&text, "The bank's latest statement, to import into bank account %s: %s\n", demo.PooledAccount, statementFile)
	fmt.Fprintf(&text, "\nEveryone in it is made up, and its bank is a simulator at %s.\n", farmURL)
	text.WriteString("The bank cannot say what became of one payout, so a job that asks it will log warnings here.\n")
	text.WriteString("Ctrl-C stops the demo; the next run starts afresh.")
	return a.report(report, text.String())
}
