package files

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/mmcdole/gofeed"

	"github.com/weirflow/weir/node"
)

type feedItem struct {
	ID         string          `json:"id" title:"ID" doc:"Its own id, or else its link."`
	Title      string          `json:"title"`
	Link       string          `json:"link"`
	Summary    string          `json:"summary" doc:"It may be HTML."`
	Content    string          `json:"content" doc:"It may be HTML."`
	Author     string          `json:"author"`
	Published  *string         `json:"published" doc:"In UTC, as RFC 3339."`
	Updated    *string         `json:"updated" doc:"Likewise."`
	Categories []string        `json:"categories"`
	Enclosures []feedEnclosure `json:"enclosures"`
}

type feedEnclosure struct {
	URL       string `json:"url" title:"URL"`
	MediaType string `json:"media_type"`
}

type feedReadOut struct {
	Rows        []feedItem `json:"rows" doc:"Its items, each with id, title, link, summary, content, author, published, updated, categories and enclosures."`
	Title       string     `json:"title" node:"hidden" doc:"The feed's title."`
	Link        string     `json:"link" node:"hidden" doc:"The address of its site."`
	Description string     `json:"description" node:"hidden" doc:"What it says of itself."`
}

// xmlDeclaration names an encoding that the text no longer has.
var xmlDeclaration = regexp.MustCompile(`^\s*<\?xml\s[^>]*>`)

func feedRead() *node.Processor {
	return node.New("weir:feed_read", readFeed, node.ResolvesFlowTags,
		describe("Read Feed", "mdi:rss", "Reads the items of an RSS, Atom or JSON feed, in one shape."))
}

func readFeed(ctx context.Context, in Source) (out feedReadOut, err error) {
	text, err := in.read(ctx, xmlCharset)
	if err = cmp.Or(err, checkTags(text)); err != nil {
		return out, err
	}
	feed, err := gofeed.NewParser().ParseString(text[len(xmlDeclaration.FindString(text)):])
	if errors.Is(err, gofeed.ErrFeedTypeNotDetected) {
		return out, unreadable("It is not an RSS, Atom or JSON feed. It starts with %.60q.", strings.TrimSpace(text))
	} else if err != nil {
		return out, unreadable("The feed cannot be read: %v.", err)
	}
	out = feedReadOut{Title: feed.Title, Link: feed.Link, Description: feed.Description}
	for _, item := range feed.Items {
		row := feedItem{
			ID: cmp.Or(item.GUID, item.Link), Title: item.Title, Link: item.Link, Summary: item.Description, Content: item.Content, Categories: item.Categories,
			Published: feedTime(ctx, item.Published, item.PublishedParsed), Updated: feedTime(ctx, item.Updated, item.UpdatedParsed),
		}
		var authors []string
		for _, author := range item.Authors {
			authors = append(authors, cmp.Or(author.Name, author.Email))
		}
		row.Author = strings.Join(authors, ", ")
		for _, enclosure := range item.Enclosures {
			row.Enclosures = append(row.Enclosures, feedEnclosure{enclosure.URL, enclosure.Type})
		}
		out.Rows = append(out.Rows, row)
	}
	return out, nil
}

func feedTime(ctx context.Context, text string, parsed *time.Time) *string {
	if parsed != nil {
		return new(parsed.UTC().Format(time.RFC3339))
	} else if text != "" {
		warn(ctx, "The date %.60q cannot be read, so it is null.", text)
	}
	return nil
}
