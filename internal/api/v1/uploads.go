package v1

import (
	"cmp"
	"context"
	"io"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
)

// StoredFile refers to a file's bytes. It is the value that a run takes and gives.
type StoredFile struct {
	ID        string `json:"file_id"`
	Name      string `json:"name"`
	MediaType string `json:"media_type"`
	Size      int64  `json:"size"`
}

const anyBytes = "application/octet-stream"

// inertTypes are those that no browser runs, as a page, a script or a style.
var inertTypes = strings.Fields(`image/png image/jpeg image/gif image/webp image/avif text/plain text/csv application/json
	application/pdf application/zip application/vnd.openxmlformats-officedocument.spreadsheetml.sheet`)

type upload struct {
	Name string `query:"name" maxLength:"255" doc:"The file's name."`
	req  *http.Request
	w    http.ResponseWriter
}

// Resolve takes the request, whose body huma would read whole.
func (u *upload) Resolve(c huma.Context) []error {
	u.req, u.w = humago.Unwrap(c)
	return nil
}

func (d *doors) uploads() {
	add(d, door{route: "POST /files", id: "uploadFile", summary: "Store a file, for a run to start with", need: service.UploadNeed, status: http.StatusCreated,
		takesBytes: "The file's bytes, with its own Content-Type. It may also be a multipart form that holds the file alone."}, d.upload)
	addWhole(d, door{route: "GET /files/{id}", id: "downloadFile", summary: "Download your upload, or a file of a run whose data you may see", need: service.DownloadNeed,
		responses: func(huma.Registry) map[string]*huma.Response {
			return map[string]*huma.Response{"200": {Description: "Its bytes", Content: bytesContent()}}
		}}, d.download)
}

func bytesContent() map[string]*huma.MediaType {
	return map[string]*huma.MediaType{anyBytes: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}}
}

func (d *doors) upload(ctx context.Context, in *upload) (*StoredFile, error) {
	controller := http.NewResponseController(in.w)
	defer controller.SetReadDeadline(time.Time{}) //nolint:errcheck // A host's own writer may have no deadlines.
	body := &arriving{Reader: in.req.Body, controller: controller}
	name, mediaType, length := in.Name, in.req.Header.Get("Content-Type"), in.req.ContentLength
	if parts, err := in.req.MultipartReader(); err == nil {
		_ = controller.SetReadDeadline(time.Now().Add(api.Patience))
		part, err := parts.NextPart()
		if err != nil || part.FileName() == "" {
			return nil, errOneFile
		}
		name, mediaType, length = cmp.Or(name, part.FileName()), part.Header.Get("Content-Type"), -1
		body.Reader, body.atEnd = part, func() error {
			if _, err := parts.NextPart(); err != io.EOF {
				return errOneFile
			}
			return io.EOF
		}
	}
	if mediaType == anyBytes || mediaType == "application/x-www-form-urlencoded" { // They are what clients send when nobody has said.
		mediaType = ""
	}
	file, err := d.Upload(ctx, name, mediaType, length, body)
	return (*StoredFile)(&file), err
}

var errOneFile = service.Refuse(service.Invalid, "ONE_FILE_ONLY", "The form must hold one whole file, and nothing else.")

// arriving may take any time, as long as it does not stall.
type arriving struct {
	io.Reader
	controller *http.ResponseController
	atEnd      func() error
}

func (a *arriving) Read(into []byte) (int, error) {
	_ = a.controller.SetReadDeadline(time.Now().Add(api.Patience))
	n, err := a.Reader.Read(into)
	if err != nil && err != io.EOF { //nolint:errorlint // A wrapped one is a failure.
		err = service.Refuse(service.Invalid, "BODY_UNREADABLE", "The request's body did not arrive whole.")
	} else if err != nil {
		if a.atEnd != nil {
			err, a.atEnd = a.atEnd(), nil
		}
		_ = a.controller.SetReadDeadline(time.Time{}) // It would end the request's context.
	}
	return n, err
}

// leaving is [arriving] for a response.
type leaving struct{ http.ResponseWriter }

func (l leaving) Write(data []byte) (int, error) {
	_ = http.NewResponseController(l.ResponseWriter).SetWriteDeadline(time.Now().Add(api.Patience))
	return l.ResponseWriter.Write(data)
}

// download never lets a file run in this origin: it is an attachment, in a sandbox, of a type that cannot.
func (d *doors) download(ctx context.Context, in *ByID) (*huma.StreamResponse, error) {
	file, content, err := d.Download(ctx, in.ID)
	return &huma.StreamResponse{Body: func(c huma.Context) {
		_, w := humago.Unwrap(c)
		w.Header().Set("Content-Type", anyBytes)
		if mediaType, parameters, err := mime.ParseMediaType(file.MediaType); err == nil && slices.Contains(inertTypes, mediaType) {
			w.Header().Set("Content-Type", mime.FormatMediaType(mediaType, parameters))
		}
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": cmp.Or(file.Name, "file")}))
		w.Header().Set("Content-Length", strconv.FormatInt(file.Size, 10))
		w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		if c.Method() == http.MethodHead {
			return
		} else if _, err := io.Copy(leaving{w}, content); err != nil {
			_ = d.router.Failure(ctx, c.Operation().Path, err) // It is logged, unless the client has left.
			panic(http.ErrAbortHandler)                        // So that half a file does not pass for a whole one.
		}
		_ = http.NewResponseController(w).SetWriteDeadline(time.Time{})
	}}, err
}
