// Package promised holds the test that compares Weir's Go API, routes and flags with promised.txt.
package promised
