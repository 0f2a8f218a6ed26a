package evidencepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/evidencedb"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/handlers/page"
	"bursar/views/evidenceview"
	"bursar/views/ui"
)

type checkpointPages struct{ folder evidencedb.Folder }

func registerEvidence(router *page.Router) {
	p := checkpointPages{folder: evidencedb.FolderIn(router.DataDir, router.DB.Keys)}
	router.Get(evidenceview.Path, access.ReadBooks, p.show)
	router.Get(evidenceview.CheckpointPath, access.ReadAudit, p.download)
	router.Form("/accounts/:number/restart", access.Reconcile, p.restart)
	router.Form(clockPath, access.OperateChannels, confirmDate).Always()
	router.Banners(access.UseOwnLogin, clockBanner)
	page.Extend(router, access.Reconcile, func(_ context.Context, _ *db.Tx, account ledger.Account, extras *ui.Extras) error {
		extras.Actions = append(extras.Actions, evidenceview.Restart(account))
		return nil
	})
}

const maxStoppedShown = 200

func (p checkpointPages) show(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	stopped, err := ledgerdb.AwaitingRestart(ctx, tx, maxStoppedShown)
	if err != nil {
		return nil, err
	}
	swept, err := evidencedb.LastSweep(ctx, tx)
	if err != nil {
		return nil, err
	}
	round, err := evidencedb.LastRound(ctx, tx)
	if err != nil {
		return nil, err
	}
	shared, err := admindb.HasSeveralInstitutions(ctx, tx)
	if err != nil {
		return nil, err
	}
	state, unreadable := p.folder.State()
	return evidenceview.Evidence(evidenceview.Standing{
		Last: state.Last, Hash: state.Hash, Unreadable: unreadable != nil, PublicKey: p.folder.Key, Stopped: stopped,
		Shared: shared, Verified: verification(swept), Round: verification(round), LongestRound: evidencedb.LongestRound,
	}), nil
}

func verification(swept evidencedb.Swept) evidenceview.Verification {
	return evidenceview.Verification{Record: swept.ID, At: swept.At, Result: swept.Message, Sound: swept.Sound, Broken: swept.Broken}
}

func (p checkpointPages) download(ctx context.Context, tx *db.Tx, _ *page.Request) (templ.Component, error) {
	shared, err := admindb.HasSeveralInstitutions(ctx, tx)
	if err != nil {
		return nil, err
	}
	if shared {
		return nil, fault.Invalid("shared_checkpoint", evidenceview.SharedCheckpoints)
	}
	name, file, err := p.folder.Latest()
	if err != nil {
		return nil, err
	}
	return page.File{Name: name, Data: file}, nil
}
