package shell

import "testing"

func TestNoCommandHidesAnother(t *testing.T) {
	seen := map[string]bool{}
	for _, set := range sets() {
		for name := range set {
			if seen[name] {
				t.Errorf("%s is defined twice", name)
			}
			seen[name] = true
		}
	}
}
