// Package backuptest makes backups, restores them and upgrades by them.
//
// testdata/0.1.0.zip is what that release's "bursar backup" wrote after "bursar init testdata/site.yaml". Never remake it.
package backuptest
