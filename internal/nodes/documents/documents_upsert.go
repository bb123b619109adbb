package documents

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/weirflow/weir/internal/nodes/model"
	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	mostPassages = 10_000
	longestTitle = 1000
	largestFacts = 64 << 10
	// passagesAtOnce keeps each write short, since others wait for it.
	passagesAtOnce = 500
)

type upsertIn struct {
	ID        any           `json:"id" title:"ID" doc:"The document's own id: a text or a number. One that was stored under it is replaced."`
	Text      string        `json:"text" format:"multiline" doc:"The document."`
	Title     string        `json:"title" node:"hidden" doc:"Its title, which is searched too."`
	Source    string        `json:"source" node:"hidden" doc:"Where it came from, such as a URL."`
	Metadata  *value.Object `json:"metadata" node:"hidden" group:"advanced" doc:"Anything else to give back with it."`
	Documents []any         `json:"documents" node:"hidden" doc:"Many at once: objects with an id and a text, and perhaps a title, a source and metadata. Other keys join the metadata."`
	inCollection
	Embed        bool   `json:"embed" node:"setting" default:"false" doc:"Also store a vector for each passage, so that it is found by its meaning."`
	Model        string `json:"model" node:"setting" default:"" doc:"The embedding model, as PROVIDER/MODEL, or empty for the default one. Naming one turns embed on."`
	ChunkSize    int    `json:"chunk_size" node:"hidden" default:"1500" min:"20" max:"20000" group:"advanced" doc:"The most characters in a passage."`
	ChunkOverlap *int   `json:"chunk_overlap" node:"hidden" min:"0" group:"advanced" doc:"The most characters that a passage repeats of the one before: up to half of chunk_size. Unset, it is a tenth."`
}

type upsertOut struct {
	Stored   int `json:"stored" doc:"How many documents were stored."`
	Replaced int `json:"replaced" node:"hidden" doc:"How many of them took the place of an older one."`
	Chunks   int `json:"chunks" node:"hidden" doc:"How many passages they were cut into."`
}

func upsert() *node.Processor {
	return node.New("weir:documents_upsert", store, node.Waits, node.UsesState, node.ResolvesFlowTags, node.StandIn(pretendStore).OnRequest(),
		node.UsesModel(func(settings *value.Object) []node.ModelUse {
			if settings.Get("embed") != true && settings.Text("model") == "" {
				return nil
			}
			return model.Uses(node.ForEmbedding)(settings)
		}),
		describe("Store Documents", "mdi:text-box-plus-outline", "Stores documents by their ids, cut into passages that documents_search finds."))
}

func store(ctx context.Context, in upsertIn) (out upsertOut, err error) {
	collection, err := in.name()
	if err != nil {
		return out, err
	}
	documents, err := in.read(ctx)
	for batch := 1; len(documents) > 0 && err == nil; batch++ {
		taken, passages := 0, 0
		for ; taken < len(documents) && passages < passagesAtOnce; taken++ {
			passages += len(documents[taken].Passages)
		}
		var replaced int
		replaced, err = node.Step(ctx, fmt.Sprint("batch ", batch), func() (int, error) { return in.put(ctx, collection, slices.Clone(documents[:taken])) })
		out, documents = upsertOut{out.Stored + taken, out.Replaced + replaced, out.Chunks + passages}, documents[taken:]
	}
	return out, err
}

func pretendStore(ctx context.Context, in upsertIn) (out upsertOut, err error) {
	if _, err := in.name(); err != nil {
		return out, err
	}
	documents, err := in.read(ctx)
	for _, d := range documents {
		out.Stored, out.Chunks = out.Stored+1, out.Chunks+len(d.Passages)
	}
	node.TestNote(ctx, "Nothing was stored.")
	return out, err
}

func (in *upsertIn) put(ctx context.Context, collection string, documents []node.Document) (replaced int, err error) {
	job := node.JobFrom(ctx)
	if in.Embed || in.Model != "" {
		var texts []string
		for _, d := range documents {
			for _, passage := range d.Passages {
				texts = append(texts, strings.TrimSpace(d.Title+"\n\n"+passage))
			}
		}
		embedded, err := job.Models.Embed(ctx, in.Model, texts)
		if err != nil {
			return 0, err
		}
		for i, rest := 0, embedded.Vectors; i < len(documents); i++ {
			d := &documents[i]
			d.Model, d.Vectors, rest = embedded.FullName(), rest[:len(d.Passages)], rest[len(d.Passages):]
		}
	}
	return job.Documents.Put(ctx, collection, documents)
}

// read checks every document before any is stored.
func (in *upsertIn) read(ctx context.Context) (documents []node.Document, err error) {
	overlap := *cmp.Or(in.ChunkOverlap, new(in.ChunkSize/10))
	if overlap > in.ChunkSize/2 {
		return nil, node.Invalid("chunk_overlap is %d, and may be at most half of chunk_size, which is %d.", overlap, in.ChunkSize)
	}
	rows := in.Documents
	if value.Text(in.ID) != "" || in.Text != "" || rows == nil {
		rows = append(slices.Clip(rows), value.ObjectOf("id", in.ID, "text", in.Text, "title", in.Title, "source", in.Source, "metadata", in.Metadata.Clone()))
	}
	redacted, _ := node.JobFrom(ctx).Documents.Redact(rows).([]any)
	if !value.Equal(redacted, rows) {
		node.Warn(ctx, "A document held a secret, which was masked before it was stored.")
	}
	places := map[string]int{}
	for i, row := range redacted {
		what := "the document"
		if i < len(in.Documents) {
			what = fmt.Sprintf("item %d of documents", i+1)
		}
		d, text, err := readDocument(what, row)
		if err != nil {
			return nil, err
		}
		if other, taken := places[d.ID]; taken {
			return nil, node.Invalid("The id %q is that of %s, and also of item %d.", d.ID, what, other+1)
		}
		for passage := range chunks(text, in.ChunkSize, overlap) {
			if d.Passages = append(d.Passages, passage); len(d.Passages) > mostPassages {
				return nil, size.TooLarge("The document %q has more than the limit of %d passages. Split it, or raise chunk_size.", d.ID, mostPassages)
			}
		}
		places[d.ID], documents = i, append(documents, d)
	}
	return documents, nil
}

func readDocument(what string, row any) (d node.Document, text string, err error) {
	fields, isObject := row.(*value.Object)
	if !isObject {
		return d, "", node.Invalid("An object with an id and a text is needed as %s, which is of the type %s.", what, value.TypeOf(row))
	}
	if d.ID, err = nameOf("id of "+what, fields.Get("id")); err != nil {
		return d, "", err
	}
	text = strings.TrimPrefix(value.Text(fields.Get("text")), "\ufeff")
	d.Title, d.Source.Source, d.Metadata = value.Text(fields.Get("title")), value.Text(fields.Get("source")), fields.Object("metadata").Clone()
	for key, v := range fields.All() {
		if !slices.Contains([]string{"id", "text", "title", "source"}, key) && (key != "metadata" || v != nil && fields.Object(key) == nil) {
			d.Metadata.Set(key, v)
		}
	}
	switch {
	case strings.TrimSpace(text) == "":
		err = node.Invalid("The document %q has no text. To remove a document, use documents_delete.", d.ID)
	case utf8.RuneCountInString(d.Title) > longestTitle:
		err = size.TooLarge("The title of the document %q is longer than the limit of %d characters.", d.ID, longestTitle)
	case len(d.Source.Source)+len(d.Metadata.String()) > largestFacts:
		err = size.TooLarge("The source and the metadata of the document %q are larger than the limit of %d KiB.", d.ID, largestFacts>>10)
	}
	return d, text, err
}
