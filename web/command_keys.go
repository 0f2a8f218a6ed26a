package web

import (
	"context"
	"encoding/base64"
	"fmt"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/db/institutiondb"
	"bursar/domain/access"
	"bursar/web/installation"
)

type keysCommands struct {
	Public  keysPublicCommand  `cmd:"" help:"Print the public key that an auditor verifies with."`
	Confirm keysConfirmCommand `cmd:"" help:"Check a copy of the keys, without which no backup opens."`
	Rotate  keysRotateCommand  `cmd:"" help:"Seal with a new key from now on."`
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
	return `Old seals still check, and the public key stays the same. A running server refuses to write until it is
started again with the new key file, so copy the file to each server's data directory.`
}

func (keysRotateCommand) Run(ctx context.Context, a *app) error {
	return a.readBooks(ctx, func(books *db.DB) error {
		rotated, err := books.Keys.Rotated()
		if err != nil {
			return err
		}
		err = books.Write(ctx, access.Operator(0), func(tx *db.Tx) error {
			if err := institutiondb.NoteRotation(ctx, tx, rotated.SealingKeys()); err != nil {
				return err
			}
			return installation.WriteKeys(a.place(), rotated) // on disk before the database asks for it
		})
		if err != nil {
			return err
		}
		return a.report(map[string]int{"sealing_keys": rotated.SealingKeys()},
			fmt.Sprintf("Rotated. Back up %s again, and restart every server with it.", a.place().KeyFile()))
	})
}
