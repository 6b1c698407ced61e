package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

const module = "github.com/ranklab/ranklab"

// version names the commit that ranklab was built from. A module's version is a tag,
// or ends in its commit; a checkout's is stamped by go build and go install.
func version() string {
	name := "of an unknown commit (Go records it for a clone, unless built by go run or with -buildvcs=false)"
	if build, known := debug.ReadBuildInfo(); known {
		for _, m := range append(build.Deps, &build.Main) {
			if m.Path == module && m.Version != "(devel)" {
				name = m.Version
			}
		}
		for _, setting := range build.Settings {
			if setting.Key == "vcs.revision" && build.Main.Path == module {
				name += ", commit " + setting.Value
			}
		}
	}
	return fmt.Sprintf("ranklab %s, %s %s/%s", name, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
