package page

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/phrase"
	"bursar/views/ui"
)

// ask shows how a file is read, and reads it again as the clerk says.
func (k ListKind[T]) ask(ctx context.Context, tx *db.Tx, r *Request) (Form, error) {
	upload, err := admindb.GetUpload[T](ctx, tx, k.Name, r.ID("id"))
	if err != nil {
		return Form{}, err
	}
	layout, err := k.Layout(ctx, tx, upload.Terms)
	choices := ui.OfferReading(upload.Preview, upload.Options, upload.Question)
	var question templ.Component
	if upload.Question != nil {
		question = ui.Notice{Tone: ui.Warn, Title: upload.Question.Message, Detail: phrase.Say("Nothing has been taken from the file yet. Answer below, or upload a corrected file.")}
	}
	return Form{
		Heading: ui.Heading{
			Name: phrase.Say("How to read {0}", upload.Name), Back: ui.Action{Label: "Upload another file", Href: k.Form(upload.Terms)},
			Lead: phrase.Say("The file is kept for {0} days. The columns that you choose are remembered for files with the same headings.", admindb.UploadKeptDays),
		},
		Above:  question,
		Fields: choices.Fields(),
		Layout: ui.ReadingForm(choices),
		Submit: "Read the file this way",
		Run: func(key string) (Done, error) {
			next := upload
			next.Options = choices.Options()
			if upload.Question == nil {
				next.Replaces = upload.ID
			} else if err := admindb.SupersedeUpload(ctx, tx, upload.ID); err != nil {
				return Done{}, err
			}
			var err error
			if next.Options, err = layout.Recall(ctx, tx, next.Data, next.Options); err != nil {
				return Done{}, err
			}
			return k.read(ctx, tx, key, layout, next)
		},
	}, err
}
