package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"golang.org/x/net/http/httpguts"

	"github.com/weirflow/weir/internal/nodes/foreign"
	"github.com/weirflow/weir/internal/nodes/web"
	"github.com/weirflow/weir/value"
)

// mostPorts limits an operation's parameters, and the members of a body that become ports.
const mostPorts = 200

// reader reads one operation. Its errors end the sentence "It cannot be imported: …".
type reader struct {
	Operation
	describer
}

func (r *reader) read(document *openapi3.T, item *openapi3.PathItem, given *openapi3.Operation) error {
	r.Name, r.Summary, r.Description = given.OperationID, brief(given.Summary, 200), brief(given.Description, 800)
	for _, servers := range []openapi3.Servers{document.Servers, item.Servers, *cmp.Or(given.Servers, &openapi3.Servers{})} {
		if all := addresses(servers); all != nil {
			r.Server = cmp.Or(slices.DeleteFunc(all, func(address string) bool { return !isAddress(address) })...)
		}
	}
	switch {
	case r.Method == http.MethodTrace:
		return errors.New("the method TRACE is never sent")
	case !strings.HasPrefix(r.Path, "/") || strings.ContainsAny(r.Path, "?#"):
		return errors.New(`a path starts with "/", and has no "?" or "#"`)
	}
	if err := cmp.Or(faultIn(given.Extensions), r.readParameters(slices.Concat(item.Parameters, given.Parameters))); err != nil {
		return err
	} else if given.RequestBody != nil && given.RequestBody.Value != nil {
		if err := r.readBody(given.RequestBody.Value); err != nil {
			return err
		}
	}
	if r.fault != nil {
		return r.fault
	}
	namePorts(r.Parameters, settingNames)
	r.readResponse(given.Responses)
	return nil
}

var (
	placeholder = regexp.MustCompile(`\{[^{}]+\}`)
	// stylesIn lists those that OpenAPI allows in each place.
	stylesIn = map[string][]string{
		"path": {"simple", "label", "matrix"}, "query": {"form", "spaceDelimited", "pipeDelimited", "deepObject"}, "header": {"simple"}, "cookie": {"form"},
	}
	places = []string{"path", "query", "header", "cookie"}
	// ownHeaders are no parameters. OpenAPI says so of the first three.
	ownHeaders = []string{"Accept", "Content-Type", "Authorization", "Host", "Content-Length", "Accept-Encoding"}
)

func (r *reader) readParameters(all openapi3.Parameters) error {
	for _, ref := range all {
		given := cmp.Or(ref.Value, &openapi3.Parameter{})
		if err := faultIn(given.Extensions); err != nil {
			return err
		}
		method, err := given.SerializationMethod()
		switch {
		case err != nil || given.Name == "":
			return fmt.Errorf("the parameter %.100q needs a name and a place: path, query, header or cookie", given.Name)
		case !slices.Contains(stylesIn[given.In], method.Style):
			return fmt.Errorf("the parameter %.100q has the style %.40q, which a %s cannot have", given.Name, method.Style, given.In)
		case (given.In == "header" || given.In == "cookie") && !httpguts.ValidHeaderFieldName(given.Name):
			return fmt.Errorf("%.100q cannot be the name of a %s", given.Name, given.In)
		case given.In == "header" && slices.Contains(ownHeaders, http.CanonicalHeaderKey(given.Name)):
			continue
		case given.In == "path" && !strings.Contains(r.Path, "{"+given.Name+"}"):
			continue
		}
		p := Parameter{
			Name: given.Name, In: given.In, Required: given.Required || given.In == "path",
			Style: method.Style, Explode: method.Explode,
		}
		schema := given.Schema
		if mediaType, content := preferred(given.Content); content != nil {
			if schema = content.Schema; kindOf(mediaType) == web.BodyJSON {
				p.Style = styleJSON
			}
		}
		p.Schema = r.port(schema, given.Description, p.Required)
		// The operation's own replaces its path's.
		r.Parameters = append(slices.DeleteFunc(r.Parameters, func(other Parameter) bool { return other.Name == p.Name && other.In == p.In }), p)
		if len(r.Parameters) > mostPorts {
			return fmt.Errorf("it has more than %d parameters", mostPorts)
		}
	}
	for _, found := range placeholder.FindAllString(r.Path, -1) {
		if name := found[1 : len(found)-1]; !slices.ContainsFunc(r.Parameters, func(p Parameter) bool { return p.In == "path" && p.Name == name }) {
			return fmt.Errorf("its path has %.100s, and no parameter describes that", found)
		}
	}
	slices.SortStableFunc(r.Parameters, func(a, b Parameter) int { return slices.Index(places, a.In) - slices.Index(places, b.In) })
	return nil
}

var kinds = []string{web.BodyJSON, web.BodyForm, web.BodyMultipart, web.BodyText, web.BodyFile}

func kindOf(mediaType string) string {
	switch name, _, _ := mime.ParseMediaType(mediaType); {
	case strings.HasSuffix(name, "/json") || strings.HasSuffix(name, "+json"):
		return web.BodyJSON
	case name == "application/x-www-form-urlencoded":
		return web.BodyForm
	case name == "multipart/form-data":
		return web.BodyMultipart
	case strings.HasPrefix(name, "text/") || strings.HasSuffix(name, "/xml") || strings.HasSuffix(name, "+xml") || strings.HasSuffix(name, "yaml"):
		return web.BodyText
	}
	return web.BodyFile
}

// preferred picks the media type whose content is easiest to work with.
func preferred(content openapi3.Content) (string, *openapi3.MediaType) {
	if len(content) == 0 {
		return "", nil
	}
	mediaType := slices.MinFunc(slices.Collect(maps.Keys(content)), func(a, b string) int {
		return cmp.Or(slices.Index(kinds, kindOf(a))-slices.Index(kinds, kindOf(b)), strings.Count(a, "*")-strings.Count(b, "*"), len(a)-len(b), strings.Compare(a, b))
	})
	media := cmp.Or(content[mediaType], &openapi3.MediaType{})
	if strings.Contains(mediaType, "*") && (kindOf(mediaType) == web.BodyJSON || media.Schema != nil && !(&describer{}).merge(media.Schema).isFile) {
		mediaType = "application/json" // Spring writes */* for it.
	}
	return mediaType, media
}

func (r *reader) readBody(given *openapi3.RequestBody) error {
	mediaType, media := preferred(given.Content)
	sendsNone := r.Method == http.MethodGet || r.Method == http.MethodHead
	if err := faultIn(given.Extensions); err != nil || media == nil || sendsNone && !given.Required {
		return err
	} else if sendsNone {
		return fmt.Errorf("it needs a body, and Weir sends none with %s", r.Method)
	} else if strings.HasPrefix(mediaType, "multipart/") && kindOf(mediaType) != web.BodyMultipart {
		return fmt.Errorf("its body is %.100s, and the only multipart body that Weir writes is multipart/form-data", mediaType)
	}
	if upload := given.Content["multipart/form-data"]; upload != nil && r.hasFile(r.merge(upload.Schema)) {
		mediaType, media = "multipart/form-data", upload
	}
	r.Body = &Body{Kind: kindOf(mediaType), MediaType: mediaType, Required: given.Required}
	r.takesFiles = r.Body.Kind == web.BodyMultipart
	whole, shape := Parameter{Name: "body", In: inWhole, Required: given.Required}, r.merge(media.Schema)
	switch kind := r.Body.Kind; {
	case kind == web.BodyFile || kind == web.BodyText && shape.isFile:
		whole.Schema, r.Body.Kind = fileSchema(), web.BodyFile
		whole.Schema.Set("description", cmp.Or(brief(given.Description, longestNote), "The file to send."))
		if len(given.Content) > 1 || strings.Contains(mediaType, "*") {
			r.Body.MediaType = "" // The file's own is the better guess.
		}
	case kind == web.BodyText:
		whole.Schema = value.ObjectOf("type", "string", "format", "multiline", "description", cmp.Or(brief(given.Description, longestNote), "The body, as "+mediaType+"."))
	case shape.hasPorts():
		r.readMembers(shape, media.Encoding)
		return nil
	default:
		if whole.Schema = r.port(media.Schema, given.Description, given.Required); kind != web.BodyJSON {
			whole.Schema.Set("type", "object")
		}
	}
	r.Parameters = append(r.Parameters, whole)
	return nil
}

func (r *reader) readMembers(body *shape, encodings map[string]*openapi3.Encoding) {
	for _, name := range body.names {
		member := r.merge(body.members[name]...)
		if member.readOnly {
			continue
		}
		p := Parameter{Name: name, In: inMember, Required: r.Body.Required && slices.Contains(body.required, name)}
		p.Schema = r.portOf(member, "", p.Required)
		if r.Body.Kind == web.BodyForm {
			encoding := cmp.Or(encodings[name], &openapi3.Encoding{})
			p.Style, p.Explode = cmp.Or(encoding.Style, "form"), *cmp.Or(encoding.Explode, new(encoding.Style == "" || encoding.Style == "form"))
			if encoding.Style == "" && encoding.Explode == nil && (p.Schema.Text("type") == "object" || kindOf(encoding.ContentType) == web.BodyJSON) {
				p.Style = styleJSON
			}
		}
		r.Parameters = append(r.Parameters, p)
	}
	r.Parameters = append(r.Parameters, Parameter{Name: inExtra, In: inExtra, Schema: value.ObjectOf(
		"type", "object", "x-group", "advanced", "x-exposed-by-default", false,
		"description", "Further members of the body, such as one that must be null.")})
}

// readResponse finds no fault: a response that cannot be described still arrives whole.
func (r *reader) readResponse(responses *openapi3.Responses) {
	if responses == nil {
		return
	}
	codes := slices.DeleteFunc(slices.Sorted(maps.Keys(responses.Map())), func(code string) bool { return !strings.HasPrefix(code, "2") })
	for _, code := range codes {
		mediaType, media := preferred(cmp.Or(responses.Value(code).Value, &openapi3.Response{}).Content)
		if media == nil {
			continue
		} else if !strings.Contains(mediaType, "*") && httpguts.ValidHeaderFieldValue(mediaType) {
			r.Accept = mediaType
		}
		if body := r.merge(media.Schema); kindOf(mediaType) == web.BodyJSON && body.hasPorts() {
			for _, name := range body.names {
				if member := r.merge(body.members[name]...); !member.writeOnly && name != "$schema" {
					r.Results = append(r.Results, Parameter{Name: name, In: "json", Schema: member.outline()})
				}
			}
		}
		break
	}
	taken := outputNames
	if len(r.Results) > 1 {
		taken = append(slices.Clip(taken), "result") // A model would be told nothing else.
	}
	namePorts(r.Results, taken)
	for i := range r.Results {
		r.Results[i].In = ""
	}
}

// namePorts lets the first of a name keep it, and puts its place before a later one's.
func namePorts(all []Parameter, taken []string) {
	used, plain := map[string]bool{}, map[string]bool{}
	for _, name := range taken {
		used[name] = true
	}
	for _, p := range all {
		plain[p.Name] = true
	}
	for i := range all {
		p := &all[i]
		prefix := p.In + "_"
		if p.In == inWhole || p.In == inExtra {
			prefix = "request_"
		}
		p.Port = foreign.Port(p.Name, prefix, func(port string) bool { return used[port] || port != p.Name && plain[port] })
		used[p.Port] = true
	}
}
