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
	"bursar/domain/site"
	"bursar/web/installation"
)

type initCommand struct {
	File string `arg:"" name:"SITE.yaml" help:"The institutions, bank accounts and opening balances."`
}

func (initCommand) Help() string {
	return `Makes the database and the keys if there are none, and loads the file whole or not at all. A later run
adds the entries that are new, and refuses a file that changes one, except for a link's settings.
It undoes nothing that staff have changed. The file needs only an institution: the rest can be done in the browser.
docs/reference/site-file.md describes the format.`
}

func (c initCommand) Run(ctx context.Context, a *app) error {
	if a.place().IsDemo() {
		return badInput("%s belongs to the demo, which would erase this site. Set BURSAR_DATA to another directory", a.place().Dir)
	}
	data, err := readFile(c.File, site.MaxBytes)
	if err != nil {
		return err
	}
	file, err := site.Parse(data)
	if err != nil {
		return c.refusal(err)
	}
	a.working("Loading %s, with %s", c.File, counted(int64(len(file.Accounts)), "account", "accounts"))
	var result sitedb.Result
	opened, err := installation.SetUp(ctx, a.place(), time.Now(), func(tx *db.Tx) (err error) {
		result, err = sitedb.Load(ctx, tx, file)
		return err
	})
	if err != nil {
		return c.refusal(err)
	}
	a.checkpoint(ctx, opened.DB)
	return errors.Join(a.report(result, c.summary(result, a.place())), opened.Close())
}

func (c initCommand) refusal(err error) error {
	if problems, ok := errors.AsType[site.Problems](err); ok {
		return badInput("%s was refused, and nothing was stored:\n  %s", c.File, strings.ReplaceAll(problems.Error(), "\n", "\n  "))
	}
	return err
}

func (c initCommand) summary(result sitedb.Result, place installation.Place) string {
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
