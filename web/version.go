package web

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// release is set by the linker in a packaged build.
var release string

func version() string {
	built := ""
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		built = info.Main.Version
	}
	return fmt.Sprintf("bursar %s (%s, %s/%s)", cmp.Or(release, built, "development"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
