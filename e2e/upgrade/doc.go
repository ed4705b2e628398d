// Package upgrade takes sites of the last release to this version, with that release's real binary.
//
// The tests need MADANG_UPGRADE=1 and the repository's history. They build the release once, into the
// user's cache folder, which takes minutes.
package upgrade
