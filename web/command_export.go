package web

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/domain/access"
	"bursar/domain/phrase"
)

type exportCommand struct {
	Dir string `arg:"" help:"The directory to make."`
}

func (exportCommand) Help() string {
	return `Writes every table as JSON Lines from one snapshot, without passwords, secrets or keys. manifest.json, which
is written last, lists the columns, row counts and checksums.`
}

func (c exportCommand) Run(ctx context.Context, a *app) error {
	return a.withBooks(ctx, func(books *db.DB) error {
		if err := os.Mkdir(c.Dir, 0o700); err != nil {
			return badInput("%w", err)
		}
		if err := eachInstitution(ctx, books, func(tx *db.Tx) error {
			tx.Audit("installation", "export.full", phrase.Say("Everything was exported."))
			return nil
		}); err != nil {
			return err
		}
		manifest, err := db.Read(ctx, books, access.Operator(0), func(tx *db.Tx) (evidencedb.ExportManifest, error) {
			return evidencedb.Export(ctx, tx, func(file string) (io.WriteCloser, error) {
				a.working("Writing %s", file)
				return os.Create(filepath.Join(c.Dir, file))
			})
		})
		if err != nil {
			return err
		}
		described, err := json.MarshalIndent(manifest, "", "  ")
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(c.Dir, "manifest.json"), described, 0o600); err != nil {
			return err
		}
		return a.report(manifest, fmt.Sprintf("Exported %d tables to %s.", len(manifest.Tables), c.Dir))
	})
}
