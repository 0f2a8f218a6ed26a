package sitedb

import (
	"context"
	"errors"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/site"
)

// Load adds what is new in the file. It refuses a file that gives other values for an entry than the file that
// added it did, with site.Problems. What staff have changed since is neither undone nor held against the file.
func Load(ctx context.Context, tx *db.Tx, file *site.Site, shown Shown) (LoadResult, error) {
	// Install also locks out any other load.
	if err := admindb.Install(ctx, tx, file.Currency, file.Zone); err != nil {
		return LoadResult{}, err
	}
	l, err := newLoader(ctx, tx)
	if err != nil {
		return LoadResult{}, err
	}

	l.shown = shown
	if err := l.load(ctx, file); err != nil {
		return LoadResult{}, err
	}
	return l.finish(ctx)
}

// load takes each section after those that it refers to.
func (l *loader) load(ctx context.Context, file *site.Site) error {
	if err := addEach(ctx, l, file.Institutions, nowhere, l.addInstitution); err != nil {
		return err
	}
	if err := l.saveChannels(ctx, file); err != nil {
		return err
	}
	if err := addEach(ctx, l, l.settingsOfEach(file), func(s site.Settings) string { return s.Key }, l.addSettings); err != nil {
		return err
	}
	if err := addEach(ctx, l, file.BankAccounts, func(b site.BankAccount) string { return b.Institution }, addBankAccount); err != nil {
		return err
	}
	if err := addGroups(ctx, l, file.Accounts, func(a site.Account) string { return a.Institution }, l.openAccounts); err != nil {
		return err
	}
	if err := addEach(ctx, l, file.Clients, func(c site.Client) string { return c.Institution }, admindb.AddClient); err != nil {
		return err
	}
	if err := addEach(ctx, l, file.Holders, func(h site.Holder) string { return h.Institution }, addHolder); err != nil {
		return err
	}
	return l.saveExchanges(ctx, file.Exchanges)
}

func (l *loader) addSettings(ctx context.Context, tx *db.Tx, listed site.Settings) error {
	if l.adopted[listed.Key] {
		return nil
	}
	return admindb.SaveSettings(ctx, tx, listed.Settings)
}

// addInstitution adopts one that was added in the browser, so that a file can give it entries. It keeps its settings.
func (l *loader) addInstitution(ctx context.Context, tx *db.Tx, listed site.Institution) error {
	found, err := admindb.InstitutionByCode(ctx, tx, listed.Code)
	switch {
	case errors.Is(err, db.ErrNotFound):
		_, err = admindb.AddInstitution(ctx, tx, listed.Code, listed.Name)
		return err
	case err != nil:
		return err
	case found.Name != listed.Name:
		return site.Problems{listed.Problem("name", "%s was added in the browser as %s.", found.Code, found.Name)}
	}
	l.adopted[listed.Code] = true
	return nil
}

// settingsOfEach repeats the file's settings under each institution's code. A file with none leaves alone
// those that an earlier file gave.
func (l *loader) settingsOfEach(file *site.Site) (each []site.Settings) {
	for _, institution := range file.Institutions {
		one := file.Settings
		one.Key = institution.Code
		if !one.Absent || !l.isLoaded(one.Section, one.Key) {
			each = append(each, one)
		}
	}
	return each
}
