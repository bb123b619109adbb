package files_test

import (
	"strings"
	"testing"
)

func TestXML(t *testing.T) {
	check(t, "xml_read",
		reading{"the root's children", "", `<a n="1"><b>x</b><b>y</b></a>`, `["x","y"]`, ""},
		reading{"one is still a list", "element: 's:item'", `<a xmlns:s="s"><b><s:item id="1">x</s:item></b></a>`, `[{"@attributes":{"id":"1"},"#text":"x"}]`, ""},
		reading{"its own encoding", "", "<?xml version='1.0' encoding='ISO-8859-15'?><a><b>\xa4</b></a>", `["€"]`, ""},
		reading{"a page inside does not speak for it", "", `<a><b><![CDATA[<meta charset="iso-8859-1">é]]></b></a>`, `["<meta charset=\"iso-8859-1\">é"]`, ""},
		reading{"as .NET declares it", "", `<?xml version="1.0" encoding="utf-16"?><a><b>é</b></a>`, `["é"]`, ""},
		reading{"no such element", "element: c", `<a><b/></a>`, `[]`, "no element <c>"},
		reading{"an entity is not expanded", "", `<!DOCTYPE a [<!ENTITY e "x">]><a><b>&e;</b></a>`, "", "&e;"},
		reading{"too deep", "", strings.Repeat("<a>", 5000), "", "nest deeper"},
	)
}

func TestFeedsHaveOneShape(t *testing.T) {
	const rows = `[{"id":"7","title":"Käse","link":"https://example.com/7","summary":"<b>New</b>","content":"","author":"Shop","published":"2024-01-02T08:00:00Z","updated":null,"categories":["food"],"enclosures":[]}]`
	check(t, "feed_read",
		reading{"RSS", "", "<?xml version=\"1.0\" encoding=\"windows-1252\"?><rss version=\"2.0\"><channel><item><guid>7</guid><title>K\xe4se</title><link>https://example.com/7</link>" +
			`<description><![CDATA[<b>New</b>]]></description><author>Shop</author><pubDate>Tue, 02 Jan 2024 09:00:00 +0100</pubDate><category>food</category></item></channel></rss>`, rows, ""},
		reading{"Atom", "", "\ufeff" + `<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>7</id><title>Käse</title><link href="https://example.com/7"/><summary type="html">&lt;b&gt;New&lt;/b&gt;</summary>` +
			`<author><name>Shop</name></author><published>2024-01-02T08:00:00Z</published><category term="food"/></entry></feed>`, rows, ""},
		reading{"no items", "", `<rss><channel/></rss>`, `[]`, ""},
		reading{"a page", "", `<html>Sign in</html>`, "", `It starts with "<html>Sign in`},
	)
}

func TestHTML(t *testing.T) {
	const page = "<meta charset=windows-1252><base href=/shop/><ul><li><a href=tea>T\xe9<i>a</i></a><p>one<br>two<script>no</script></p><b>x</b><b>y</b><li data-id=2><a>Milk</a></ul>"
	check(t, "html_extract",
		reading{"text", "selector: li", page, `[{"text":"Téa one two xy"},{"text":"Milk"}]`, ""},
		reading{"fields", `selector: li, base_url: "https://example.com/", fields: {link: a@href, id: "@data-id", tags: "b[]", markup: "a[href]@html"}`, page,
			`[{"link":"https://example.com/shop/tea","id":null,"tags":["x","y"],"markup":"Té<i>a</i>"},{"link":null,"id":"2","tags":[],"markup":null}]`, ""},
		reading{"a comment declares nothing", "selector: p", "<!-- <meta charset=windows-1252> -->" + strings.Repeat(" ", 2000) + "<p>é", `[{"text":"é"}]`, ""},
		reading{"nothing is guessed", "selector: p", "<p>T\xe9a", "", "Line 1 is not utf-8 text"},
		reading{"no match", "selector: table", page, `[]`, "Nothing matches"},
	)
}
