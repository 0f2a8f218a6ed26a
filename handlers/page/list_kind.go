package page

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/format/table"
	"bursar/domain/ledger"
	"bursar/domain/ref"
	"bursar/domain/review"
	"bursar/views/ui"
)

// ListKind is one kind of list. T is what its upload form asks besides the file, and is stored as JSON.
type ListKind[T any] struct {
	Name  string
	Needs access.Permission
	// Form is the address of the upload form.
	Form   func(T) string
	Layout func(ctx context.Context, tx *db.Tx, terms T) (admindb.ListLayout, error)
	// Accept is the area's next step. The record that it makes has the upload's id, which is tx.CallerID(key).
	// It refuses what another reading might mend at the field "file".
	Accept func(ctx context.Context, tx *db.Tx, key string, upload admindb.Upload[T]) (Done, error)
	// Report, if set, says how the area itself read a file that it has accepted, since it may pass over more rows.
	Report func(tx *db.Tx, upload admindb.Upload[T]) (table.Report, error)
	// About is the subject of the record, if that outlasts the file.
	About func(ref.ID) db.Subject
	// Withdraw, if set, gives up a record whose file has been read another way, or refuses to.
	Withdraw func(ctx context.Context, tx *db.Tx, id ref.ID) error
}

// FixedLayout is the Layout of a kind whose columns do not depend on its terms.
func FixedLayout[T any](layout admindb.ListLayout) func(context.Context, *db.Tx, T) (admindb.ListLayout, error) {
	return func(context.Context, *db.Tx, T) (admindb.ListLayout, error) { return layout, nil }
}

// RegisterLists shows reviewers how the list that they decide on was read.
func RegisterLists(router *Router) {
	Extend(router, access.ReadReviews, func(ctx context.Context, tx *db.Tx, asked review.Review, extras *ui.Extras) error {
		reading, err := admindb.ReadingAbout(ctx, tx, db.Subject(asked.Subject))
		if len(reading.Preview.Columns) > 0 {
			extras.Panels = append(extras.Panels, ui.ReadingPanel(reading.Preview))
		}
		return err
	})
}

// Register adds the page on which this kind's files are read another way.
func (k ListKind[T]) Register(router *Router) {
	router.Form("/lists/"+k.Name+"/:id", k.Needs, k.ask).ReadsFile()
}

func (k ListKind[T]) path(id ref.ID) string { return ui.Path("/lists", k.Name, id) }

// Receive is the Run of an upload form. It leads to the area's next step, or to a question.
func (k ListKind[T]) Receive(ctx context.Context, tx *db.Tx, key string, terms T, sent ui.Upload) (Done, error) {
	if err := fault.CheckText("file", sent.Name, ledger.MaxTextLength); err != nil {
		return Done{}, err
	}
	layout, err := k.Layout(ctx, tx, terms)
	if err != nil {
		return Done{}, err
	}
	options, err := layout.Recall(ctx, tx, sent.Data, table.Options{})
	if err != nil {
		return Done{}, err
	}
	return k.read(ctx, tx, key, layout, admindb.Upload[T]{Kind: k.Name, Terms: terms, Name: sent.Name, Data: sent.Data, Options: options, UploadedAt: tx.Now})
}

// read offers the file to its area, and keeps it with what came of that.
func (k ListKind[T]) read(ctx context.Context, tx *db.Tx, key string, layout admindb.ListLayout, upload admindb.Upload[T]) (done Done, _ error) {
	upload.ID, upload.Question, upload.Subject = tx.CallerID(key), nil, ""
	upload.Preview = table.Inspect(upload.Data, layout.Schema, upload.Options)
	err := tx.Try(ctx, func(tx *db.Tx) (err error) {
		if !upload.Replaces.IsZero() && k.Withdraw != nil {
			if err := k.Withdraw(ctx, tx, upload.Replaces); err != nil {
				return err
			}
		}
		done, err = k.Accept(ctx, tx, key, upload)
		return err
	})
	if refusal, refused := fault.As(err); refused && mendable(refusal, upload.Preview, upload.Options) {
		upload.Question = refusal
		return Done{To: k.path(upload.ID)}, admindb.SaveUpload(ctx, tx, upload)
	}
	if err != nil {
		return done, err
	}
	if !upload.Replaces.IsZero() {
		if err := admindb.SupersedeUpload(ctx, tx, upload.Replaces); err != nil {
			return done, err
		}
	}
	if k.Report != nil {
		if upload.Preview.Report, err = k.Report(tx, upload); err != nil {
			return done, err
		}
	}
	if k.About != nil {
		upload.Subject = k.About(upload.ID)
	}
	if err := admindb.RememberColumns(ctx, tx, layout, upload); err != nil {
		return done, err
	}
	return done, admindb.SaveUpload(ctx, tx, upload)
}

// mendable reports whether another reading of the file might be accepted.
func mendable(refusal *fault.Error, preview table.Preview, options table.Options) bool {
	blamesReading := refusal.Field == "file" || refusal.Field == "" && len(options.Columns) > 0
	return table.IsQuestion(refusal) || refusal.Code == "unknown_encoding" || refusal.Kind == fault.KindInvalid && blamesReading && len(preview.Headings) > 0
}

// Settled returns an upload that its area has accepted.
func (k ListKind[T]) Settled(ctx context.Context, tx *db.Tx, id ref.ID) (admindb.Upload[T], error) {
	upload, err := admindb.GetUpload[T](ctx, tx, k.Name, id)
	if err == nil && upload.Question != nil {
		return upload, db.ErrNotFound
	}
	return upload, err
}

// Panel shows how a record's file was read. While the record is open to change, it offers another reading.
func (k ListKind[T]) Panel(ctx context.Context, tx *db.Tx, id ref.ID, open bool) (templ.Component, error) {
	reading, err := admindb.ReadingOf(ctx, tx, id)
	return ui.ReadingPanel(reading.Preview, ui.Action{Label: "Read it another way", Href: k.path(id), Needs: k.Needs, Hidden: !open || !reading.Kept}), err
}
