package page

import (
	"context"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/views/ui"
)

// part is an area's addition to something that all areas share.
type part[T any] struct {
	needs access.Permission
	add   func(ctx context.Context, tx *db.Tx, to *T) error
}

type shellParts struct {
	frame []part[ui.Shell]
	today []part[ui.Work]
}

func gather[T any](ctx context.Context, tx *db.Tx, parts []part[T], into *T) error {
	for _, p := range parts {
		if !tx.Actor.May(p.needs) {
			continue
		}
		if err := p.add(ctx, tx, into); err != nil {
			return err
		}
	}
	return nil
}

// Frame adds to what surrounds every page. It runs for each, so it must be cheap.
func (router *Router) Frame(needs access.Permission, add func(context.Context, *db.Tx, *ui.Shell) error) {
	router.shell.frame = append(router.shell.frame, part[ui.Shell]{needs, add})
}

// Banners puts notices above every page.
func (router *Router) Banners(needs access.Permission, read func(context.Context, *db.Tx) ([]ui.Notice, error)) {
	router.Frame(needs, func(ctx context.Context, tx *db.Tx, shell *ui.Shell) error {
		banners, err := read(ctx, tx)
		shell.Banners = append(shell.Banners, banners...)
		return err
	})
}

// BannerAt puts a notice above the one page with the path.
func (router *Router) BannerAt(path string, needs access.Permission, notice ui.Notice) {
	router.Frame(needs, func(_ context.Context, _ *db.Tx, shell *ui.Shell) error {
		if shell.Path == path {
			shell.Banners = append(shell.Banners, notice)
		}
		return nil
	})
}

// Count puts a number beside a path in the side menu of every page.
func (router *Router) Count(path string, needs access.Permission, read func(context.Context, *db.Tx) (int, error)) {
	router.Frame(needs, func(ctx context.Context, tx *db.Tx, shell *ui.Shell) (err error) {
		shell.Counts[path], err = read(ctx, tx)
		return err
	})
}

// Today adds an area's part to the home page.
func (router *Router) Today(needs access.Permission, add func(ctx context.Context, tx *db.Tx, work *ui.Work) error) {
	router.shell.today = append(router.shell.today, part[ui.Work]{needs, add})
}

// Work gathers the parts of the home page that the actor may see.
func (router *Router) Work(ctx context.Context, tx *db.Tx) (ui.Work, error) {
	var work ui.Work
	err := gather(ctx, tx, router.shell.today, &work)
	return work, err
}

// StartFrame begins to read what surrounds the page. A request that changes nothing calls it before its own reads.
func (r *Request) StartFrame() {
	if r.frame != nil || !r.Actor.IsStaff() {
		return
	}
	ctx, shell := r.Context(), r.shell
	shell.Actor, shell.Counts, shell.Opens = r.Actor, map[string]int{}, r.router.opens(r.Actor)
	r.frame = Beside(r, func(tx *db.Tx) (ui.Shell, error) {
		institution, err := admindb.OwnInstitution(ctx, tx)
		if err != nil {
			return shell, err
		}
		shell.Institution = institution.Name
		err = gather(ctx, tx, r.router.shell.frame, &shell)
		return shell, err
	})
}

// framed returns the context in which the request's page is rendered.
func (r *Request) framed() (context.Context, error) {
	var err error
	shell := r.shell
	if r.StartFrame(); r.frame != nil {
		var read ui.Shell
		if read, err = r.frame(); err == nil {
			shell = read
		}
	}
	shell.Actor = r.Actor
	if !r.fromHTMX() {
		shell.Flash = r.takeFlash()
	}
	return ui.WithShell(r.Context(), shell), err
}
