// Package builtin holds what is both a Twig filter and, or instead, a function
// of ExpressionLanguage. Each behaves as Twig documents it.
package builtin

// Filters holds the functions whose first argument is their subject.
var Filters = texts.With(lists, callbacks, numbers, dates)
