package openapi

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/internal/nodes/web"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// request puts each parameter in its place. One that is null is left out.
func (o *Operation) request(params *value.Object) (web.Request, error) {
	timeout, _ := params.Get(settingTimeout).(int64)
	req := web.Request{Method: o.Method, Credential: params.Text(settingCredential), Timeout: int(timeout), FollowRedirects: true, Headers: &value.Object{}}
	if o.Accept != "" {
		if req.Headers.Set("Accept", o.Accept); kindOf(o.Accept) == web.BodyFile {
			req.ResponseType = web.BodyFile
		}
	}
	inPath := map[string]string{}
	var query, cookies []string
	for _, p := range o.Parameters {
		v := params.Get(p.Port)
		if v == nil {
			continue
		}
		switch p.In {
		case "path":
			if inPath["{"+p.Name+"}"] = p.inPath(v); strings.Join(p.texts(v, php.EncodeURL), "") == "" {
				return req, node.Invalid("The parameter %q is empty, and it is a part of the address.", p.Port)
			}
		case "query":
			query = append(query, p.pairs(v)...)
		case "header":
			req.Headers.Set(p.Name, strings.Join(p.texts(v, func(text string) string { return text }), ","))
		case "cookie":
			cookies = append(cookies, p.pairs(v)...)
		}
	}
	if cookies != nil {
		req.Headers.Set("Cookie", strings.Join(cookies, "; "))
	}
	var err error
	if req.URL, err = o.address(params.Text(settingBaseURL), inPath, query); err == nil && o.Body != nil {
		o.addBody(&req, params)
	}
	return req, err
}

// address escapes the document's own text too. With one character left unescaped,
// Go would encode the path afresh, and a value's %2F would become a slash.
func (o *Operation) address(baseURL string, inPath map[string]string, query []string) (string, error) {
	base, err := url.Parse(strings.TrimSpace(baseURL))
	if err != nil || base.Host == "" {
		return "", &node.Error{Code: "invalid_url", Message: fmt.Sprintf("The setting %q must be a whole address, such as https://api.example.com/v1.", settingBaseURL)}
	}
	literal := func(text string) string {
		if plain, err := url.PathUnescape(text); err == nil {
			text = plain
		}
		return (&url.URL{Path: text}).EscapedPath()
	}
	texts, names := placeholder.Split(o.Path, -1), placeholder.FindAllString(o.Path, -1)
	parts := []string{literal(texts[0])}
	for i, name := range names {
		parts = append(parts, inPath[name], literal(texts[i+1]))
	}
	path := strings.Join(parts, "")
	if segments := strings.Split(path, "/"); slices.Contains(segments, ".") || slices.Contains(segments, "..") {
		return "", node.Invalid(`A parameter in the path is "." or "..", which would lead to another address.`)
	}
	base.RawPath = strings.TrimRight(base.EscapedPath(), "/") + path
	base.Path, _ = url.PathUnescape(base.RawPath)
	base.RawQuery = strings.Trim(base.RawQuery+"&"+strings.Join(query, "&"), "&")
	return base.String(), nil
}

func (o *Operation) addBody(req *web.Request, params *value.Object) {
	var whole any
	members, styles := &value.Object{}, map[string]Parameter{}
	for _, p := range o.Parameters {
		switch v := params.Get(p.Port); {
		case v == nil:
		case p.In == inWhole:
			whole = v
		case p.In == inMember:
			members.Set(p.Name, v)
			styles[p.Name] = p
		case p.In == inExtra:
			for name, extra := range params.Object(p.Port).All() {
				if !members.Has(name) {
					members.Set(name, extra)
				}
			}
		}
	}
	if whole == nil && members.Len() == 0 && !o.Body.Required {
		return
	} else if whole == nil {
		whole = members
	}
	req.Body, req.BodyType = whole, o.Body.Kind
	switch fields, _ := whole.(*value.Object); o.Body.Kind {
	case web.BodyMultipart:
		return // Its media type has a boundary.
	case web.BodyJSON:
		req.Body = value.JSON(whole)
	case web.BodyForm:
		var pairs []string
		for name, v := range fields.All() {
			p, described := styles[name]
			if !described {
				p = Parameter{Name: name, Style: "deepObject"}
			}
			pairs = append(pairs, p.pairs(v)...)
		}
		req.Body = strings.Join(pairs, "&")
	}
	if o.Body.MediaType != "" {
		req.Headers.Set("Content-Type", o.Body.MediaType)
	}
}

// texts lists a value's parts: a list's items, or an object's keys and values.
func (p *Parameter) texts(v any, escape func(string) string) (texts []string) {
	if p.Style == styleJSON {
		return []string{escape(value.JSON(v))}
	}
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			texts = append(texts, escape(value.Text(item)))
		}
	case *value.Object:
		for key, member := range v.All() {
			if p.Explode {
				texts = append(texts, escape(key)+"="+escape(value.Text(member)))
			} else {
				texts = append(texts, escape(key), escape(value.Text(member)))
			}
		}
	default:
		texts = []string{escape(value.Text(v))}
	}
	return texts
}

func (p *Parameter) inPath(v any) string {
	texts := p.texts(v, php.EncodeURL)
	switch {
	case p.Style == "matrix":
		return ";" + strings.Join(p.pairs(v), ";")
	case p.Style == "label" && p.Explode:
		return "." + strings.Join(texts, ".")
	case p.Style == "label":
		return "." + strings.Join(texts, ",")
	}
	return strings.Join(texts, ",")
}

// pairs writes a value as a query has it.
func (p *Parameter) pairs(v any) []string {
	name, texts := php.EncodeURL(p.Name), p.texts(v, php.EncodeURL)
	_, isObject := v.(*value.Object)
	switch {
	case p.Style == "deepObject":
		return deepPairs(p.Name, v)
	case len(texts) == 0:
		return nil
	case p.Explode && p.Style != styleJSON && isObject:
		return texts
	case p.Explode:
		for i := range texts {
			texts[i] = name + "=" + texts[i]
		}
		return texts
	case p.Style == "spaceDelimited":
		return []string{name + "=" + strings.Join(texts, "%20")}
	case p.Style == "pipeDelimited":
		return []string{name + "=" + strings.Join(texts, "%7C")}
	}
	return []string{name + "=" + strings.Join(texts, ",")}
}

func deepPairs(name string, v any) (pairs []string) {
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			pairs = append(pairs, deepPairs(name+"["+strconv.Itoa(i)+"]", item)...)
		}
	case *value.Object:
		for key, member := range v.All() {
			pairs = append(pairs, deepPairs(name+"["+key+"]", member)...)
		}
	default:
		pairs = []string{php.EncodeURL(name) + "=" + php.EncodeURL(value.Text(v))}
	}
	return pairs
}
