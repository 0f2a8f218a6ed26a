package web

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"bursar/db"
	"bursar/db/sitedb"
	"bursar/domain/payout"
	"bursar/domain/site"
	"bursar/jobs/farm"
	"bursar/web/installation"
)

type initCommand struct {
	File string `arg:"" name:"SITE.yaml" help:"The institutions, bank accounts and opening balances."`
}

func (initCommand) Help() string {
	return `Makes the database and the keys if there are none, and loads the file whole or not at all. A later run
adds the entries that are new, and refuses a file that changes one, except for a link's settings.
It undoes nothing that staff have changed. The file needs only an institution: the rest can be done in the browser.
docs/formats.md describes the format.`
}

func (c initCommand) Run(ctx context.Context, a *app) error {
	if a.place().IsDemo() {
		return badInput("%s belongs to the demo, which would erase this site. Set BURSAR_DATA to another directory", a.place().Dir)
	}
	data, err := readFile(c.File, site.MaxFileBytes)
	if err != nil {
		return err
	}
	file, err := site.Parse(data)
	if err != nil {
		return c.refusal(err)
	}
	a.working("Loading %s, with %s", c.File, counted(int64(len(file.Accounts)), "account", "accounts"))
	opened, result, err := c.load(ctx, a, file)
	if err != nil {
		return c.refusal(err)
	}
	a.checkpoint(ctx, opened.DB)
	return errors.Join(a.report(result, c.summary(result, a.place())), opened.Close())
}

// maxAskings bounds the rounds of look-ups for one channel, since payouts may start during each.
const maxAskings = 5

// load starts again whenever a channel's new address must first be asked about payouts under way.
func (initCommand) load(ctx context.Context, a *app, file *site.Site) (opened *installation.Installation, result sitedb.LoadResult, err error) {
	shown, askings := sitedb.Shown{}, map[string]int{}
	for {
		opened, err = installation.SetUp(ctx, a.place(), time.Now(), func(tx *db.Tx) (err error) {
			result, err = sitedb.Load(ctx, tx, file, shown)
			return err
		})
		unasked, ok := errors.AsType[sitedb.UnaskedError](err)
		channel := unasked.Channel
		if askings[channel.Code]++; !ok || askings[channel.Code] > maxAskings {
			return opened, result, err
		}
		a.working("Asking %s about the payouts under way", channel.BaseURL)
		address := sitedb.AddressOf(channel)
		if shown[address] == nil {
			shown[address] = payout.Shown{}
		}
		maps.Copy(shown[address], lookUp(ctx, channel, a.Getenv(channel.APIKeyEnv), unasked.Keys))
	}
}

// lookUp keeps to the channel's rate, and calls no more once the address has failed.
func lookUp(ctx context.Context, channel payout.Channel, apiKey string, keys []string) payout.Shown {
	client, shown := farm.New(channel.BaseURL, apiKey, "", channel.RequestTimeout), payout.Shown{}
	ticks := time.Tick(time.Second / time.Duration(channel.CallsPerSecond))
	var answer payout.Answer
	for i, key := range keys {
		if i == 0 || !answer.Down() {
			<-ticks
			answer = client.TaskByKey(ctx, key).Answer
		}
		shown[key] = answer
	}
	return shown
}

func (c initCommand) refusal(err error) error {
	if problems, ok := errors.AsType[site.Problems](err); ok {
		return badInput("%s was refused, and nothing was stored:\n  %s", c.File, strings.ReplaceAll(problems.Error(), "\n", "\n  "))
	}
	return err
}

func (c initCommand) summary(result sitedb.LoadResult, place installation.Place) string {
	var text strings.Builder
	for _, code := range result.ChangedChannels {
		fmt.Fprintf(&text, "Channel %s has new settings.\n", code)
	}
	if len(result.Added) == 0 && text.Len() > 0 {
		return text.String()
	}
	if len(result.Added) == 0 {
		return fmt.Sprintf("Everything in %s is already loaded. Nothing was changed.", c.File)
	}
	fmt.Fprintf(&text, "Added from %s:\n", c.File)
	for _, section := range slices.Sorted(maps.Keys(result.Added)) {
		fmt.Fprintf(&text, "  %-14s %d\n", section, result.Added[section])
	}
	if result.Known == 0 {
		fmt.Fprintf(&text, "Keep a copy of %s apart from the database: the books cannot be opened without it.\n", place.KeyFile())
		text.WriteString(`Next: "bursar user add NAME --role admin", the same for a supervisor, and "bursar serve".`)
	}
	return text.String()
}
