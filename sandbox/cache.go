package sandbox

import "strings"

// BuildCaches are the folders, at any depth, that tools can make again.
// Snapshots leave them out, and a change inside one is no change.
var BuildCaches = []string{
	"node_modules/.cache", "node_modules/.vite", "node_modules/.vite-temp",
	".next", ".turbo", ".parcel-cache", "__pycache__", ".pytest_cache",
}

// InBuildCache reports whether path is a build cache or lies inside one.
func InBuildCache(path string) bool {
	for _, cache := range BuildCaches {
		if strings.Contains(path, cache) && strings.Contains("/"+path+"/", "/"+cache+"/") {
			return true
		}
	}
	return false
}
