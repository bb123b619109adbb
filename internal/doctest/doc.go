// Package doctest has no code but its tests. They follow the manual with the real
// binary, and check its samples, commands and links. docs/development.md says how.
package doctest
