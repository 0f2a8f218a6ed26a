package web

import (
	"context"
	"encoding/base64"
	"fmt"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/web/installation"
)

type keysCommands struct {
	Public  keysPublicCommand  `cmd:"" help:"Print the public key that an auditor verifies with."`
	Confirm keysConfirmCommand `cmd:"" help:"Check a copy of the keys, without which no backup opens."`
	Rotate  keysRotateCommand  `cmd:"" help:"Seal with a new key, and retire the old ones."`
	Adopt   keysAdoptCommand   `cmd:"" help:"Take up a database that you restored from before a rotation."`
}

type keysPublicCommand struct{}

func (keysPublicCommand) Run(ctx context.Context, a *app) error {
	return a.readBooks(ctx, func(books *db.DB) error {
		key := base64.StdEncoding.EncodeToString(evidencedb.FolderIn(a.place().Dir, books.Keys).Key)
		return a.report(map[string]string{"public_key": key}, key)
	})
}

type keysRotateCommand struct{}

func (keysRotateCommand) Help() string {
	return `The new key countersigns every stored seal, and all work waits meanwhile. From then on an old key seals nothing.
The public key stays the same. A running server refuses to write until it is started again with the new key file,
so copy the file to each server's data directory. If the command is interrupted, run it again.`
}

func (keysRotateCommand) Run(ctx context.Context, a *app) error {
	return a.readBooks(ctx, func(books *db.DB) error {
		rotated, err := installation.Rotate(ctx, a.place(), books)
		if err != nil {
			return err
		}
		return a.report(map[string]int{"sealing_keys": rotated.SealingKeys()},
			fmt.Sprintf("Rotated. Back up %s again, and restart every server with it.", a.place().KeyFile()))
	})
}

type keysAdoptCommand struct{}

func (keysAdoptCommand) Help() string {
	return `For a dump or a copy that you loaded yourself; "bursar restore" needs no such step. It vouches for whatever
the retired keys sealed in that database, so never run it on one that you did not restore.`
}

func (keysAdoptCommand) Run(ctx context.Context, a *app) error {
	return a.withBooks(ctx, func(books *db.DB) error {
		if err := installation.Adopt(ctx, books); err != nil {
			return err
		}
		return a.report(map[string]int{"sealing_keys": books.Keys.SealingKeys()}, "The database can be used with these keys.")
	})
}
