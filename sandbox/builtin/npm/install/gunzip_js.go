package install

import "tabwright/browser/jsx"

func init() { quickGunzip = jsx.Gunzip }
