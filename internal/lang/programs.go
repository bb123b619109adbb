package lang

import "errors"

func compileTwig(string) (*Expression, error) { return nil, errors.ErrUnsupported }

func compileExpressionLanguage(string) (*Expression, error) { return nil, errors.ErrUnsupported }
