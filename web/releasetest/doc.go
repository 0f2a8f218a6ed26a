// Package releasetest holds this code to what each release stored. Each folder of
// testdata is a site as a release left it: a dump of its database, its keys and
// checkpoints, the checksums of its migrations, its balances and its vouchers. The keys protect
// nothing, and everyone in it is made up.
//
// To add a release's folder, or make it again before the release is out:
//
//	make fixture RELEASE=1.0.0
package releasetest
