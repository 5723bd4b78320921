package main

// ballast counts as live heap, so the collector waits until there is about as much garbage. Otherwise it would run, and
// be compiled, while the program starts, and then again every few megabytes. Its own pages are never touched.
var ballast = make([]byte, 16<<20)
