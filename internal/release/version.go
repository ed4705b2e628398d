package release

import "runtime/debug"

// version is set by scripts/release.
var version string

// Version names this build for people. `go install` in a clone names it after its tag or commit.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "development"
}
