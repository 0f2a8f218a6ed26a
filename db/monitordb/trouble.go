package monitordb

import (
	"context"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/monitor"
	"bursar/domain/phrase"
)

// ReportTroubles replaces what a server has said of itself. Watch makes alerts of it in every institution.
func ReportTroubles(ctx context.Context, books *db.DB, server string, troubles []monitor.Trouble) error {
	return books.Write(ctx, access.System(0), func(tx *db.Tx) error {
		if _, err := tx.Exec(ctx, `delete from troubles where server = $1 or until < now() - interval '1 day'`, server); err != nil {
			return err
		}
		for _, trouble := range troubles {
			_, err := tx.Exec(ctx, `insert into troubles values ($1, $2, $3, now() + $4::interval)`, server, trouble.Kind, trouble.Message, trouble.Stands)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *search) troubles(ctx context.Context) error {
	reported, err := db.All[struct {
		Server  string
		Kind    monitor.Kind
		Message phrase.Message
	}](ctx, s.tx, `select server, kind, message from troubles where until > now() order by server, kind`)
	if err != nil {
		return err
	}
	for _, trouble := range reported {
		s.add(trouble.Kind, trouble.Server, "", "Server {0}: {1}", trouble.Server, trouble.Message)
	}
	return nil
}

func (s *search) behind(context.Context) error {
	if s.tx.Behind {
		s.found = append(s.found, monitor.Finding{Kind: monitor.BooksBehind, Message: db.ErrBehind.Message, Link: "/"})
	}
	return nil
}
